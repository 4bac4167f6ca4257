"""Searching one collection's database by keywords and by meaning, and ranking what is found."""

import json
import math
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING

from talon_model.notes.index.embedder import Embedding
from talon_model.notes.index.words import search_terms, stem
from talon_model.notes.passage import Passage

if TYPE_CHECKING:
    from talon_model.notes.index.vectors import Vectors

# The model cuts nonsense and most other languages into crumbs, and finds all crumbs alike.
_LEAST_CHARACTERS_PER_TOKEN = 2.3

_FRAME = re.compile(
    r"^(?:what |where )?(?:did|do|does|have) (?:i|we|my notes?) "
    r"(?:write|written|say|said|noted?|know|have)(?: down)? (?:about|on|regarding) (?=\S)"
    r"|\s+(?:in|from|according to) my notes\W*$",
    re.IGNORECASE,
)

_KEYWORD_WEIGHT = 0.3
_LEADERS = 3
_FEEDBACK_WEIGHT = 0.4
# Each further passage of one note counts for less, so that a long note does not crowd out the others.
_REPEAT_DISCOUNT = 0.7
_COVERAGE_WITHOUT_MEANING = 0.3
_CANDIDATES = 100  # from each half of the search
_MOST_MATCHES = 15_000
_IN_LIST = "IN (SELECT value FROM json_each(?))"


def subject_of(question: str) -> str:
    """The words around it would draw "what did I write about my flat" towards a list of books."""
    return _FRAME.sub("", " ".join(question.split()))


@dataclass(frozen=True)
class Query:
    terms: tuple[str, ...]  # an FTS5 expression for each word
    vector: bytes | None  # None when only keywords can be trusted
    among: Sequence[int] | None = None  # the only passages to consider

    @classmethod
    def of(cls, text: str, embedding: Embedding | None, among: Sequence[int] | None = None) -> "Query":
        words = search_terms(text)
        terms = tuple(_expression(word, words[max(0, at - 1) : at + 2]) for at, word in enumerate(words))
        characters = len("".join(text.split()))
        if embedding and characters >= embedding.tokens * _LEAST_CHARACTERS_PER_TOKEN:
            return cls(terms, embedding.vector, among)
        return cls(terms, None, among)


def _expression(word: str, neighbours: list[str]) -> str:
    """A note may have two of the words as one, as where a PDF's hyphen was taken for a line break's."""
    own = f'"{word}"' if stem(word) == word else f'"{stem(word)}"*'
    joined = [f'"{first}{second}"' for first, second in pairwise(neighbours)]
    return " OR ".join([own, *joined])


@dataclass(frozen=True)
class Contender:
    id: int
    document: int
    keywords: float  # BM25, as a share of the best passage's
    similarity: float | None  # the cosine; None when the passage or the query has no vector


# Takes a weight for each of a few passages, and gives every candidate's weighted mean cosine with them.
Likeness = Callable[[dict[int, float]], dict[int, float]]


def ranked(candidates: list[Contender], likeness: Likeness | None) -> list[tuple[float, Contender]]:
    """Best first, with scores from 0 to 1."""
    scores = {candidate.id: _fused(candidate) for candidate in candidates}
    if likeness and any(scores.values()):
        scores = _with_feedback(scores, likeness)
    seen: Counter[int] = Counter()
    scored = []
    for candidate in sorted(candidates, key=lambda candidate: -scores[candidate.id]):
        scored.append((scores[candidate.id] * _REPEAT_DISCOUNT ** seen[candidate.document], candidate))
        seen[candidate.document] += 1
    return sorted(scored, key=lambda pair: -pair[0])


def coverage_needed(candidate: Contender, passages: int, nearest: float) -> float:
    """The share of the query's words that the passage must hold to be relevant.

    None are needed if it is close in meaning, and all if it is not close at all.
    """
    if candidate.similarity is None:
        return _COVERAGE_WITHOUT_MEANING
    # The more passages there are, the closer the nearest one comes by chance.
    close = min(0.35, 0.21 + 0.04 * math.log10(passages))
    # Beside a clear match, a faint one would only be a wrong source.
    close = max(close, 0.6 * nearest)
    return math.sqrt(min(1.0, max(0.0, 1 - candidate.similarity / close)))


def _fused(candidate: Contender) -> float:
    # A passage that still waits for its vector is taken to be as close as its keywords suggest.
    similarity = candidate.keywords / 2 if candidate.similarity is None else max(0.0, candidate.similarity)
    return _KEYWORD_WEIGHT * candidate.keywords + (1 - _KEYWORD_WEIGHT) * similarity


def _with_feedback(scores: dict[int, float], likeness: Likeness) -> dict[int, float]:
    """Rocchio's feedback: a passage that is like the best few probably shares their subject."""
    leaders = sorted(scores, key=lambda passage: -scores[passage])[:_LEADERS]
    # Cubed, so that a clear winner is not outvoted by the two that follow it.
    alike = likeness({passage: scores[passage] ** 3 for passage in leaders})
    return {
        passage: (1 - _FEEDBACK_WEIGHT) * score + _FEEDBACK_WEIGHT * max(0.0, alike[passage])
        for passage, score in scores.items()
    }


class Searcher:
    """Keeps the vectors of one connection in memory between searches."""

    def __init__(self) -> None:
        self._vectors: Vectors | None = None
        self._version: tuple[int, int] | None = None

    def search(self, database: sqlite3.Connection, query: Query, limit: int) -> list[Passage]:
        depth = max(_CANDIDATES, limit)
        keywords = _keyword_scores(database, query, depth)
        cosines: dict[int, float] = {}
        likeness, size = None, 0
        if query.vector:
            vectors = self._current(database)
            cosines, size = vectors.similarities(query.vector, depth, keywords, query.among), len(vectors)
            # Feedback would favour the passages that have a vector over those that wait for one.
            if keywords.keys() <= cosines.keys():
                likeness = partial(vectors.likeness, list(cosines))
        owners = database.execute(
            f"SELECT id, document FROM passages WHERE id {_IN_LIST}", (json.dumps([*keywords, *cosines]),)
        )
        candidates = [
            Contender(passage, document, keywords.get(passage, 0.0), cosines.get(passage))
            for passage, document in owners
        ]
        nearest = max(cosines.values(), default=0.0)
        relevant = (
            stored_passage(database, candidate.id, score)
            for score, candidate in ranked(candidates, likeness)
            if _covers(database, candidate, query, coverage_needed(candidate, size, nearest))
        )
        return list(islice(filter(None, relevant), limit))

    def _current(self, database: sqlite3.Connection) -> "Vectors":
        from talon_model.notes.index.vectors import Vectors  # brings numpy

        def fetch(ids: list[int]) -> Iterator[bytes]:
            sql = f"SELECT vector FROM vectors WHERE passage {_IN_LIST} ORDER BY passage"
            return (vector for (vector,) in database.execute(sql, (json.dumps(ids),)))

        self._vectors = self._vectors or Vectors()
        # The first counts other connections' commits, and the second our own changes.
        version = database.execute("PRAGMA data_version").fetchone()[0], database.total_changes
        if version != self._version:
            rows = database.execute(
                "SELECT passage FROM vectors INDEXED BY vectors_made WHERE vector NOT NULL ORDER BY passage"
            )
            self._vectors.update([passage for (passage,) in rows], fetch)
            self._version = version
        return self._vectors


def _keyword_scores(database: sqlite3.Connection, query: Query, depth: int) -> dict[int, float]:
    # The plus keeps SQLite from running the whole match again for each passage in the list.
    among = "" if query.among is None else f"AND +rowid {_IN_LIST}"
    rows = database.execute(
        f"SELECT rowid, bm25(keywords) AS score FROM keywords WHERE keywords MATCH ? {among} "
        f"ORDER BY score LIMIT {depth:d}",
        (" OR ".join(_affordable(database, query.terms)), *([json.dumps(query.among)] if among else [])),
    ).fetchall()
    return {passage: score / rows[0][1] for passage, score in rows}


def _affordable(database: sqlite3.Connection, terms: tuple[str, ...]) -> list[str]:
    """Scoring takes time for each match, so in a large index the commonest words, which weigh least, go."""
    sql = "SELECT count(*) FROM keywords WHERE keywords MATCH ?"
    matches = {term: database.execute(sql, (term,)).fetchone()[0] for term in terms}
    rarest = sorted(terms, key=lambda term: matches[term])
    totals = accumulate(matches[term] for term in rarest)
    # The rarest word that the index has is kept, however common it is.
    return [
        term
        for term, total in zip(rarest, totals, strict=True)
        if total <= _MOST_MATCHES or total == matches[term]
    ]


def _covers(database: sqlite3.Connection, candidate: Contender, query: Query, needed: float) -> bool:
    if not needed or not candidate.keywords:
        return not needed
    sql = "SELECT count(*) FROM keywords WHERE keywords MATCH ? AND rowid = ?"
    held: int = sum(database.execute(sql, (term, candidate.id)).fetchone()[0] for term in query.terms)
    return held >= needed * len(query.terms)


def stored_passage(database: sqlite3.Connection, passage: int, score: float) -> Passage | None:
    row = database.execute(
        "SELECT path, text, title, page, heading, day FROM passages AS p "
        "JOIN documents AS d ON d.id = document WHERE p.id = ?",
        (passage,),
    ).fetchone()
    if row is None:
        return None
    path, text, title, page, heading, written_day = row
    day = date.fromisoformat(written_day) if written_day else None
    return Passage(path, text, round(score, 4), title, page, heading, day)
