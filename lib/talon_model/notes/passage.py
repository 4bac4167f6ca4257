"""Passages: how text is cut into them, what goes into the index, and what a search gives back."""

import zlib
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
class Section:
    """A part of a note, and where in its file that stands."""

    text: str
    heading: str = ""
    page: int | None = None  # counted from 1
    day: date | None = None  # the day that it says it is from
    tags: frozenset[str] = frozenset()  # its own and those that it inherits, but not the whole note's


@dataclass(frozen=True)
class NoteContent:
    title: str = ""
    passages: tuple[Section, ...] = ()
    labels: str = ""  # aliases, tags and dates: words that find every passage without being in its text
    problem: str = ""  # why it has no passages, or what is in doubt about them
    changed: str | None = None  # an ISO date, which stands in for the day of a passage that names none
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


def split_passages(text: str) -> list[str]:
    """Cuts at the largest break that makes the pieces fit. Only spaces are lost."""
    pieces, start = [], 0
    while (left := len(text) - start) > LONGEST:
        # Two pieces of like size say more than a full one and a scrap.
        end = start + (LONGEST if left > LONGEST * 3 // 2 else left * 2 // 3)
        for pattern in _BREAKS:
            if breaks := list(pattern.finditer(text, start + LONGEST // 4, end)):
                end = breaks[-1].end()
                break
        pieces.append(text[start:end].strip())
        start = end
    return list(filter(None, [*pieces, text[start:].strip()]))
