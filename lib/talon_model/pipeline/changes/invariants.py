"""What no edit may change, and how the entailment model is asked about the rest.

The model is sure of a contradiction, but takes a claim without its condition or its bound for the same claim.
Each function here yields reasons, which follow "The answer" or "The correction" in a message.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import tomli

from talon_model.language.words import GRAMMAR_WORDS, keyed
from talon_model.pipeline.changes.change import excerpt
from talon_model.pipeline.changes.terms import Sort, Stretch, Terms

_PERSONS = keyed("i me, we us, you, he him, she her, they them")
# What stands between two items of one list, whose order says nothing.
_LIST = re.compile(r"(?:[^,]{0,20},)*(?: ?\w+){0,2}(?:,|,? and|,? or|,? &)(?: \w+){0,2} ?|\s*")


class Entailment(NamedTuple):
    """The chances that a premise rules a hypothesis out, and that it implies it."""

    contradicts: float
    implies: float


# Judges pairs of a premise and a hypothesis, in English. It gives None where the model cannot be had.
Judge = Callable[[Sequence[tuple[str, str]]], Sequence[Entailment] | None]


class Doubt(NamedTuple):
    """With the places of the terms that it is about, in the source and in the answer."""

    reason: str
    old: Sequence[int] = ()
    new: Sequence[int] = ()


class _Slot(NamedTuple):
    """Where a word stands: the keys beside it, and the last content word before it."""

    place: int
    left: str
    right: str
    governor: str


def no_judge(pairs: Sequence[tuple[str, str]]) -> None:
    return None


def both_ways(judge: Judge, pairs: list[tuple[str, str]]) -> list[tuple[Entailment, Entailment]] | None:
    verdicts = judge([way for one, other in pairs for way in ((one, other), (other, one))]) if pairs else []
    return None if verdicts is None else list(zip(verdicts[::2], verdicts[1::2], strict=True))


@cache
def _cues() -> dict[str, str]:
    return tomli.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))


@cache
def cue_words(name: str) -> frozenset[str]:
    return frozenset(_cues()[name].split())


@cache
def senses(name: str) -> dict[str, str]:
    return keyed(_cues()[name])


@cache
def _phrases(name: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in _cues().get(name, "").split(",") if phrase.strip()]


def cues_in(passage: Stretch, name: str) -> list[str]:
    """The phrases of a list that the passage holds, except within one of the list `not_NAME`."""
    spaced = passage.spaced
    for phrase in _phrases(f"not_{name}"):
        spaced = spaced.replace(f" {phrase} ", " | ")
    return [phrase for phrase in _phrases(name) if f" {phrase} " in spaced]


def differ_in_sense(one: str, other: str) -> bool:
    """As `I` and `you` do, but not `I` and `me`."""
    families = (keyed(line) for line in _cues()["families"].splitlines() if one in line and other in line)
    return any(one in sense and other in sense and sense[one] != sense[other] for sense in families)


def lost_qualifier(name: str, old: Stretch, new: Stretch, *, strictly: bool = False) -> Iterator[str]:
    """Other words may stand for a condition or a hedge. `strictly`, those that were there already do not."""
    lost = cues_in(old, name)
    if lost and not cues_in(new, name):
        stand_ins = {*cues_in(new, f"for_{name}")} - {*(cues_in(old, f"for_{name}") if strictly else ())}
        if not stand_ins:
            yield f"drops the {name} “{lost[0]}” from {excerpt(old.written)}"


def changed_force(old: Stretch, new: Stretch) -> Iterator[str]:
    """What was left open has become binding, or the reverse."""
    for before, after in (("open", "binding"), ("binding", "optional")):
        was, now = cues_in(old, before), cues_in(new, after)
        if was and now and not cues_in(old, after) and not cues_in(new, before):
            yield f"changes “{was[0]}” to “{now[0]}”"


def answered_question(old: Stretch, new: Stretch) -> Iterator[str]:
    """A question may become a request, but not a statement."""
    if not new.places or "?" in new.written or cues_in(new, "asking") or cues_in(old, "requesting"):
        return
    is_unmarked = not old.written.endswith((".", "!")) and " ".join(old.keys[:2]) in _phrases("questions")
    if old.written.endswith("?") or (is_unmarked and old.keys[0] != new.keys[0]):
        yield f"answers the selected question {excerpt(old.written)}"


def changed_bounds(old: Stretch, new: Stretch) -> Iterator[str]:
    """`at least 400` is not `at most 400`, nor plain `400`."""
    before, after = _bounds(old), _bounds(new)
    for number, (side, phrase) in before.items():
        if side and number in after and after[number][0] != side:
            gained = {*cues_in(new, side), *cues_in(new, "for_bound")} - {*cues_in(old, "for_bound")}
            if after[number][0] or not gained:
                yield f"changes the bound in “{phrase} {number}”"


def _bounds(passage: Stretch) -> dict[str, tuple[str, str]]:
    """For each number, the side on which the words before it bound it, and those words."""
    text, found = passage.text, {}
    for place in passage.places:
        if text.terms[place].sort is Sort.NUMBER:
            end = place - 1 if text.sort(place - 1) is Sort.UNIT else place
            leads = [" ".join(text.keys[start:end]) for start in range(max(0, end - 4), end)]
            bounds = (
                (side, lead)
                for lead in leads
                for side in ("least", "most", "about")
                if lead in _phrases(side)
            )
            found[text.keys[place]] = next(bounds, ("", ""))
    return found


def traded_places(old: Stretch, new: Stretch) -> Iterator[str]:
    """Two things each stand where the other stood, as in `from York to Leeds` or `you owe me`."""
    text, before, after = old.text, _slots(old), _slots(new)
    moved = [key for key in before if key in after and before[key][1:] != after[key][1:]]
    for one, other in combinations(moved, 2):
        first, second, first_now, second_now = before[one], before[other], after[one], after[other]
        if first_now.place < second_now.place or text.sort(first.place) is not text.sort(second.place):
            continue
        has_other_lead = first.left != second.left or first.governor == second_now.governor != second.governor
        by_left = first_now.left == second.left and second_now.left == first.left and has_other_lead
        by_pivot = first.right == second.left == second_now.right == first_now.left
        between = text.text[text.terms[first.place].end : text.terms[second.place].start]
        if (by_left or by_pivot) and not _LIST.fullmatch(between):
            pair = " with ".join(excerpt(text.written(slot.place)) for slot in (first, second))
            yield f"swaps the {text.sort(first.place)} {pair}"


def _slots(passage: Stretch) -> dict[str, _Slot]:
    """Of each thing or person that it names once."""
    places = [place for place in passage.places if passage.text.keys[place] not in ("the", "a", "an")]
    keys = ["", *(_PERSONS.get(key, key) for key in map(passage.text.key, places)), ""]
    counts, slots, governor = Counter(keys), {}, ""
    for place, left, key, right in zip(places, keys, keys[1:], keys[2:], strict=False):
        if counts[key] == 1 and (key in _PERSONS or key not in GRAMMAR_WORDS):
            slots[key] = _Slot(place, left, right, governor)
        if key not in GRAMMAR_WORDS:
            governor = key
    return slots


def replaced(old: Terms, lost: int | None, new: Terms, gained: int | None) -> Doubt:
    sides = [(text, place) for text, place in ((old, lost), (new, gained)) if place is not None]
    quoted = " to ".join(excerpt(text.written(place)) for text, place in sides)
    text, place = sides[0]
    if lost is None:
        return Doubt(f"adds the {text.sort(place)} {quoted}", new=[place])
    if gained is None:
        return Doubt(f"leaves out the {text.sort(place)} {quoted}", old=[place])
    return Doubt(f"changes the {text.sort(place)} {quoted}", [lost], [gained])
