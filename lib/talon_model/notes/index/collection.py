"""One database of documents, with their passages' keywords and vectors."""

import hashlib
import sqlite3
from collections.abc import Iterable
from datetime import date
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

from talon_model.language.dates import Span, day_labels
from talon_model.notes.index.searcher import Query, Searcher, stored_passage
from talon_model.notes.index.words import indexed_form
from talon_model.notes.passage import NoteContent, Passage, PlaceInNote
from talon_model.store.database import Database, erase_journal


class IndexEntry(NamedTuple):
    origin: str
    problem: str
    passages: int
    withheld: bool


class Collection(Database):
    def __init__(self, path: Path) -> None:
        remedy = "Check the free space on its disk. If it is damaged, move it away."
        super().__init__(path, Path(__file__).with_suffix(".sql"), remedy)
        self._searcher = Searcher()
        self._holds_traces = False  # of text that has become private

    def put(self, path: str, origin: str, document: NoteContent) -> None:
        """Replaces what was under `path`. A passage that the collection has already keeps its vector."""
        places = chain(document.places, repeat(PlaceInNote()))
        rows = [
            (_digest(document.title, text), text, place, _words(document, text, place))
            for text, place in zip(document.passages, places, strict=False)
        ]
        with self._transaction() as database:
            vectors = [_known_vector(database, digest) for digest, *_ in rows]
            replaced = database.execute("DELETE FROM documents WHERE path = ?", (path,)).rowcount
            self._holds_traces |= bool(replaced) and document.withheld
            document_id = database.execute(
                "INSERT INTO documents (path, title, problem, origin, changed, withheld) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                (path, document.title, document.problem, origin, _iso(document.changed), document.withheld),
            ).lastrowid
            for (digest, text, place, words), vector in zip(rows, vectors, strict=True):
                passage = database.execute(
                    "INSERT INTO passages (document, digest, text, page, heading, day) "
                    "VALUES (?, ?, ?, ?, ?, ?)",
                    (document_id, digest, text, place.page, place.heading, _iso(place.day)),
                ).lastrowid
                database.execute("INSERT INTO keywords (rowid, words) VALUES (?, ?)", (passage, words))
                database.execute("INSERT INTO vectors VALUES (?, ?)", (passage, vector))

    def remove(self, paths: Iterable[str]) -> None:
        if rows := [(path,) for path in paths]:
            with self._transaction() as database:
                database.executemany("DELETE FROM documents WHERE path = ?", rows)
                self._holds_traces = True

    def erase(self) -> None:
        """Removes everything, and leaves no trace of it in the files."""
        if not self.path.exists():
            return
        with self._transaction() as database:
            database.execute("DELETE FROM documents")
            # FTS5 only marks a row as deleted, and keeps its words.
            database.execute("INSERT INTO keywords (keywords) VALUES ('rebuild')")
            database.commit()
            erase_journal(database)

    def scrub(self) -> None:
        """Clears the files of what has become private, which the keywords and the journal would keep."""
        if self._holds_traces:
            with self._transaction() as database:
                self._holds_traces = False
                database.execute("INSERT INTO keywords (keywords) VALUES ('optimize')")
                database.commit()
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def entries(self) -> dict[str, IndexEntry]:
        """By path, oldest first."""
        rows = self._rows(
            "SELECT path, origin, problem, (SELECT count(*) FROM passages WHERE document = documents.id), "
            "withheld FROM documents ORDER BY id"
        )
        return {path: IndexEntry(*entry) for path, *entry in rows}

    def origin(self, path: str) -> str | None:
        rows = self._rows("SELECT origin FROM documents WHERE path = ?", path)
        return rows[0][0] if rows else None

    def is_wholly_open(self, path: str) -> bool:
        return bool(self._rows("SELECT 1 FROM documents WHERE path = ? AND NOT withheld", path))

    def texts_of(self, path: str) -> list[str]:
        sql = "SELECT text FROM passages JOIN documents ON documents.id = document WHERE path = ?"
        return [text for (text,) in self._rows(sql, path)]

    def is_empty(self) -> bool:
        return not self._rows("SELECT 1 FROM passages LIMIT 1")

    def count_unembedded(self) -> int:
        return sum(count for (count,) in self._rows("SELECT count(*) FROM vectors WHERE vector IS NULL"))

    def unembedded(self, limit: int) -> dict[int, str]:
        """The text to embed for passages that have no vector, newest first."""
        rows = self._rows(
            "SELECT passage, title, text FROM vectors JOIN passages ON passages.id = passage "
            "JOIN documents ON documents.id = document WHERE vector IS NULL ORDER BY passage DESC LIMIT ?",
            limit,
        )
        return {passage: _embedded_form(title, text) for passage, title, text in rows}

    def set_vector(self, passage: int, vector: bytes) -> None:
        with self._transaction() as database:
            database.execute("UPDATE vectors SET vector = ? WHERE passage = ?", (vector, passage))

    def search(self, query: Query, limit: int) -> list[Passage]:
        with self._transaction() as database:
            database.execute("BEGIN")  # one view throughout, whatever another process writes
            return self._searcher.search(database, query, limit)

    def written_in(self, span: Span) -> list[int]:
        """The passages from those days: the opening of each note first, and then the latest day first."""
        rows = self._rows(
            "SELECT passages.id FROM passages JOIN documents ON documents.id = document "
            "WHERE coalesce(day, changed) BETWEEN ? AND ? ORDER BY day IS NULL, "
            "row_number() OVER (PARTITION BY document, day ORDER BY passages.id), "
            "coalesce(day, changed) DESC",
            *map(_iso, span),
        )
        return [passage for (passage,) in rows]

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        with self._transaction() as database:
            return [passage for each in ids if (passage := stored_passage(database, each, 0.0))]

    def close(self) -> None:
        with self._lock:
            super().close()
            self._searcher = Searcher()


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _words(document: NoteContent, text: str, place: PlaceInNote) -> str:
    day = day_labels(place.day) if place.day else ""
    return indexed_form(f"{document.title} {document.labels} {day} {text}")


def _embedded_form(title: str, text: str) -> str:
    says_more = any(character.isalpha() for character in title) and title not in text
    return f"{title}\n{text}" if says_more else text


def _digest(title: str, text: str) -> bytes:
    return hashlib.blake2b(_embedded_form(title, text).encode(), digest_size=16).digest()


def _known_vector(database: sqlite3.Connection, digest: bytes) -> bytes | None:
    row = database.execute(
        "SELECT vector FROM passages JOIN vectors ON passage = id WHERE digest = ? AND vector IS NOT NULL",
        (digest,),
    ).fetchone()
    return row[0] if row else None
