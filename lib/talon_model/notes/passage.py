"""Passages: how text is cut into them, what goes into the index, and what a search gives back."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

import regex

from talon_model.language.text import SENTENCE_END

# "converted" is Markdown that a program wrote, with a backslash before each sign of the writer's own.
Layout = Literal["plain", "fixed", "table", "markdown", "converted"]

LONGEST = 1400  # characters: about the embedding model's 256 tokens of English
_BREAKS = (regex.compile(r"\n\s*\n"), SENTENCE_END, regex.compile(r"\n"), regex.compile(r"\s+"))


@dataclass(frozen=True)
class PlaceInNote:
    """Where in its file a passage stands."""

    page: int | None = None  # counted from 1
    heading: str = ""
    day: date | None = None  # the day that it says it is from


@dataclass(frozen=True)
class NoteContent:
    title: str = ""
    passages: tuple[str, ...] = ()
    places: tuple[PlaceInNote, ...] = ()  # one for each passage
    labels: str = ""  # aliases, tags and dates: words that find every passage without being in its text
    problem: str = ""  # why it has no passages
    changed: date | None = None  # stands in for the day of a passage that names none
    withheld: bool = False  # whether any of it was left out as private
    text: str = ""  # as it was written, for its page
    layout: Layout = "plain"


@dataclass(frozen=True)
class Passage:
    path: str
    text: str
    score: float
    title: str = ""
    page: int | None = None
    heading: str = ""
    day: date | None = None

    def as_context(self) -> dict[str, Any]:
        """As `contexts` has it in JSON. What is not known is absent."""
        place = {"page": self.page, "heading": self.heading, "date": self.day and self.day.isoformat()}
        known = {name: value for name, value in place.items() if value}
        return {"path": self.path, "text": self.text, "score": self.score, **known}


def fingerprint(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def split_passages(text: str) -> tuple[str, ...]:
    """Cuts at the largest break that makes the pieces fit. Only spaces are lost."""
    return tuple(filter(None, map(str.strip, _fitted(text))))


def _fitted(text: str) -> Iterator[str]:
    start = 0
    while (left := len(text) - start) > LONGEST:
        # Two pieces of like size say more than a full one and a scrap.
        end = start + (LONGEST if left > LONGEST * 3 // 2 else left * 2 // 3)
        cut = _last_break(text, start + LONGEST // 4, end)
        yield text[start:cut]
        start = cut
    yield text[start:]


def _last_break(text: str, start: int, end: int) -> int:
    for pattern in _BREAKS:
        if found := list(pattern.finditer(text, start, end)):
            return found[-1].end()
    return end
