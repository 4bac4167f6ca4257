"""Searching one collection's database by keywords and by meaning, and ranking what is found."""

import json
import math
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from talon_model.notes.index.words import match_expressions
from talon_model.notes.passage import Passage

if TYPE_CHECKING:
    from talon_model.notes.index.vectors import Vectors

_KEYWORD_WEIGHT = 0.3
_LEADERS = 3
_FEEDBACK_WEIGHT = 0.4
# Each further passage of one note counts for less, so that a long note does not crowd out the others.
_REPEAT_DISCOUNT = 0.7
_COVERAGE_WITHOUT_MEANING = 0.3
_CANDIDATES = 100  # from each half of the search
_MOST_MATCHES = 15_000
_IN_LIST = "IN (SELECT value FROM json_each(?))"
_COUNT = "SELECT count(*) FROM keywords WHERE keywords MATCH ?"

Scores = dict[int, float]  # by passage


def relevant_passages(
    database: sqlite3.Connection,
    query: str,
    meaning: "tuple[bytes, Vectors] | None",
    among: Sequence[int] | None,
) -> Iterator[Passage]:
    """Best first, with scores from 0 to 1. `meaning` is the query's vector, with those of the passages."""
    terms = match_expressions(query)
    keywords, cosines = _keyword_scores(database, terms, among), {}
    if meaning:
        vector, vectors = meaning
        cosines = vectors.similarities(vector, _CANDIDATES, keywords, among)
    passages = stored_passages(database, keywords | cosines)
    scores = {each: _fused(keywords.get(each, 0.0), cosines.get(each)) for each in passages}
    # Feedback would favour the passages that have a vector over those that wait for one.
    if meaning and any(scores.values()) and keywords.keys() <= cosines.keys():
        scores = _with_feedback(scores, vectors)
    seen: Counter[str] = Counter()
    for each in _best_first(scores):
        scores[each] *= _REPEAT_DISCOUNT ** seen[passages[each].path]
        seen[passages[each].path] += 1
    for each in _best_first(scores):
        needed = _COVERAGE_WITHOUT_MEANING
        if each in cosines:
            needed = _coverage_needed(cosines[each], max(cosines.values()), len(vectors.ids))
        if not needed or (each in keywords and _coverage(database, each, terms) >= needed):
            yield replace(passages[each], score=round(scores[each], 4))


def stored_passages(database: sqlite3.Connection, ids: Iterable[int]) -> dict[int, Passage]:
    rows = database.execute(
        "SELECT passages.id, path, text, title, page, heading, day FROM passages "
        f"JOIN documents ON documents.id = document WHERE passages.id {_IN_LIST}",
        (json.dumps(list(ids)),),
    )
    return {
        passage: Passage(path, text, 0.0, title, page, heading, date.fromisoformat(day) if day else None)
        for passage, path, text, title, page, heading, day in rows
    }


def _best_first(scores: Scores) -> list[int]:
    return sorted(scores, key=lambda passage: -scores[passage])


def _keyword_scores(database: sqlite3.Connection, terms: list[str], among: Sequence[int] | None) -> Scores:
    """BM25, as a share of the best passage's."""
    # The plus keeps SQLite from running the whole match again for each passage in the list.
    restriction, values = ("", []) if among is None else (f"AND +rowid {_IN_LIST}", [json.dumps(among)])
    rows = database.execute(
        f"SELECT rowid, bm25(keywords) AS score FROM keywords WHERE keywords MATCH ? {restriction} "
        f"ORDER BY score LIMIT {_CANDIDATES}",
        (" OR ".join(_affordable(database, terms)), *values),
    ).fetchall()
    return {passage: score / rows[0][1] for passage, score in rows}


def _affordable(database: sqlite3.Connection, terms: list[str]) -> Iterator[str]:
    """Scoring takes time for each match, so in a large index the commonest words, which weigh least, go."""
    matches = {term: database.execute(_COUNT, (term,)).fetchone()[0] for term in terms}
    total = 0
    for term in sorted(terms, key=matches.__getitem__):
        # The rarest word that the index has is kept, however common it is.
        if total == 0 or total + matches[term] <= _MOST_MATCHES:
            yield term
        total += matches[term]


def _fused(keywords: float, cosine: float | None) -> float:
    # A passage that still waits for its vector is taken to be as close as its keywords suggest.
    similarity = keywords / 2 if cosine is None else max(0.0, cosine)
    return _KEYWORD_WEIGHT * keywords + (1 - _KEYWORD_WEIGHT) * similarity


def _with_feedback(scores: Scores, vectors: "Vectors") -> Scores:
    """Rocchio's feedback: a passage that is like the best few probably shares their subject."""
    # Cubed, so that a clear winner is not outvoted by the two that follow it.
    leaders = {passage: scores[passage] ** 3 for passage in _best_first(scores)[:_LEADERS]}
    return {
        passage: (1 - _FEEDBACK_WEIGHT) * scores[passage] + _FEEDBACK_WEIGHT * max(0.0, likeness)
        for passage, likeness in vectors.likeness(list(scores), leaders).items()
    }


def _coverage_needed(cosine: float, nearest: float, passages: int) -> float:
    """The share of the query's words that a passage must hold: none if it is close in meaning, up to all."""
    # The more passages there are, the closer the nearest one comes by chance.
    close = min(0.35, 0.21 + 0.04 * math.log10(passages))
    # Beside a clear match, a faint one would only be a wrong source.
    close = max(close, 0.6 * nearest)
    return math.sqrt(min(1.0, max(0.0, 1 - cosine / close)))


def _coverage(database: sqlite3.Connection, passage: int, terms: list[str]) -> float:
    counts = [database.execute(f"{_COUNT} AND rowid = ?", (term, passage)).fetchone()[0] for term in terms]
    return float(sum(counts) / len(terms))
