"""The check of an answer: its changes, each with the reason to doubt it, if there is one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from talon_model.language.words import GRAMMAR_WORDS
from talon_model.pipeline.changes.change import Change, applied, changes_between, inverse, shifted
from talon_model.pipeline.changes.corrections import CorrectionCheck
from talon_model.pipeline.changes.invariants import Doubt, Judge, no_judge
from talon_model.pipeline.changes.rewrites import RewriteCheck
from talon_model.pipeline.changes.terms import Terms
from talon_model.pipeline.prose import protected_spans, touched
from talon_model.pipeline.task import Kind, Task

_WORD_END = re.compile(r"[,.;:!?]?(?:\s|\Z)")


class CheckedChanges(NamedTuple):
    changes: tuple[Change, ...]
    concern: str = ""  # the first reason to hold the answer


def check_answer(source: str, answer: str, task: Task, judge: Judge = no_judge) -> CheckedChanges:
    """Only an edit has changes."""
    if task.kind is Kind.PROOFREAD:
        return check_proofreading(source, answer, judge, is_code=task.allowance.markup)
    if not source or task.kind not in (Kind.EDIT, Kind.WRITE):
        return CheckedChanges(())
    old, new = (
        Terms(text, is_code=task.allowance.markup or not task.is_rewrite) for text in (source, answer)
    )
    changes = changes_between(source, answer) if task.is_edit else ()
    return _marked("The answer", changes, RewriteCheck(old, new, task).doubts(judge), old, new)


def check_proofreading(
    source: str, answer: str, judge: Judge = no_judge, *, is_code: bool = False
) -> CheckedChanges:
    changes = changes_between(source, answer)
    if source.split() == answer.split() or all(_is_plain_slip(change, source) for change in changes):
        return CheckedChanges(changes)
    old, new = Terms(source, is_code=is_code), Terms(answer, is_code=is_code)
    return _marked("The correction", changes, CorrectionCheck(old, new).doubts(judge), old, new)


def _is_plain_slip(change: Change, source: str) -> bool:
    """`teh` for `the`, `ships` for `ship`, or a missing capital. These need not even the dictionary."""
    old, new = change.old, change.new
    before = source[max(0, change.start - 1) : change.start]
    is_whole_word = old.isalpha() and not before.strip() and _WORD_END.match(source, change.end)
    if not is_whole_word or touched(protected_spans(source), change.start, change.end):
        return False
    letters = sorted(old.lower())
    if letters in (sorted("no"), sorted("not")):
        return False
    is_jumbled = new.lower() in GRAMMAR_WORDS and letters == sorted(new.lower()) and old[1:].islower()
    is_plural = min(len(old), len(new)) > 3 and new.lower() in (f"{old}s", old.removesuffix("s"))
    return is_jumbled or (old.islower() and (is_plural or new == old.capitalize()))


def _marked(
    subject: str, changes: Sequence[Change], doubts: Sequence[Doubt], old: Terms, new: Terms
) -> CheckedChanges:
    """The changes of one doubt become one change, since half of a swap would be worse than either whole."""
    undoing = inverse(changes)
    runs = []
    for reason, old_places, new_places in doubts if changes else ():
        indexes = [*_over(changes, old, old_places), *_over(undoing, new, new_places)]
        first, last = min(indexes, default=0), max(indexes, default=len(changes) - 1)
        runs.append((first, last + 1, f"{subject} {reason}."))
    marked: list[Change] = []
    done = 0
    for first, stop, reason in sorted(runs, key=lambda run: run[0]):
        if stop <= done:
            continue
        parts = [marked.pop(), *changes[done:stop]] if first < done else changes[first:stop]
        start = parts[0].start
        before = old.text[start : parts[-1].end]
        after = applied(before, shifted(parts, -start))
        marked += [*changes[done:first], Change(start, before, after, parts[0].doubt or reason)]
        done = stop
    return CheckedChanges((*marked, *changes[done:]), f"{subject} {doubts[0].reason}." if doubts else "")


def _over(changes: Sequence[Change], text: Terms, places: Sequence[int]) -> Iterator[int]:
    """The indexes of the changes to the terms at these places."""
    for place in places:
        term = text.terms[place]
        first = bisect_right(changes, term.start, key=lambda change: change.end)
        yield from range(first, bisect_left(changes, term.end, key=lambda change: change.start))
