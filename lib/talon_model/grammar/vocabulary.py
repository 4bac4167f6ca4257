"""The words in force, and what they mean."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import yaml

from talon_model.base.locations import shipped_folder
from talon_model.grammar.grammar import Grammar, Lists
from talon_model.grammar.word_lists import read_word_list

# In the order in which they are spoken.
AXES = {
    "completeness": "completenessModifier",
    "scope": "scopeModifier",
    "method": "methodModifier",
    "style": "styleModifier",
    "directional": "directionalModifier",
}
PERSONA = {"voice": "modelVoice", "audience": "modelAudience", "purpose": "modelPurpose", "tone": "modelTone"}
PROMPT_LISTS = ("staticPrompt", "customPrompt", "modelOwnPrompt")


@dataclass(frozen=True)
class Prompt:
    text: str
    kind: str = "write"  # a value of pipeline.task.Kind
    axes: str = ""  # the words that apply where none is spoken or set
    recipe: str = ""  # instead of a text: the words of a saved recipe
    fault: str = ""  # the mistake in the user's file that keeps it from being sent
    intent: str = ""  # `edit`, `write` or `tell`, where the prompt has only one
    allowance: str | None = None  # names of pipeline.allowance.Allowance's fields; None has `text` read


@dataclass(frozen=True)
class Pattern:
    recipe: str  # the words that would follow `model`
    group: str


@dataclass(frozen=True)
class Vocabulary:
    lists: Lists
    prompts: Mapping[str, Prompt]
    guidance: Mapping[str, Mapping[str, str]]  # axis or part of the persona, to word, to its sentence
    places: Mapping[str, Mapping[str, str]]  # the sections of lists/places.yaml
    patterns: Mapping[str, Pattern]
    presets: Mapping[str, str]
    problems: tuple[str, ...] = ()  # rows of the user's files that were left out

    @cached_property
    def grammar(self) -> Grammar:
        return Grammar(self.lists)

    def with_words(self, more: Lists) -> "Vocabulary":
        """Adds the spoken forms that it lacks, such as those of the user's lists in Talon's folder."""
        lacking = {
            name: {**known, **new}
            for name, known in self.grammar.lists.items()
            if (new := {word: value for word, value in more.get(name, {}).items() if word not in known})
        }
        return replace(self, lists={**self.lists, **lacking}) if lacking else self

    def destination(self, setting: str) -> str | None:
        """The id of a destination that a setting gives by its words or by its id."""
        known = self.lists["modelDestination"]
        by_words = known.get(setting) or known.get(f"to {setting}")
        return by_words or (setting if setting in known.values() else None)


@cache
def built_in_vocabulary() -> Vocabulary:
    folder = Path(shipped_folder("lists"))

    def meanings(name: str) -> Any:
        return yaml.load((folder / f"{name}.yaml").read_text("utf-8"), yaml.BaseLoader)

    word_lists = [read_word_list(path) for path in sorted(folder.glob("*.talon-list"))]
    named = meanings("patterns")
    return Vocabulary(
        lists={words.name: words.entries for words in word_lists},
        prompts={name: Prompt(**{"allowance": ""} | fields) for name, fields in meanings("prompts").items()},
        guidance=meanings("axes") | meanings("personas"),
        places=meanings("places"),
        patterns={
            name: Pattern(recipe, group)
            for group, recipes in named["patterns"].items()
            for name, recipe in recipes.items()
        },
        presets=named["presets"],
        problems=tuple(problem for words in word_lists for problem in words.problems),
    )
