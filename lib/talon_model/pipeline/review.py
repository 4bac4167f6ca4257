"""The findings in a long text, which are found again however the user has edited it since."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from talon_model.pipeline.changes.change import Change, applied
from talon_model.pipeline.document import Document

_TOKEN = re.compile(r"\w+|\W")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"\w*\W*\Z"), re.compile(r"\W*\w*")
_MOSTLY = 0.8
_CONTEXT = 40  # characters by which a finding is known in a paragraph that has moved


class Place(NamedTuple):
    """Where a finding is now."""

    span: range
    is_made: bool


@dataclass(frozen=True)
class Review:
    title: str = ""
    original: str = ""  # the whole field, as the model's text was read from it
    findings: tuple[Change, ...] = ()  # in `original`, in the order of their numbers
    made: frozenset[int] = frozenset()
    rejected: frozenset[int] = frozenset()
    current: int | None = None
    window: str | int | None = None
    field: str = ""
    holds_secret: bool = False  # so it is never written to disk
    run: float = 0  # when the run that it came from started
    is_shown: bool = True  # its panel comes back after other commands

    @property
    def undecided(self) -> list[int]:
        decided = self.made | self.rejected
        return [index for index in range(len(self.findings)) if index not in decided]

    def places(self, text: str) -> dict[int, Place]:
        """By index. A finding whose words the user has changed or deleted has no place."""
        order = sorted(range(len(self.findings)), key=lambda index: self.findings[index].start)
        made = frozenset() if text == self.original else self.made
        known = applied(self.original, (self.findings[index] for index in order if index in made))
        # A browser swaps spaces and no-break spaces as the user types.
        moves = _Moves(known.replace("\xa0", " "), text.replace("\xa0", " "))
        places, growth = {}, 0
        for index in order:
            finding, is_made = self.findings[index], index in made
            there, other = (finding.new, finding.old) if is_made else (finding.old, finding.new)
            start = finding.start + growth
            growth += len(there) - len(finding.old)
            if found := moves.find(range(start, start + len(there)), other):
                span, is_swapped = found
                places[index] = Place(span, is_made != is_swapped)
        return places

    def is_about(self, document: Document) -> bool:
        """A program that is opened again gives its field a new name, and then the text must tell."""
        if document.field == self.field:
            return True
        kept = sum(end - start for start, end, _ in _kept_stretches(self.original, document.text))
        return kept > _MOSTLY * len(self.original)

    def seeing(self, places: dict[int, Place]) -> "Review":
        """With the findings made that the text shows to be, as after an undo."""
        made = {index for index, place in places.items() if place.is_made}
        return replace(self, made=frozenset(made | (self.made - places.keys())))


class _Moves:
    """Follows places from a text as we left it to the same text as it is now."""

    def __init__(self, known: str, now: str) -> None:
        self._known, self._now = known, now
        self._kept = [(0, len(known), 0)] if known == now else _kept_stretches(known, now)

    def find(self, span: range, other: str) -> tuple[range, bool] | None:
        """Where the span is now, and whether it reads `other` there in place of its own words."""
        known, own = self._known, self._known[span.start : span.stop]
        before = known[max(span.start - _CONTEXT, 0) : span.start]
        after = known[span.stop : span.stop + _CONTEXT]
        if (shift := self._shift(range(span.start - len(before), span.stop + len(after)))) is not None:
            return range(span.start + shift, span.stop + shift), False
        left, right = next(_WORD_BEFORE.finditer(before))[0], next(_WORD_AFTER.finditer(after))[0]
        readings = ((own, False), (other, True))
        # Its paragraph may have moved, and another that begins alike may stand in its place.
        for words, is_swapped in readings:
            if self._now.count(phrase := before + words + after) == 1:
                start = self._now.index(phrase) + len(before)
                return range(start, start + len(words)), is_swapped
        if (shift := self._shift(range(span.start - len(left), span.start))) is not None:
            for words, is_swapped in readings:
                if self._now.startswith(words + right, start := span.start + shift):
                    return range(start, start + len(words)), is_swapped
        if own and (shift := self._shift(span)) is not None:
            return range(span.start + shift, span.stop + shift), False
        return None

    def _shift(self, span: range) -> int | None:
        """How far it has moved, if the user has left all of it alone."""
        position = bisect_right(self._kept, span.start, key=lambda stretch: stretch[0])
        if position and span.stop <= self._kept[position - 1][1]:
            return self._kept[position - 1][2]
        return None


def _kept_stretches(known: str, now: str) -> list[tuple[int, int, int]]:
    """The start, end and shift of each run of whole words that the two texts share."""
    # Most lines are in both texts, and each of those is compared as one piece, which is far quicker.
    lines = known.splitlines(keepends=True), now.splitlines(keepends=True)
    shared = set(lines[0]) & set(lines[1])
    old, new = (list(_pieces(each, shared)) for each in lines)
    old_at, new_at = ([0, *accumulate(map(len, pieces))] for pieces in (old, new))
    return [
        (old_at[block.src_start], old_at[block.src_end], new_at[block.dest_start] - old_at[block.src_start])
        for block in Levenshtein.opcodes(old, new, score_hint=64)
        if block.tag == "equal"
    ]


def _pieces(lines: list[str], whole: set[str]) -> Iterator[str]:
    for line in lines:
        yield from [line] if line in whole else _TOKEN.findall(line)
