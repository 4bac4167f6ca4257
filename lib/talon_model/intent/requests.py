"""The one place where a user's own words become a request. Nothing later reads the English again."""

from collections.abc import Callable
from dataclasses import replace

from talon_model.grammar.command import Command
from talon_model.grammar.vocabulary import Vocabulary
from talon_model.intent.reader import Reading
from talon_model.pipeline.phrasing import recipe_from
from talon_model.pipeline.ranges import range_in
from talon_model.pipeline.recipe import SELECTION, Recipe


def read_with_range(words: str, read: Callable[[str], Reading]) -> Reading:
    """ "Shorten the second paragraph" is read as "shorten this", with that range."""
    whole = read(words)
    # In "remember the first line" and "write the last paragraph", the range is part of what is to be written.
    is_content = whole.sure and (
        whole.intent == "command" or (whole.intent == "write" and not whole.about_text)
    )
    if is_content or not (named := range_in(words)):
        return whole
    found, instruction = named
    if len(instruction.split()) == 1:  # a range alone asks for nothing
        return whole
    reading = read(instruction)
    if reading.intent in ("command", "none"):
        reading = replace(whole, sure=whole.sure and whole.intent != "edit")
    return replace(reading, range=found, refines=False, about_text=True)


def request_from(dictated: Command, reading: Reading, vocabulary: Vocabulary) -> Recipe:
    """For everyday words whose intent is `edit`, `write` or `tell`."""
    recipe = replace(recipe_from(dictated, vocabulary), request=reading.request_word)
    if recipe.sources == (SELECTION,):
        recipe = replace(recipe, sources=()).asking(f"{recipe.text} this")
    recipe = as_read(recipe, reading)
    if reading.command and reading.command.name == "run":
        return recipe.changed_by(recipe_from(reading.command, vocabulary))
    return recipe


def as_read(recipe: Recipe, reading: Reading) -> Recipe:
    """With the intent that its words were read to have. A question about a text never replaces it."""
    recipe = replace(with_range(recipe, reading), is_unsure=not reading.sure)
    if recipe.request != "please" or reading.intent == "none":
        return recipe
    if reading.counts:
        return replace(recipe, intent="tell", counts=reading.counts)
    is_report = reading.intent == "edit" and recipe.allowance.report
    return replace(recipe, intent="tell" if is_report else reading.intent, alternatives=reading.alternatives)


def with_range(recipe: Recipe, reading: Reading) -> Recipe:
    """A source that was spoken, such as `clip`, comes before any range."""
    if recipe.sources not in ((), (SELECTION,)):
        return recipe
    if reading.range and (named := range_in(recipe.text)):
        return replace(recipe, range=reading.range, sources=()).asking(named[1])
    return replace(recipe, otherwise=reading.otherwise)
