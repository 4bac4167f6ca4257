"""Which model some words name: "llama three point two" is `llama3.2:latest`."""

import re
from collections.abc import Iterable
from itertools import accumulate

from talon_model.language.numbers import SMALL, with_numbers
from talon_model.language.sounds import sound_of

_IDLE = ("the", "my", "model", "point", "dot", "dash", "please", "instead", "latest")
_LONGEST = 200  # characters
_LONGEST_NAME = 3  # words, where they are not numbers; "Claude as the sender's name" is no model


def is_named(words: str, name: str) -> bool:
    return not _spellings(words).isdisjoint("".join(_parts(each)) for each in (name, name.rpartition("/")[2]))


def is_partly_named(words: str, name: str) -> bool:
    """By some whole parts in a row, as "sonnet" or "four o mini", or by the sound of its first one."""
    parts, spellings = _parts(name), _spellings(words)
    runs = {run for start in range(len(parts)) for run in accumulate(parts[start:])}
    if any(len(each) > 2 for each in spellings & runs):
        return True
    said, own = _parts(min(spellings, default="")), _parts(name.rpartition("/")[2])
    sounds_alike = bool(said and own) and len(said[0]) > 3 and sound_of(said[0]) == sound_of(own[0])
    return sounds_alike and "".join(own[1:]).startswith("".join(said[1:]))


def names_a_family(words: str, names: Iterable[str]) -> bool:
    """Whether the words are surely meant for a model, such as "gpt nine", even if there is no such one."""
    families = {parts[0] for name in names if (parts := _parts(name.rpartition("/")[2]))}
    starts = {re.split(r"\d", each)[0] for each in _spellings(words)}
    if len(said := _parts(words)) <= _LONGEST_NAME:
        starts.update(said[:1])
    return not families.isdisjoint(starts)


def _parts(name: str) -> list[str]:
    return [part for part in re.findall(r"\d+|[^\W\d_]+", name.casefold()) if part not in _IDLE]


def _spellings(words: str) -> set[str]:
    """ "Twenty seven b" is 27b, and "two point zero" is 2.0, so numbers are read in both ways."""
    if len(words) > _LONGEST:
        return set()
    said = re.findall(r"\d+|[^\W\d_]+", words.casefold())
    one_by_one = [str(SMALL.get(word, word)) for word in said]
    together = [each if isinstance(each, str) else f"{float(each):g}" for each in with_numbers(said)]
    return {
        "".join(oh if part == "oh" else part for part in _parts(" ".join(reading)))
        for reading in (one_by_one, together)
        for oh in "o0"
    } - {""}
