"""Between a recipe and its words, in both directions."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from talon_model.base.messages import preview
from talon_model.grammar.command import Command, Part
from talon_model.grammar.grammar import Grammar
from talon_model.grammar.rules import PREFIX
from talon_model.grammar.vocabulary import AXES, Vocabulary
from talon_model.pipeline.recipe import CURSORLESS, SELECTION, STACK, Recipe

INFER = "infer"
_LONGEST_LABEL_TEXT = 80
_OWN_WORDS = {"correct": "that was", "analyze": "analyze prompt"}  # requests with a rule of their own


def recipe_from(command: Command, vocabulary: Vocabulary) -> Recipe:
    """What the command names, with a saved recipe written out."""
    spoken = _named_in(command)
    prompt = vocabulary.prompts.get(spoken.prompt)
    saved = vocabulary.grammar.match(prompt.recipe) if prompt and prompt.recipe else None
    return _named_in(saved).changed_by(replace(spoken, prompt="")) if saved else spoken


def _named_in(command: Command) -> Recipe:
    references = command.within("modelReference") + command.within("modelCursorlessReference")
    targets = [part for part in command.slots if part.step.name == "cursorless_target"]
    sources = [part for part in command.within("modelOneSource") + targets if part not in references]
    destinations = command.within("modelTarget")
    destinations += [part for part in command.slots if part.step.name == "cursorless_destination"]
    # A prompt in a list that only Talon has arrives as its text.
    text = " ".join(filter(None, [command.value("customPrompt"), command.text]))
    return Recipe(
        prompt=command.value("staticPrompt") or command.value("modelOwnPrompt"),
        request=command.value("modelRequest") or ("please" if text else ""),
        axes=tuple((axis, word) for axis, name in AXES.items() if (word := command.value(name))),
        sources=tuple(map(_place, sources)),
        reference="".join(map(_place, references)),
        destination="".join(map(_place, destinations)),
        model=command.model or "",
        in_thread=bool(command.value("modelThread")),
    ).asking(text)


def _place(part: Part) -> str:
    if part.step.kind == "foreign":
        return CURSORLESS + part.value
    return STACK + part.value if part.step.name == "modelLetter" else part.value


def label_for(recipe: Recipe, grammar: Grammar) -> str:
    text = preview(recipe.text.partition("\n\n[Clarifications]")[0], _LONGEST_LABEL_TEXT)
    request = f"{_request_word(recipe, grammar)} {text}".strip() if recipe.request else ""
    return " · ".join(filter(None, [recipe.prompt, request, *_axis_words(recipe)]))


def phrase_for(recipe: Recipe, grammar: Grammar) -> str:
    """The plainest phrase that reads back as this recipe: `describe this code`, never `describe code`."""
    prefix = grammar.spoken(PREFIX, recipe.model) or grammar.prefix
    if recipe.range and not recipe.range.is_implied:
        before, this, after = (recipe.text or f"{recipe.prompt} this").rpartition("this")
        words = f"{before}{recipe.range.said}{after}" if this else after
        return " ".join(
            filter(None, [prefix, words, _place_words([recipe.destination], "modelDestination", grammar)])
        )
    explicit = replace(recipe, sources=recipe.sources or (SELECTION,))
    phrases = [
        " ".join(filter(None, [prefix, "and" if recipe.in_thread else "", *words]))
        for variant in (recipe, explicit)
        for words in _word_orders(variant, grammar)
    ]
    if recipe.intent and recipe.text.endswith(" this"):
        return phrases[0]  # everyday words, whose "this" is the selection either way
    return next((phrase for phrase in phrases if _reads_as(phrase, explicit, grammar)), phrases[0])


def _reads_as(phrase: str, recipe: Recipe, grammar: Grammar) -> bool:
    if not (command := grammar.match(phrase)):
        return False
    read = _named_in(command)
    meant = (recipe.prompt, recipe.text, dict(recipe.axes), recipe.sources)
    return (read.prompt, read.text, dict(read.axes), read.sources or (SELECTION,)) == meant


def _word_orders(recipe: Recipe, grammar: Grammar) -> Iterator[list[str]]:
    sources = _place_words(recipe.sources, "modelSource", grammar)
    reference = _place_words([recipe.reference], "modelSource", grammar)
    reference = reference and f"using {reference}"
    destination = _place_words([recipe.destination], "modelDestination", grammar)
    axes = _axis_words(recipe)
    if not recipe.request:
        yield [recipe.prompt, sources, reference, *axes, destination]
    elif recipe.request in _OWN_WORDS:
        yield [_request_word(recipe, grammar), recipe.text]
    else:
        if recipe.request in ("shell", "sql"):
            sources = destination = ""  # these would be taken for dictation
        if recipe.request != "please" or not (recipe.prompt or reference):
            yield [*axes, _request_word(recipe, grammar), recipe.text, sources, destination]
        if recipe.request == "please":
            yield [sources, reference, destination, recipe.prompt, *axes, "prompt", recipe.text]


def _request_word(recipe: Recipe, grammar: Grammar) -> str:
    return grammar.spoken("modelRequest", recipe.request) or _OWN_WORDS[recipe.request]


def _axis_words(recipe: Recipe) -> list[str]:
    return [word for axis in AXES if (word := dict(recipe.axes).get(axis))]


def _place_words(places: Iterable[str], list_name: str, grammar: Grammar) -> str:
    def words(place: str) -> str | None:
        if not place.startswith(STACK):
            return grammar.spoken(list_name, place)
        to = "to " if list_name == "modelDestination" else ""
        return f"{to}stack {grammar.spoken('modelLetter', place.removeprefix(STACK))}"

    return " and ".join(filter(None, map(words, places)))
