"""What a question asks beyond its words: a span of days, or more about the question before."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from talon_model.language.dates import Period, period_in
from talon_model.notes.index.search_index import NotesIndex
from talon_model.notes.index.words import telling_words
from talon_model.notes.passage import Passage

_LOOKS_BACK = re.compile(r"\b(?:did|was|were|wrote|written|noted|happened)\b", re.IGNORECASE)
_NAMES_A_SUBJECT = re.compile(r"\b(?:about|regarding) \w", re.IGNORECASE)
# "What happened last week" asks for all of that week.
_ANYTHING = {"happen", "happened", "done", "going", "up", "summarize", "summarise", "summary", "everything"}
_GOES_ON = re.compile(r"\W*(?:and|but|also|so|then|or|what about|how about|what else)\b", re.IGNORECASE)
_POINTS_BACK = re.compile(
    r"\b(?:it|its|they|them|their|he|him|his|she|her|that|those|this|these|(?<!is )(?<!are )there)\b",
    re.IGNORECASE,
)
_MOST_WORDS_OF_A_FOLLOW_UP = 3  # a question with more names its own subject, whatever "it" means
_REMEMBERED_WORDS = 60
_SPARE = 4  # times as many passages are fetched when some will be dropped


@dataclass(frozen=True)
class Enquiry:
    """A question with its passages. Keep it, to give with the next question."""

    question: str  # for the model; a follow-up begins with what it follows
    searched: str
    passages: tuple[Passage, ...]


def find(index: NotesIndex, question: str, limit: int, remembered: Path) -> list[Passage]:
    """The passages for a question. If it names a time, those from that time."""
    today = date.today()
    if not (period := period_in(question, today)):
        return index.search(question, limit)
    spans = filter(None, map(index.notes.written_in, period.spans))
    if set(telling_words(period.rest)) <= _ANYTHING:
        return index.notes.passages(next(spans, [])[:limit])
    candidates = list(spans)
    found = next(filter(None, (index.search(period.rest, limit, among=ids) for ids in candidates)), [])
    is_past = _LOOKS_BACK.search(question) or period.spans[0][1] < today
    if period.name:
        # "What ends in March" is also answered by a note that speaks of March.
        others = index.search(period.rest if found else question, limit * _SPARE)
        found += [each for each in others if _speaks_of(each, period) and _is_timeless(each, remembered)]
    if not found and not (_LOOKS_BACK.search(question) if period.name else is_past):
        # "How much rent is due this month" is in the lease. An old note's "this month" is another one.
        others = index.search(period.rest, limit * _SPARE)
        found = [each for each in others if _is_timeless(each, remembered) and not _speaks_of(each, period)]
    if not found and candidates and not _NAMES_A_SUBJECT.search(period.rest):
        # "What is planned this week" shares no word with the plans.
        found = [each for each in index.notes.passages(candidates[0][:limit]) if each.day]
    return distinct(found)[:limit]


def distinct(passages: Iterable[Passage]) -> list[Passage]:
    return list({(each.path, each.text): each for each in passages}.values())


def follow_up(question: str, earlier: Enquiry) -> Enquiry | None:
    """The two questions as one, with the earlier passages that still apply. None if it stands alone."""
    today = date.today()
    period = period_in(question, today)
    rest = period.rest if period else question
    words = telling_words(rest)
    points_back = _POINTS_BACK.search(rest) and len(words) <= _MOST_WORDS_OF_A_FOLLOW_UP
    if not (_GOES_ON.match(question) or points_back or not (words or period)):
        return None
    before = period_in(earlier.searched, today) if period else None  # the new time replaces the old
    searched = f"{before.rest if before else earlier.searched} {_GOES_ON.sub('', question, 1)}"
    asked = f"{earlier.question.rstrip('?. ')}? Having asked that, I now ask only: {question}"
    return Enquiry(_shortened(asked), _shortened(searched), () if period else earlier.passages)


def _is_timeless(passage: Passage, remembered: Path) -> bool:
    """What `model remember` keeps is named for its day, but is a fact rather than a diary."""
    return passage.day is None or Path(passage.path).parent == remembered


def _speaks_of(passage: Passage, period: Period) -> bool:
    words = re.escape(period.name or period.words)
    return bool(re.search(rf"\b{words}\b", f"{passage.title} {passage.text}", re.IGNORECASE))


def _shortened(text: str) -> str:
    """A long chain keeps its first question, which names the subject, and its latest."""
    words, half = text.split(), _REMEMBERED_WORDS // 2
    return " ".join(words if len(words) <= 3 * half else [*words[:half], "…", *words[-2 * half :]])
