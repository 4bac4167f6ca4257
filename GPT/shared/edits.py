"""Arithmetic on edits of a text: the least that must change, and where offsets are afterwards."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from .steps import Refusal
from .text_field import Range

NO_BREAK_SPACE = "\xa0"

# What joins the character before it, beside the combining marks: joiners, skin tones, tags, Hangul's endings.
_JOINS = re.compile("[\u200c\u200d\u0e33\u0eb3\u1160-\u11ff\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_FLAGS = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_VIRAMA = 9  # the combining class of a mark that joins two consonants


class Step(NamedTuple):
    start: int
    old: str
    new: str
    html: str | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.old)

    @property
    def size(self) -> int:
        return len(self.old) + len(self.new)

    def made_in(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]

    def inverse(self) -> "Step":
        return Step(self.start, self.new, self.old)


def in_place_of(step: Step, before: str, now: str) -> str | None:
    """What stands where `step.old` stood. None if anything else has changed."""
    head, tail, end = before[: step.start], before[step.end :], step.end + len(now) - len(before)
    is_local = end >= step.start and spaced(now[: step.start] + now[end:]) == spaced(head + tail)
    return now[step.start : end] if is_local else None


def can_cut(text: str, at: int) -> bool:
    """A program will not put its caret inside what it draws as one character."""
    if not 0 < at < len(text):
        return True
    before, after = text[at - 1], text[at]
    is_joined = before == "\u200d" or unicodedata.combining(before) == _VIRAMA or _FLAGS.match(text, at - 1)
    return not (is_joined or _JOINS.match(after) or unicodedata.category(after).startswith("M"))


def trimmed(edit: Step) -> Step:
    """Without the beginning and the end that stay as they are."""
    old, new = edit.old, edit.new
    head = _shared_length(old, new)
    while not (can_cut(old, head) and can_cut(new, head)):
        head -= 1
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    while not (can_cut(old, len(old) - tail) and can_cut(new, len(new) - tail)):
        tail -= 1
    return Step(edit.start + head, old[head : len(old) - tail], new[head : len(new) - tail])


def _shared_length(one: str, other: str) -> int:
    """By halving, since a text may have a hundred pages."""
    lengths = range(1, min(len(one), len(other)) + 1)
    return bisect_left(lengths, True, key=lambda length: one[:length] != other[:length])


def difference(before: str, after: str) -> Step:
    if spaced(before) == spaced(after):
        return Step(len(before) + 1, "", "")
    return trimmed(Step(0, spaced(before), spaced(after)))


def start_after(edit: Step, other: Step) -> int:
    """Where `edit` starts once `other` has been made in the same text."""
    if edit.end <= other.start or not other.size:
        return edit.start
    if edit.start >= other.end:
        return edit.start + len(other.new) - len(other.old)
    raise Refusal("The text has changed.")


def moved(at: int, edits: Sequence[Step], leans_left: bool = False) -> int:
    for edit in edits:
        if at > edit.end or (at == edit.end and not (leans_left and at == edit.start)):
            at += len(edit.new) - len(edit.old)
        elif at > edit.start and edit.old != edit.new:
            at = edit.start if leans_left else edit.start + len(edit.new)
    return at


def moved_range(span: Sequence[int], edits: Sequence[Step]) -> Range:
    start, end = span
    return moved(start, edits, leans_left=start < end), moved(end, edits)


def spaced(text: str) -> str:
    """Browsers swap the two kinds of space as they see fit."""
    return text.replace(NO_BREAK_SPACE, " ")
