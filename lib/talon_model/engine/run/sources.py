"""Reading the text that a request works on."""

from functools import partial

from talon_model.base.errors import HostError, UserError
from talon_model.engine.call import Call
from talon_model.engine.effects import Read
from talon_model.engine.run import takeaways
from talon_model.pipeline.prompt.instructions import needs_no_source, sentences_for
from talon_model.pipeline.recipe import CURSORLESS, DICTATION, IN_FIELD, SELECTION, Recipe
from talon_model.pipeline.run import Attempt, Material
from talon_model.pipeline.sources import META, EmptySource, create_model_source, require_text


def gather(call: Call, recipe: Recipe, needs_text: bool = False) -> Attempt:
    names = _names(call, recipe)
    may_be_empty = bool(recipe.request) and not (recipe.sources or recipe.prompt or needs_text)
    parts = [read(call, name, may_be_empty) for name in names]
    reference = read(call, recipe.reference) if recipe.reference else Material()
    material = Material(
        "\n\n".join(part.text for part in parts if part.text),
        reference.text,
        tuple(image for part in (*parts, reference) for image in part.images),
    )
    require_text(material.text)
    source = names[0] if len(names) == 1 else ""
    is_in_field = source in IN_FIELD and material and not call.opening.in_terminal
    return Attempt(recipe, material, source=source, origin=call.editor.read(source) if is_in_field else None)


def read(call: Call, name: str, may_be_empty: bool = False) -> Material:
    if name in META:
        call.runs.settled_meta()
    try:
        return create_model_source(name, call.state, partial(_read_elsewhere, call)).get_material()
    except UserError as error:
        if call.opening.dry_run or (may_be_empty and isinstance(error, EmptySource)):
            return Material()
        raise


def _names(call: Call, recipe: Recipe) -> tuple[str, ...]:
    """With nothing selected, an edit or a question about the text takes the caret's paragraph."""
    if needs_no_source(recipe):
        return recipe.sources
    names, opening, editor = recipe.sources or (SELECTION,), call.opening, call.editor
    needs_text = recipe.prompt or recipe.intent in ("edit", "tell") or (recipe.sources and recipe.request)
    if names == (SELECTION,) and needs_text and opening.has_editor and not opening.in_terminal:
        try:
            if not editor.read(SELECTION).text and editor.read("paragraph").words.strip():
                return ("paragraph",)
        except HostError:
            pass  # reading the selection then says why there is nothing to work on
    return names


def _read_elsewhere(call: Call, name: str) -> Material:
    if name in IN_FIELD:
        return Material(call.editor.read(name).words)
    if name == "takeaways":
        return Material("" if call.opening.dry_run else takeaways.of_last_answer(call))
    if name == "style":
        memory = call.state.memory
        return Material("\n".join(sentences_for(memory.standing | memory.persona, call.vocabulary).values()))
    if name.startswith(CURSORLESS):
        reply = call.host.ask(Read("cursorless", name.removeprefix(CURSORLESS)))
    else:
        reply = call.host.ask(Read("dictation" if name == DICTATION else name))
    return Material(reply.text, images=(reply.image,) if reply.image else ())
