"""Arithmetic on edits of a text: the least that must change, and where offsets are afterwards."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from .text_field import OBJECT, DocumentError, Range

NO_BREAK_SPACE = "\xa0"

_TOKEN = re.compile(r"\w+|.", re.DOTALL)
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

    def trimmed(self) -> "Step":
        return trimmed(self)


Edit = Step


def in_place_of(step: Edit, before: str, now: str) -> str | None:
    """What stands where `step.old` stood. None if anything else has changed."""
    head, tail, end = before[: step.start], before[step.end :], step.end + len(now) - len(before)
    is_local = end >= step.start and spaced(now[: step.start] + now[end:]) == spaced(head + tail)
    return now[step.start : end] if is_local else None


def word_edits(change: Edit, edges: set[int]) -> list[Edit]:
    """The letters that differ, word by word, so that the formatting between them is not touched."""
    start, old, new, _ = change
    olds, news = _tokens(old), _tokens(new)
    old_at, new_at = ([0, *accumulate(map(len, tokens))] for tokens in (olds, news))
    spans: list[tuple[int, int, int, int]] = []
    for tag, a, b, c, d in SequenceMatcher(None, olds, news, autojunk=False).get_opcodes():
        if tag != "equal":
            a, b, c, d = old_at[a], old_at[b], new_at[c], new_at[d]
            # One longer edit is quicker than two, where only a space with the same formatting parts them.
            if spans and old[spans[-1][1] : a] == " " and edges.isdisjoint((start + a - 1, start + a)):
                a, _, c, _ = spans.pop()
            spans.append((a, b, c, d))
    return [trimmed(Edit(start + a, old[a:b], new[c:d])) for a, b, c, d in spans]


def inserting_steps(edit: Edit, text: str, edges: set[int], leans_right: bool = False) -> list[Edit]:
    """New letters take the formatting of those around them, so they go in among the old ones."""
    if not edit.new or edit.old.isspace():
        return [edit._replace(new=""), edit._replace(old="")]
    start, old, new, _ = edit = _with_foothold(edit, text, edges)
    spot = len(old)
    if old and (_is_delicate(edit.end, 1, text, edges) or edges.intersection(range(start + 1, edit.end))):
        spot = next(at for at in range(1, len(old) + 1) if can_cut(old, at))
        if spot == len(old) and (
            (leans_right and edit.end in edges) or not _is_delicate(start, -1, text, edges)
        ):
            spot = 0
    return [
        Edit(start + spot, "", new),
        Edit(start + spot + len(new), old[spot:], ""),
        Edit(start, old[:spot], ""),
    ]


def overtyping_steps(edit: Edit, text: str, edges: set[int]) -> list[Edit]:
    """At a delicate end, the last character is typed over by itself, and the others go in before it."""
    if {"\n", OBJECT}.intersection(edit.old + edit.new) or edges.intersection(
        range(edit.start + 1, edit.end)
    ):
        return inserting_steps(edit, text, edges)
    start, old, new, _ = edit = _with_foothold(edit, text, edges)
    if not (old and new and _is_delicate(edit.end, 1, text, edges)):
        return [edit]
    old_cut, new_cut = (max(at for at in range(len(each)) if can_cut(each, at)) for each in (old, new))
    if not new_cut or (not old_cut and start in edges):
        return [edit]
    return [Edit(start + old_cut, old[old_cut:], new[new_cut:]), Edit(start, old[:old_cut], new[:new_cut])]


def _is_delicate(at: int, way: int, text: str, edges: set[int]) -> bool:
    """What is typed at a link's edge falls outside it, and a browser makes a space at an edge unbreakable."""
    return at in edges or (at + way in edges and text.startswith(" ", min(at, at + way)))


def _with_foothold(edit: Edit, text: str, edges: set[int]) -> Edit:
    """A bare addition or removal in a delicate place, widened so that it replaces a character."""
    if (edit.old and edit.new) or not (
        _is_delicate(edit.start, -1, text, edges) or _is_delicate(edit.end, 1, text, edges)
    ):
        return edit
    edit = _past_space(edit, text, edges)
    return (
        _within_word(edit, text) or _widened(edit, text, -1, edges) or _widened(edit, text, 1, edges) or edit
    )


def _within_word(edit: Edit, text: str) -> Edit | None:
    """Letters that are added or removed belong with the rest of their word."""
    letters = edit.old + edit.new
    if letters[0].isalnum() and text[edit.start - 1 : edit.start].isalnum():
        return _widened(edit, text, -1, set())
    if letters[-1].isalnum() and text[edit.end : edit.end + 1].isalnum():
        return _widened(edit, text, 1, set())
    return None


def _past_space(edit: Edit, text: str, edges: set[int]) -> Edit:
    """The same addition or removal of words, made on the other side of the space at an edge."""
    start, old, new, _ = edit
    if start in edges and (old + new)[0] == " " == text[edit.end : edit.end + 1]:
        return Edit(start + 1, old and old[1:] + " ", new and new[1:] + " ")
    if edit.end in edges and start - 1 not in edges and (old + new)[-1] == " " == text[start - 1 : start]:
        return Edit(start - 1, old and " " + old[:-1], new and " " + new[:-1])
    return edit


def _widened(edit: Edit, text: str, way: int, edges: set[int]) -> Edit | None:
    """By the character on that side, if it is an ordinary one with the same formatting."""
    side = edit.end if way > 0 else edit.start
    at = min(side, side + way)
    letter = text[at : at + 1] if at >= 0 and side not in edges else ""
    if not letter.strip() or letter == OBJECT or not can_cut(text, side + way):
        return None
    if way > 0:
        return Edit(edit.start, edit.old + letter, edit.new + letter)
    return Edit(at, letter + edit.old, letter + edit.new)


def _tokens(text: str) -> list[str]:
    cuts = [found.start() for found in _TOKEN.finditer(text) if can_cut(text, found.start())]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=False)]


def can_cut(text: str, at: int) -> bool:
    """A program will not put its caret inside what it draws as one character."""
    if not 0 < at < len(text):
        return True
    before, after = text[at - 1], text[at]
    is_joined = before == "\u200d" or unicodedata.combining(before) == _VIRAMA or _FLAGS.match(text, at - 1)
    return not (is_joined or _JOINS.match(after) or unicodedata.category(after).startswith("M"))


def trimmed(edit: Edit) -> Edit:
    """Without the beginning and the end that stay as they are."""
    old, new = edit.old, edit.new
    head = _shared_length(old, new)
    while not (can_cut(old, head) and can_cut(new, head)):
        head -= 1
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    while not (can_cut(old, len(old) - tail) and can_cut(new, len(new) - tail)):
        tail -= 1
    return Edit(edit.start + head, old[head : len(old) - tail], new[head : len(new) - tail])


def _shared_length(one: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def difference(before: str, after: str) -> Edit:
    if spaced(before) == spaced(after):
        return Edit(len(before) + 1, "", "")
    return trimmed(Edit(0, spaced(before), spaced(after)))


def start_after(edit: Edit, other: Edit) -> int:
    """Where `edit` starts once `other` has been made in the same text."""
    if edit.end <= other.start or not other.size:
        return edit.start
    if edit.start >= other.end:
        return edit.start + len(other.new) - len(other.old)
    raise DocumentError("The text has changed.")


def moved(at: int, edits: Sequence[Edit], leans_left: bool = False) -> int:
    for edit in edits:
        if at > edit.end or (at == edit.end and not (leans_left and at == edit.start)):
            at += len(edit.new) - len(edit.old)
        elif at > edit.start and edit.old != edit.new:
            at = edit.start if leans_left else edit.start + len(edit.new)
    return at


def moved_range(span: Sequence[int], edits: Sequence[Edit]) -> Range:
    start, end = span
    return moved(start, edits, leans_left=start < end), moved(end, edits)


def spaced(text: str) -> str:
    """Browsers swap the two kinds of space as they see fit."""
    return text.replace(NO_BREAK_SPACE, " ")
