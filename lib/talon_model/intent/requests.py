"""The one place where a user's own words become a request. Nothing later reads the English again."""

from collections.abc import Callable
from dataclasses import replace

from talon_model.intent.reader import Reading
from talon_model.pipeline.ranges import range_in
from talon_model.pipeline.recipe import SELECTION, Recipe


def with_range(spoken: Recipe, words: str, read: Callable[[str], Reading]) -> tuple[Recipe, Reading]:
    """Reads "shorten the second paragraph" as "shorten this", on that range.

    `spoken` is what the grammar made of the words. A source that it names comes before any range.
    """
    whole = read(words)
    if spoken.sources not in ((), (SELECTION,)):
        return spoken, whole
    # In "remember the first line" and "write the last paragraph", the range is part of what is to be written.
    is_content = whole.intent == "command" or (whole.intent == "write" and not whole.about_text)
    named = None if whole.sure and is_content else range_in(spoken.text)
    if named is None or len(named[1].split()) == 1:  # a range alone asks for nothing
        return replace(spoken, otherwise=whole.otherwise), whole
    found, instruction = named
    reading = read(instruction)
    if reading.intent in ("command", "none"):
        reading = replace(whole, sure=whole.sure and whole.intent != "edit")
    recipe = replace(spoken, range=found, sources=()).asking(instruction)
    return recipe, replace(reading, refines=False, about_text=True)


def as_read(recipe: Recipe, reading: Reading) -> Recipe:
    """With the intent that its words were read to have. A question about a text never replaces it."""
    recipe = replace(recipe, is_unsure=not reading.sure)
    if recipe.request != "please" or reading.intent == "none":
        return recipe
    if reading.counts:
        return replace(recipe, intent="tell", counts=reading.counts)
    is_report = reading.intent == "edit" and recipe.allowance.report
    return replace(recipe, intent="tell" if is_report else reading.intent, alternatives=reading.alternatives)
