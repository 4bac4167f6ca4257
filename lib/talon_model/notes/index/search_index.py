"""The search index over notes and records.

Notes can be read again from their files. Records exist nowhere else, so they have a file of their own,
which no rebuilding of the notes touches.
"""

import json
import uuid
from collections.abc import Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, Literal

from talon_model.base.extras import has_extra
from talon_model.base.job import Job, Progress
from talon_model.base.locations import state_folder
from talon_model.notes.background import Chore, Countdown
from talon_model.notes.index.collection import Collection
from talon_model.notes.index.embedder import Embedder
from talon_model.notes.index.searcher import Query, subject_of
from talon_model.notes.index.words import search_terms
from talon_model.notes.passage import NoteContent, Passage, split_passages

Scope = Literal["notes", "records"]

IDLE_SECONDS = 60.0
_DOWNLOAD_WAIT_SECONDS = 8
_FEW = 32  # passages that take well under a second to embed


class NotesIndex:
    """Thread-safe, and several processes may have it open. It opens and loads nothing until it must."""

    def __init__(self, folder: Path) -> None:
        self.notes = Collection(folder / "notes.db")
        self.embedder = Embedder()
        self.idle = Countdown(IDLE_SECONDS, self.close)
        self.records = Collection(folder / "records.db")
        self._preparing = Chore(self._prepare)

    @classmethod
    def open(cls) -> "NotesIndex":
        return cls(Path(state_folder()))

    def search(
        self, query: str, limit: int = 10, scope: Scope = "notes", among: Sequence[int] | None = None
    ) -> list[Passage]:
        """The relevant passages, best first."""
        collection = self.notes if scope == "notes" else self.records
        subject = subject_of(query)
        if collection.is_empty() or limit < 1 or not search_terms(subject):
            return []
        if scope == "records":
            self._embed_records()
        elif self.notes.count_unembedded() <= _FEW:
            self._embed_some(self.notes)
        prepared = Query.of(subject, self.embedder.embed(subject), among)
        self.idle.restart()
        return collection.search(prepared, limit)

    def add_record(self, text: str, fields: dict[str, Any], tags: Sequence[str]) -> None:
        """Returns at once: the next search of the records embeds it."""
        text = text.encode(errors="replace").decode()
        record = json.dumps({"text": text, "tags": list(tags), **fields})
        self.records.put(f"record:{uuid.uuid4()}", record, NoteContent(passages=split_passages(text)))

    def forget_records(self) -> None:
        self.records.erase()

    def embed(self, texts: Sequence[str]) -> list[tuple[float, ...]] | None:
        if (embeddings := self.embedder.embed_all(texts)) is None:
            return None
        self.idle.restart()
        return [embedding.numbers for embedding in embeddings]

    def prepare_embedding(self) -> Future[None]:
        return self._preparing.request()

    def awaits_embedding(self) -> bool:
        if self.embedder.failed_lately or self.notes.is_empty():
            return False
        return not self.embedder.downloaded or self.notes.count_unembedded() > 0

    def embed_notes(self, job: Job) -> None:
        """Ends early, with the reason in `embedder.problem`, if the model cannot be had."""
        if self.awaits_embedding():
            self.embedder.download(job)
        done = 0
        while left := self.notes.count_unembedded():
            job.check()
            job.report(Progress("Embedding notes", done, done + left, "passages"))
            if not (embedded := self._embed_some(self.notes)):
                return
            done += embedded

    def close(self) -> None:
        """Ends the embedding model's process and gives back the memory. The index can still be used."""
        self.idle.cancel()
        self.embedder.unload()
        self.notes.close()
        self.records.close()

    def _prepare(self) -> None:
        self.embedder.download(Job())
        self.embed([""])

    def _embed_records(self) -> None:
        # Records alone are no reason to install anything: their keywords find them.
        if has_extra("embeddings") and not (self.embedder.downloaded or self._preparing.unfinished):
            wait([self._preparing.request()], _DOWNLOAD_WAIT_SECONDS)
        while self._embed_some(self.records):
            pass

    def _embed_some(self, collection: Collection) -> int:
        done = 0
        for passage, text in collection.unembedded(_FEW).items():
            if not (embedding := self.embedder.embed(text)):
                break
            self.idle.restart()
            collection.set_vector(passage, embedding.vector)
            done += 1
        return done
