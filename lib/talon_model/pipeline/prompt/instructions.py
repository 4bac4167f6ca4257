"""Resolves a recipe's ids to the sentences that a model is given."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from talon_model.base.errors import UserError
from talon_model.grammar.vocabulary import AXES, Prompt, Vocabulary, built_in_vocabulary
from talon_model.pipeline.allowance import Allowance, allowance_of, read_allowance
from talon_model.pipeline.recipe import CURSORLESS, DICTATION, IN_FIELD, Intent, Recipe
from talon_model.pipeline.run import Attempt
from talon_model.pipeline.state import Memory
from talon_model.pipeline.task import Kind, Task

# The answer to these is run or typed as it stands, so no persona or standing default may shape it.
LITERAL_REQUESTS = ("shell", "sql", "correct")

_REQUESTS = {
    "shell": (Kind.COMMAND, "Write one {shell} command line for this: {text}"),
    "sql": (Kind.COMMAND, "Write one SQL query for this: {text}"),
    "correct": (Kind.EDIT, "Speech recognition got this text wrong. Correct it, given this hint: {text}"),
    "ask": (Kind.QUESTION, "{text}"),
    "notes": (Kind.QUESTION, "{text}"),
    "analyze": (Kind.WRITE, "Explain why the model gave this answer, and how to word the request better."),
    "please": (Kind.WRITE, "{text}"),
}
_INTENTS: dict[str, Intent] = {
    **dict.fromkeys(("ask", "notes", "analyze"), "tell"),
    **dict.fromkeys(("shell", "sql"), "write"),
    "correct": "edit",
}
_AS_SNIPPET = "Write it as an editor snippet, marking each part to fill in as $1, $2 and so on."
_ALTERNATIVES = "Give {} different versions as a numbered list, and nothing else."
_PREFERENCE = "Where it applies, the user always wants this: {}"


@dataclass(frozen=True)
class Setup:
    """What the host and the settings add to every request."""

    shell: str
    context: Sequence[str]
    fallbacks: Mapping[str, str]  # a sentence for an axis, or a part of the persona, that has no word
    preferences: Sequence[str] = ()  # for prose


def intent_of(recipe: Recipe, vocabulary: Vocabulary, has_source: bool = True) -> Intent:
    prompt = vocabulary.prompts.get(recipe.prompt, Prompt(""))
    if recipe.intent or recipe.request in _INTENTS:
        return recipe.intent or _INTENTS[recipe.request]
    if prompt.intent in ("tell", "write"):
        return "tell" if prompt.intent == "tell" else "write"
    # An answer about other text, such as the clipboard's, is new text for the document.
    is_in_document = all(name.startswith((*IN_FIELD, CURSORLESS, DICTATION)) for name in recipe.sources)
    rewrites = prompt.intent == "edit" or prompt.kind in (Kind.PROOFREAD, Kind.EDIT)
    return "edit" if rewrites or ((has_source or prompt.text) and is_in_document) else "write"


def needs_no_source(recipe: Recipe) -> bool:
    """A question has an intent of its own only when it is about the user's text."""
    return recipe.request in ("ask", "notes", "shell", "sql") and recipe.intent is None


def with_standing_axes(recipe: Recipe, memory: Memory) -> Recipe:
    if recipe.request in LITERAL_REQUESTS:
        return recipe
    return replace(recipe, axes=tuple((memory.standing | dict(recipe.axes)).items()))


def sentences_for(words: Mapping[str, str], vocabulary: Vocabulary) -> dict[str, str]:
    """Both mappings are keyed by axis, or by part of the persona."""
    return {
        name: meanings[words[name]]
        for name, meanings in vocabulary.guidance.items()
        if words.get(name) in meanings
    }


def brief(attempt: Attempt, vocabulary: Vocabulary, memory: Memory, additions: Setup) -> Task:
    recipe, material = with_standing_axes(attempt.recipe, memory), attempt.material
    prompt = vocabulary.prompts.get(recipe.prompt) if recipe.prompt else Prompt("")
    if prompt is None:
        raise UserError(f"The prompt '{recipe.prompt}' no longer exists. `model help` lists those that do.")
    if prompt.fault:
        raise UserError(f"Nothing was sent, because of a mistake in {prompt.fault}")
    kind, template = _REQUESTS.get(recipe.request, (Kind(prompt.kind), ""))
    if recipe.intent == "tell" and not recipe.alternatives:
        kind = Kind.QUESTION
    dictated = template.format(text=recipe.text, shell=additions.shell)
    guidance = sentences_for(_own_axes(prompt, vocabulary) | dict(recipe.axes), vocabulary)
    if recipe.request not in LITERAL_REQUESTS:
        guidance = {**additions.fallbacks, **guidance, **sentences_for(memory.persona, vocabulary)}
    orders = list(guidance.values())
    if recipe.request not in LITERAL_REQUESTS and kind is not Kind.COMMAND:
        orders += [_PREFERENCE.format(each) for each in additions.preferences]
    if recipe.destination == "snip":
        orders.append(_AS_SNIPPET)
    if recipe.alternatives:
        orders.append(_ALTERNATIVES.format(recipe.alternatives))
    return Task(
        instruction=" ".join(filter(None, [prompt.text, dictated])),
        source=material.text,
        kind=kind,
        prompt_id=recipe.prompt,
        reference=material.reference,
        images=material.images,
        guidance=(*orders, *memory.query),
        context=(*additions.context, *memory.context, *attempt.recalled, *attempt.remarks),
        from_page=recipe.reads_page,
        allowance=_allowance(recipe, prompt, additions.preferences),
    )


def _allowance(recipe: Recipe, prompt: Prompt, preferences: Sequence[str]) -> Allowance:
    is_correction = recipe.request == "correct"
    by_form = Allowance(
        names=is_correction,
        claims=is_correction,
        report=recipe.request == "analyze",
        versions=bool(recipe.alternatives),
        new_text=bool(recipe.alternatives) or recipe.intent == "write",
        dialect=any(read_allowance(each).dialect for each in preferences),
        blanks=recipe.destination == "snip",
    )
    return allowance_of(prompt) | recipe.allowance | by_form


def is_as_shipped(task: Task) -> bool:
    """Whether it asks for what its built-in prompt does, and nothing else."""
    vocabulary = built_in_vocabulary()
    prompt = vocabulary.prompts.get(task.prompt_id, Prompt(""))
    usual = sentences_for(_own_axes(prompt, vocabulary), vocabulary).values()
    return task.instruction == prompt.text and set(task.guidance) <= set(usual)


def _own_axes(prompt: Prompt, vocabulary: Vocabulary) -> dict[str, str]:
    command = vocabulary.grammar.match(f"infer {prompt.axes}") if prompt.axes else None
    return {axis: command.value(name) for axis, name in AXES.items()} if command else {}


def numbered_items(answer: str) -> list[str]:
    """The versions in an answer to a request for alternatives."""
    items = [item.strip() for item in re.split(r"(?m)^[ *]*\d+[.)]\** ", answer)[1:]]
    return [re.sub(r'\A["“]([^"“”]+)["”]\Z', r"\1", item) for item in items if item]
