"""What no edit may change, and how the entailment model is asked about the rest.

The model is sure of a contradiction, but takes a claim without its condition or its bound for the same claim.
A reason follows "The answer" or "The correction" in a message.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple, Protocol

import tomli
from rapidfuzz.distance import Postfix, Prefix

from talon_model.language.words import GRAMMAR_WORDS, keyed
from talon_model.pipeline.changes.change import excerpt
from talon_model.pipeline.changes.terms import Passage, Sort, Term, content_of, keys_of, of_sort, written

CUES: dict[str, str] = tomli.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
_FAMILIES = [keyed(line) for line in CUES["families"].splitlines()]
_PERSONS = keyed("i me, we us, you, he him, she her, they them")
# What stands between two items of one list, whose order says nothing.
_LIST = re.compile(r"(?:[^,]{0,20},)*(?: ?\w+){0,2}(?:,|,? and|,? or|,? &)(?: \w+){0,2} ?|\s*")


class Entailment(NamedTuple):
    """The chances that a premise rules a hypothesis out, and that it implies it."""

    contradicts: float
    implies: float


class Judge(Protocol):
    def __call__(
        self, pairs: Sequence[tuple[str, str]], /, *, waits: bool = False
    ) -> list[Entailment] | None:
        """Judges each premise and hypothesis, in English. `waits` allows a short wait for the download.

        There are no verdicts while the model cannot be had, and None if the user does without it.
        """


class Doubt(NamedTuple):
    """With the terms that it is about, in the source and in the answer."""

    reason: str
    old: Passage = ()
    new: Passage = ()


def no_judge(pairs: Sequence[tuple[str, str]], /, *, waits: bool = False) -> None:
    return None


def focused(one: str, other: str, context: int) -> tuple[str, str]:
    """With only some words of the start and end that they share, since each costs the model time."""
    old, new = one.split(), other.split()
    head = max(0, Prefix.similarity(old, new) - context)
    tail = max(0, Postfix.similarity(old, new) - context)
    return " ".join(old[head : len(old) - tail]), " ".join(new[head : len(new) - tail])


@cache
def cue_words(name: str) -> frozenset[str]:
    return frozenset(CUES[name].split())


@cache
def _phrases(name: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in CUES.get(name, "").split(",") if phrase.strip()]


def cues_in(passage: Passage, name: str) -> list[str]:
    """The phrases of a list that the passage holds, except within one of the list `not_NAME`."""
    spaced = f" {' '.join(keys_of(passage))} "
    for phrase in _phrases(f"not_{name}"):
        spaced = spaced.replace(f" {phrase} ", " | ")
    return [phrase for phrase in _phrases(name) if f" {phrase} " in spaced]


def replaced(lost: Term | None, gained: Term | None) -> Doubt:
    old, new = [lost] if lost else [], [gained] if gained else []
    verb = "adds" if not old else "changes" if new else "leaves out"
    quoted = " to ".join(excerpt(term.written) for term in old + new)
    return Doubt(f"{verb} the {(old + new)[0].sort} {quoted}", old, new)


def changed_sense(lost: Passage, gained: Passage) -> Iterator[str]:
    """As from `I` to `you`, but not from `I` to `me`."""
    for senses in _FAMILIES:
        for one, other in product(
            *([term for term in side if term.key in senses] for side in (lost, gained))
        ):
            if senses[one.key] != senses[other.key]:
                yield replaced(one, other).reason


def lost_qualifier(name: str, old: Passage, new: Passage, *, strictly: bool = False) -> Iterator[str]:
    """Other words may stand for a condition or a hedge. `strictly`, those that were there already do not."""
    lost = cues_in(old, name)
    if lost and not cues_in(new, name):
        known = cues_in(old, f"for_{name}") if strictly else ()
        if set(cues_in(new, f"for_{name}")) <= set(known):
            yield f"drops the {name} “{lost[0]}” from {excerpt(written(old))}"


def changed_force(old: Passage, new: Passage) -> Iterator[str]:
    """What was left open has become binding, or the reverse."""
    for before, after in (("open", "binding"), ("binding", "optional")):
        was, now = cues_in(old, before), cues_in(new, after)
        if was and now and not cues_in(old, after) and not cues_in(new, before):
            yield f"changes “{was[0]}” to “{now[0]}”"


def answered_question(old: Passage, new: Passage) -> Iterator[str]:
    """A question may become a request, but not a statement."""
    if not new or "?" in written(new) or cues_in(new, "asking") or cues_in(old, "requesting"):
        return
    text = written(old)
    is_unmarked = not text.endswith((".", "!")) and cues_in(old[:2], "questions")
    if text.endswith("?") or (is_unmarked and old[0].key != new[0].key):
        yield f"answers the selected question {excerpt(text)}"


def changed_bounds(old: Passage, new: Passage) -> Iterator[str]:
    """`at least 400` is not `at most 400`, nor plain `400`."""
    before, after = ({each.key: _bound(each) for each in of_sort(side, Sort.NUMBER)} for side in (old, new))
    for number, (side, phrase) in before.items():
        if side and number in after and after[number][0] != side:
            gained = {*cues_in(new, side), *cues_in(new, "for_bound")} - {*cues_in(old, "for_bound")}
            if after[number][0] or not gained:
                yield f"changes the bound in “{phrase} {number}”"


def _bound(number: Term) -> tuple[str, str]:
    """The side on which the words before it bound it, and the most of those words that do."""
    term, phrase, found = number.previous if number.previous.sort is Sort.UNIT else number, "", ("", "")
    for _ in range(4):
        term = term.previous
        phrase = f"{term.key} {phrase}".strip()
        for side in ("least", "most", "about"):
            found = (side, phrase) if phrase in _phrases(side) else found
    return found


class _Slot(NamedTuple):
    """Where a word stands: the keys beside it, and the last content word before it."""

    term: Term
    left: str
    right: str
    governor: str


def traded_places(old: Passage, new: Passage) -> Iterator[str]:
    """Two things each stand where the other stood, as in `from York to Leeds` or `you owe me`."""
    before, after = _slots(old), _slots(new)
    moved = [key for key in before if key in after and before[key][1:] != after[key][1:]]
    for one, other in combinations(moved, 2):
        first, second, first_now, second_now = before[one], before[other], after[one], after[other]
        if first_now.term.start < second_now.term.start or first.term.sort is not second.term.sort:
            continue
        has_other_lead = first.left != second.left or first.governor == second_now.governor != second.governor
        by_left = first_now.left == second.left and second_now.left == first.left and has_other_lead
        by_pivot = first.right == second.left == second_now.right == first_now.left
        if by_left or by_pivot:
            inner = old[old.index(first.term) + 1 : old.index(second.term)]
            if not _LIST.fullmatch(first.term.after + "".join(each.written + each.after for each in inner)):
                pair = " with ".join(excerpt(slot.term.written) for slot in (first, second))
                yield f"swaps the {first.term.sort} {pair}"
    for link in cue_words("links") & set(keys_of(old)) & set(keys_of(new)):
        (head, tail), (head_now, tail_now) = _sides(old, link), _sides(new, link)
        if head & tail_now and tail & head_now and not (head & head_now or tail & tail_now):
            yield f"swaps what stands before and after “{link}”"


def _sides(passage: Passage, link: str) -> tuple[set[str], set[str]]:
    place = keys_of(passage).index(link)
    return content_of(passage[:place]), content_of(passage[place + 1 :])


def _slots(passage: Passage) -> dict[str, _Slot]:
    """Of each thing or person that it names once."""
    terms = [term for term in passage if term.key not in ("the", "a", "an")]
    keys = ["", *(_PERSONS.get(term.key, term.key) for term in terms), ""]
    counts, slots, governor = Counter(keys), {}, ""
    for term, left, key, right in zip(terms, keys, keys[1:], keys[2:], strict=False):
        if counts[key] == 1 and (key in _PERSONS or key not in GRAMMAR_WORDS):
            slots[key] = _Slot(term, left, right, governor)
        if key not in GRAMMAR_WORDS:
            governor = key
    return slots
