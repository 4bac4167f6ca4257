"""The one place where a user's own words become a request. Nothing later reads the English again."""

from dataclasses import replace

from talon_model.grammar.command import Command
from talon_model.grammar.vocabulary import Vocabulary
from talon_model.intent.reader import Reading
from talon_model.pipeline.phrasing import recipe_from
from talon_model.pipeline.recipe import SELECTION, Recipe


def request_from(dictated: Command, reading: Reading, vocabulary: Vocabulary) -> Recipe:
    """For everyday words whose intent is `edit`, `write` or `tell`."""
    recipe = replace(recipe_from(dictated, vocabulary), request=reading.request_word)
    if recipe.sources == (SELECTION,):
        recipe = replace(recipe, text=f"{recipe.text} this", sources=())
    if reading.command and reading.command.name == "run":
        recipe = recipe.changed_by(recipe_from(reading.command, vocabulary))
    return as_read(recipe, reading)


def as_read(recipe: Recipe, reading: Reading) -> Recipe:
    if recipe.request == "please" and reading.intent != "none":
        recipe = replace(recipe, intent=reading.intent, alternatives=reading.alternatives)
    return replace(recipe, is_unsure=not reading.sure)
