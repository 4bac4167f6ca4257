"""The user's notes, as the engine uses them."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from talon_model.base.errors import UserError
from talon_model.base.health import Finding
from talon_model.base.job import Job
from talon_model.notes.enquiry import Enquiry, find, follow_up
from talon_model.notes.index.search_index import IDLE_SECONDS, NotesIndex
from talon_model.notes.ingest.indexer import Indexer
from talon_model.notes.ingest.scanning import NO_FOLDERS, Folders, Scan, real_path, why_unusable
from talon_model.notes.passage import Passage, fingerprint
from talon_model.notes.report import IndexReport, findings, kinds_of
from talon_model.settings.config import Config
from talon_model.settings.loading import load_settings

_CATCH_UP_SECONDS = 3
_MOST_SEARCHES = 5


class NotesLibrary:
    """One for each engine. It opens and starts nothing until there is a folder to index."""

    def __init__(self) -> None:
        self.index = NotesIndex.open()
        self._folders = Folders()
        self._indexer = Indexer(self.index, self._folders)
        # A scan that did not know the settings would drop the user's folders and read their private notes.
        self._adopt(load_settings().config)
        self._scanned_with: object = None

    def configure(self, config: Config) -> None:
        """Begins indexing and watching, and again whenever the settings for notes have changed."""
        self.index.idle.seconds = min(IDLE_SECONDS, config.unload_after_seconds)
        if (config.notes, config.private_tags) != self._scanned_with:
            self._scanned_with = config.notes, config.private_tags
            self._adopt(config)
            self._indexer.rescan()

    def add_folder(self, folder: Path | None, job: Job) -> IndexReport:
        """Indexes and remembers a folder; with None, refreshes them all."""
        if folder is not None:
            folder = real_path(folder)
            if reason := why_unusable(folder):
                raise UserError(reason)
            if not (scan := Scan([folder])).notes:
                raise UserError(
                    IndexReport(0, 0, 0, scan.skipped, other_kinds=kinds_of(scan.others)).no_notes_in(folder)
                )
            self._folders.add(folder)
        self._indexer.finish(job)
        report = self._report(folder)
        if not report.notes:
            raise UserError(report.no_notes_in(folder) if folder else self.trouble())
        return report

    def remove_folder(self, folder: Path) -> None:
        """One that config.toml lists must have been taken out of there."""
        self._folders.remove(folder)
        self._indexer.rescan()

    def search(self, query: str, limit: int = 10) -> list[Passage]:
        """Each note found is checked against its file, since the watcher may not have heard of a change."""
        self._indexer.catch_up(_CATCH_UP_SECONDS)
        for _ in range(_MOST_SEARCHES):
            found = find(self.index, query, limit, self._folders.own)
            if not (outdated := self._indexer.correct({passage.path for passage in found})):
                break
            self._indexer.rescan()
            self._indexer.catch_up(_CATCH_UP_SECONDS)
        return [passage for passage in found if passage.path not in outdated]

    def enquire(self, question: str, earlier: Enquiry | None = None, limit: int = 5) -> Enquiry:
        """What to answer from. A question that follows on from `earlier` gets its subject and passages."""
        if earlier is None or not (joined := follow_up(question, earlier)):
            return Enquiry(question, question, tuple(self.search(question, limit)))
        found = self.search(joined.searched, limit)
        # They may have been edited, or tagged as private, since the question before.
        kept = [passage for passage in joined.passages if self._still_stands(passage)]
        in_turn = chain.from_iterable(zip_longest(found, kept))
        distinct = {(passage.path, passage.text): passage for passage in filter(None, in_turn)}
        return replace(joined, passages=tuple(distinct.values())[:limit])

    def withdrawn(self, marks: set[tuple[str, int]]) -> set[tuple[str, int]]:
        """Those of these passages, each a path and a fingerprint, that may have become private.

        A note that is gone counts, since it may have been renamed or excluded. One that was edited does not.
        """
        paths, notes = {path for path, _ in marks}, self.index.notes
        self._indexer.correct(paths)
        doubtful = {path for path in paths if not notes.is_wholly_open(path)}
        standing = {(path, fingerprint(text)) for path in doubtful for text in notes.texts_of(path)}
        return {mark for mark in marks - standing if mark[0] in doubtful}

    def open_notes(self) -> list[str]:
        """The paths of the indexed notes that are not private."""
        return [path for path, entry in self.index.notes.entries().items() if entry.passages]

    def unsearched(self) -> str:
        """To follow "it is not in your notes": how many files could not be read, or "" if all were."""
        return self._report(None).unsearched

    def trouble(self) -> str:
        """Why there is nothing to search, or a folder is missing from it; "" when all is well."""
        self._indexer.catch_up(_CATCH_UP_SECONDS)
        if not (folders := self._folders.all()):
            return NO_FOLDERS
        if missing := [reason for folder in folders if (reason := why_unusable(folder))]:
            return "\n".join(missing)
        if not self.index.notes.is_empty():
            return ""
        if self._indexer.reading:
            return "Your notes are still being read. Try again in a moment."
        return "\n".join(self._report(folder).no_notes_in(folder) for folder in folders)

    def remember(self, text: str) -> Path:
        if not text.strip():
            raise UserError("There is nothing to remember. Say it after `model remember`, or select it.")
        path = self._folders.write_note(text)
        self._indexer.read(path)
        self._indexer.rescan()
        return path

    def embed(self, texts: Sequence[str]) -> list[tuple[float, ...]] | None:
        """A vector of unit length for each text, or None until the model is here. Fetches nothing."""
        return self.index.embed(texts)

    def prepare_embedding(self) -> Future[None]:
        """Fetches and starts the model in the background. If that fails, `embed` goes on giving None."""
        return self.index.prepare_embedding()

    def findings(self) -> list[Finding]:
        """Changes nothing, so it may run beside the engine."""
        unwatched = self._indexer.watcher.refused if self._indexer.watcher else {}
        return findings(self.index, self._folders, unwatched)

    def close(self) -> None:
        self._indexer.close()
        self.index.close()

    def _still_stands(self, passage: Passage) -> bool:
        self._indexer.correct({passage.path})
        return passage.text in self.index.notes.texts_of(passage.path)

    def _adopt(self, config: Config) -> None:
        self._folders.configured = config.notes
        self._indexer.private_tags = frozenset(config.private_tags)

    def _report(self, folder: Path | None) -> IndexReport:
        missing = {str(path): "there is no such folder" for path in self._folders.all() if why_unusable(path)}
        report = IndexReport.of(self.index, self._indexer.skipped | missing, self._indexer.others, folder)
        return replace(report, no_readers=self._indexer.readers_problem)
