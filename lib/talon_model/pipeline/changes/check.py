"""The check of an edit: its changes, each with the reason to doubt it, if there is one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from talon_model.pipeline.changes.alignment import find_gaps
from talon_model.pipeline.changes.change import Change, changes_between, inverse
from talon_model.pipeline.changes.claims import claim_doubts
from talon_model.pipeline.changes.figures import figure_doubts
from talon_model.pipeline.changes.lexicon import is_plain_slip
from talon_model.pipeline.changes.meaning import Judge
from talon_model.pipeline.changes.passages import Doubt, passage_doubts
from talon_model.pipeline.changes.terms import Terms

_WORD_END = re.compile(r"[,.;:!?]?(?:\s|\Z)")


class Verdict(NamedTuple):
    changes: tuple[Change, ...]
    concern: str = ""  # the first reason to hold the answer


def check_proofreading(source: str, answer: str) -> Verdict:
    changes = changes_between(source, answer)
    is_plain = "`" not in source and all(_is_plain(change, source) for change in changes)
    if is_plain or source.split() == answer.split():
        return Verdict(changes)
    old, new = Terms(source), Terms(answer)
    gaps = find_gaps(old.keys, new.keys)
    doubts = [*passage_doubts(old, new, gaps), *Judge(old, new, gaps).doubts()]
    return _verdict(changes, doubts, old, new)


def check_facts(
    source: str, answer: str, given: str, *, keeps_figures: bool, keeps_all: bool, keeps_claims: bool
) -> Verdict:
    """For any answer but a correction. `given` is what else the model was told."""
    old, new = Terms(source), Terms(answer)
    doubts = [
        *(figure_doubts(old, new, given, keeps_all) if keeps_figures else ()),
        *(claim_doubts(old, new, given) if keeps_claims else ()),
    ]
    return _verdict(changes_between(source, answer), doubts, old, new)


def _is_plain(change: Change, source: str) -> bool:
    """A slip in a word that stands by itself. Most corrections have only these, and need no closer look."""
    stands_alone = not source[max(0, change.start - 1) : change.start].strip() and _WORD_END.match(
        source, change.end
    )
    return bool(stands_alone) and is_plain_slip(change.old, change.new)


def _verdict(changes: tuple[Change, ...], doubts: Sequence[Doubt], old: Terms, new: Terms) -> Verdict:
    if not doubts:
        return Verdict(changes)
    reasons: dict[int, str] = {}
    undoing = inverse(changes)
    for doubt in doubts:
        for index in (*_over(changes, old, doubt.old), *_over(undoing, new, doubt.new)):
            reasons.setdefault(index, doubt.reason)
    marked = (
        replace(change, doubt=reasons[at]) if at in reasons else change for at, change in enumerate(changes)
    )
    return Verdict(tuple(marked), doubts[0].reason)


def _over(changes: Sequence[Change], text: Terms, places: range) -> Iterable[int]:
    """The indexes of the changes to the terms at these places."""
    if not places:
        return ()
    start, end = text.terms[places[0]].start, text.terms[places[-1]].end
    first = bisect_right(changes, start, key=lambda change: change.end)
    return range(first, bisect_left(changes, end, key=lambda change: change.start))
