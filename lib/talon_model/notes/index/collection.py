"""One database of documents, with their passages' keywords and vectors."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from talon_model.language.dates import Span, day_labels
from talon_model.notes.index.searcher import relevant_passages, stored_passages
from talon_model.notes.index.words import indexed_form
from talon_model.notes.passage import NoteContent, Passage
from talon_model.store.database import Database, erase_journal

if TYPE_CHECKING:
    from talon_model.notes.index.vectors import Vectors

_OLD_VECTOR = "SELECT vector FROM passages JOIN vectors ON passage = id WHERE vector NOT NULL AND digest = ?"
_NEW_DOCUMENT = "INSERT INTO documents (path, title, problem, origin, changed, withheld) VALUES (?,?,?,?,?,?)"
_NEW_PASSAGE = "INSERT INTO passages (document, digest, text, page, heading, day) VALUES (?,?,?,?,?,?)"


class IndexEntry(NamedTuple):
    origin: str
    problem: str
    passages: int
    withheld: bool


class Collection(Database):
    def __init__(self, path: Path) -> None:
        remedy = "Check the free space on its disk. If it is damaged, move it away."
        super().__init__(path, Path(__file__).with_suffix(".sql"), remedy)
        self._vectors: Vectors | None = None
        self._holds_traces = False  # of text that has become private

    def put(self, path: str, origin: str, note: NoteContent) -> None:
        """Replaces what was under `path`. A passage that the collection has already keeps its vector."""
        forms = [_embedded_form(note.title, passage.text).encode() for passage in note.passages]
        digests = [hashlib.blake2b(form, digest_size=16).digest() for form in forms]
        with self._transaction() as database:
            vectors = [database.execute(_OLD_VECTOR, (digest,)).fetchone() or [None] for digest in digests]
            replaced = database.execute("DELETE FROM documents WHERE path = ?", (path,)).rowcount
            self._holds_traces |= bool(replaced) and note.withheld
            fields = (path, note.title, note.problem, origin, note.changed, note.withheld)
            document = database.execute(_NEW_DOCUMENT, fields).lastrowid
            for passage, digest, (vector,) in zip(note.passages, digests, vectors, strict=True):
                day, labels = (str(passage.day), day_labels(passage.day)) if passage.day else (None, "")
                row = (document, digest, passage.text, passage.page, passage.heading, day)
                number = database.execute(_NEW_PASSAGE, row).lastrowid
                words = indexed_form(f"{note.title} {note.labels} {labels} {passage.text}")
                database.execute("INSERT INTO keywords (rowid, words) VALUES (?, ?)", (number, words))
                database.execute("INSERT INTO vectors VALUES (?, ?)", (number, vector))

    def remove(self, paths: Iterable[str]) -> None:
        if rows := [(path,) for path in paths]:
            with self._transaction() as database:
                database.executemany("DELETE FROM documents WHERE path = ?", rows)
                self._holds_traces = True

    def erase(self) -> None:
        """Removes everything, and leaves no trace of it in the files."""
        if self.path.exists():
            with self._transaction() as database:
                # FTS5 only marks a row as deleted, and keeps its words.
                database.executescript(
                    "DELETE FROM documents; INSERT INTO keywords (keywords) VALUES ('rebuild')"
                )
                erase_journal(database)

    def scrub(self) -> None:
        """Clears the files of what has become private, which the keywords and the journal would keep."""
        if self._holds_traces:
            self._holds_traces = False
            self._rows("INSERT INTO keywords (keywords) VALUES ('optimize')")
            self._rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def entries(self, only: str | None = None) -> dict[str, IndexEntry]:
        """By path, oldest first."""
        restriction, values = ("", []) if only is None else ("WHERE path = ?", [only])
        rows = self._rows(
            "SELECT path, origin, problem, (SELECT count(*) FROM passages WHERE document = documents.id), "
            f"withheld FROM documents {restriction} ORDER BY id",
            *values,
        )
        return {path: IndexEntry(*entry) for path, *entry in rows}

    def open_paths(self) -> list[str]:
        """Of the documents that have passages."""
        sql = "SELECT path FROM documents WHERE id IN (SELECT document FROM passages)"
        return [path for (path,) in self._rows(sql)]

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
        self._rows("UPDATE vectors SET vector = ? WHERE passage = ?", vector, passage)

    def search(
        self, query: str, limit: int, vector: bytes | None = None, among: Sequence[int] | None = None
    ) -> list[Passage]:
        with self._transaction() as database:
            database.execute("BEGIN")  # one view throughout, whatever another process writes
            meaning = None
            if vector:
                from talon_model.notes.index.vectors import Vectors  # brings numpy

                self._vectors = self._vectors or Vectors()
                self._vectors.refresh(database)
                meaning = vector, self._vectors
            return list(islice(relevant_passages(database, query, meaning, among), limit))

    def written_in(self, span: Span) -> list[int]:
        """The passages from those days: the opening of each note first, and then the latest day first."""
        rows = self._rows(
            "SELECT passages.id FROM passages JOIN documents ON documents.id = document "
            "WHERE coalesce(day, changed) BETWEEN ? AND ? ORDER BY day IS NULL, "
            "row_number() OVER (PARTITION BY document, day ORDER BY passages.id), "
            "coalesce(day, changed) DESC",
            *map(str, span),
        )
        return [passage for (passage,) in rows]

    def passages(self, ids: list[int]) -> list[Passage]:
        with self._transaction() as database:
            found = stored_passages(database, ids)
        return [found[each] for each in ids if each in found]

    def close(self) -> None:
        with self._lock:
            super().close()
            self._vectors = None


def _embedded_form(title: str, text: str) -> str:
    says_more = any(character.isalpha() for character in title) and title not in text
    return f"{title}\n{text}" if says_more else text
