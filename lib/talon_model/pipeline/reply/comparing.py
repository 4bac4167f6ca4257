"""How a reply compares with its source, where that tells the model's own words from the user's."""

import re

from rapidfuzz import fuzz

from talon_model.language.text import words_of

_START = 60  # characters


def wording(text: str) -> str:
    """Without case, punctuation or layout."""
    return " ".join(words_of(text))


def has_more(pattern: re.Pattern[str], text: str, other: str) -> bool:
    found = len(pattern.findall(text))
    return found > 0 and found > len(pattern.findall(other))


def likeness(one: str, other: str, length: int = 300) -> float:
    """Of the starts of two texts, in percent."""
    return fuzz.ratio(one[:length].lower(), other[:length].lower())


def begins_alike(one: str, other: str) -> bool:
    """Whether the start of one text could be the start of the other, lightly edited."""
    return likeness(wording(one[: 4 * _START]), wording(other[: 4 * _START]), _START) >= 60
