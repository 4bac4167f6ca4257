"""The check of an answer: its changes, each with the reason to doubt it, if there is one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from talon_model.language.lexicon import language_of
from talon_model.language.words import GRAMMAR_WORDS
from talon_model.pipeline.changes.change import Change, applied, changes_between, inverse, shifted
from talon_model.pipeline.changes.corrections import correction_doubts
from talon_model.pipeline.changes.invariants import Doubt, Judge, no_judge
from talon_model.pipeline.changes.rewrites import RewriteCheck
from talon_model.pipeline.changes.terms import Passage, Sort, Term, terms_of
from talon_model.pipeline.prose import protected_spans, touched
from talon_model.pipeline.task import Kind, Task

_REPORTED = re.compile(r"\b(?:wonder|ask|know|sure|whether)[^.?!]*\Z")  # such a question needs no mark
_WHOLE_WORD = re.compile(r"(?<!\S)[^\W\d_]++(?=[,.;:!?]?(?:\s|\Z))")


class CheckedChanges(NamedTuple):
    changes: tuple[Change, ...]
    concern: str = ""  # the first reason to hold the answer


def check_answer(source: str, answer: str, task: Task, judge: Judge = no_judge) -> CheckedChanges:
    """Only an edit has changes."""
    if task.kind is Kind.PROOFREAD:
        return check_proofreading(source, answer, judge, is_code=task.allowance.markup)
    if not source or task.kind not in (Kind.EDIT, Kind.WRITE):
        return CheckedChanges(())
    changes = changes_between(source, answer) if task.is_edit else ()
    return _marked("The answer", source, changes, list(RewriteCheck(source, answer, task).doubts(judge)))


def check_proofreading(
    source: str, answer: str, judge: Judge = no_judge, *, is_code: bool = False
) -> CheckedChanges:
    changes, spans = changes_between(source, answer), protected_spans(source)

    def is_plain(change: Change) -> bool:
        word = _WHOLE_WORD.match(source, change.start)
        if not word or word[0] != change.old or (spans and touched(spans, *word.span())):
            return False
        return _is_plain_slip(change.old, change.new)

    if all(map(is_plain, changes)) or source.split() == answer.split():
        return CheckedChanges(changes)
    old, new = terms_of(source, is_code=is_code), terms_of(answer, is_code=is_code)
    doubts = correction_doubts(old, new, "en" if is_code else language_of(answer), is_code, judge)
    return _marked("The correction", source, changes, [*doubts, *_lost_questions(source, changes)])


def _lost_questions(source: str, changes: Sequence[Change]) -> Iterator[Doubt]:
    for change in changes:
        is_lost = "?" in change.old and "?" not in change.new and "." in change.new
        if is_lost and not _REPORTED.search(source, change.start - 200, change.start):
            yield Doubt("turns a question into a statement", [Term("?", Sort.SIGN, change.start, change.end)])


@lru_cache(maxsize=2000)
def _is_plain_slip(old: str, new: str) -> bool:
    """`teh` for `the`, `ships` for `ship`, or a missing capital. These need not even the dictionary."""
    letters = sorted(old.lower())
    if letters in (sorted("no"), sorted("not")):
        return False
    is_jumbled = new.lower() in GRAMMAR_WORDS and letters == sorted(new.lower()) and old[1:].islower()
    is_plural = min(len(old), len(new)) > 3 and new.lower() in (f"{old}s", old.removesuffix("s"))
    return is_jumbled or (old.islower() and (is_plural or new == old.capitalize()))


def _marked(subject: str, source: str, changes: Sequence[Change], doubts: Sequence[Doubt]) -> CheckedChanges:
    """The changes of one doubt become one change, since half of a swap would be worse than either whole."""
    undoing = inverse(changes)
    runs = []
    for reason, old, new in doubts if changes else ():
        indexes = [*_over(changes, old), *_over(undoing, new)]
        first, last = min(indexes, default=0), max(indexes, default=len(changes) - 1)
        runs.append((first, last + 1, f"{subject} {reason}."))
    marked: list[Change] = []
    done = 0
    for first, stop, reason in sorted(runs, key=lambda run: run[0]):
        if stop <= done:
            continue
        parts = [marked.pop(), *changes[done:stop]] if first < done else changes[first:stop]
        start = parts[0].start
        before = source[start : parts[-1].end]
        after = applied(before, shifted(parts, -start))
        marked += [*changes[done:first], Change(start, before, after, parts[0].doubt or reason)]
        done = stop
    return CheckedChanges((*marked, *changes[done:]), f"{subject} {doubts[0].reason}." if doubts else "")


def _over(changes: Sequence[Change], terms: Passage) -> Iterator[int]:
    """The indexes of the changes to these terms."""
    for term in terms:
        first = bisect_right(changes, term.start, key=lambda change: change.end)
        yield from range(first, bisect_left(changes, term.end, key=lambda change: change.start))
