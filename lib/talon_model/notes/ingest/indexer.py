"""Keeping the index in step with the files, in the background."""

import os
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from talon_model.base.errors import Cancelled, UserError
from talon_model.base.extras import MissingExtra, has_extra, require_extra
from talon_model.base.job import Job, Progress
from talon_model.models.child import Child
from talon_model.notes.background import Chore, Countdown, wait_for
from talon_model.notes.index.search_index import NotesIndex
from talon_model.notes.ingest.reading import converter, read_note
from talon_model.notes.ingest.scanning import Exclusions, Folders, Scan, format_of, is_unicode

if TYPE_CHECKING:
    from talon_model.notes.ingest.watching import Watcher

# Raise it when a file would be read differently, and every note is read again.
_READER_VERSION = 3
_SETTLE_SECONDS = 0.3  # an editor's save is a burst of events
_CLOSE_SECONDS = 5


class Indexer:
    """Keywords and embeddings have a thread each, so a change never waits behind the slow half."""

    def __init__(self, index: NotesIndex, folders: Folders) -> None:
        self.private_tags: frozenset[str] = frozenset()
        self.skipped: dict[str, str] = {}  # what the last scan could not use
        self.others: list[Path] = []  # the files of other kinds that it passed
        self.readers_problem = ""  # why the readers of documents could not be installed
        self.watcher: Watcher | None = None
        self._keywords = Chore(self._read_changes)
        self._embeddings = Chore(self._embed)
        self._index = index
        self._folders = folders
        self._scanned: list[Path] | None = None  # the folders of the last whole pass
        self._linked: list[Path] = []
        self._lacks_readers = False
        self._audience: list[Job] = []
        self._job = Job(self._report)
        self._changes: SimpleQueue[Path | None] = SimpleQueue()  # None asks for a scan
        self._settling = Countdown(_SETTLE_SECONDS, self._keywords.request)

    @property
    def reading(self) -> bool:
        return bool(self._keywords.unfinished)

    def rescan(self) -> Future[None]:
        self._changes.put(None)
        return self._keywords.request()

    def finish(self, job: Job) -> None:
        """Waits until all is read and embedded. Cancelling ends the wait, and the work goes on."""
        self._audience.append(job)
        self.readers_problem = ""
        self._index.embedder.forget_failure()
        try:
            wait_for(self.rescan(), job)
            wait_for(self._embeddings.request(), job)
        finally:
            self._audience.remove(job)

    def catch_up(self, seconds: float) -> None:
        """Waits briefly for the changes that are known, and looks for any that no watch could report."""
        folders = self._existing_folders()
        watched = self.watcher and self.watcher.covers(folders + self._linked)
        if folders != self._scanned or (folders and (not watched or self._index.notes.is_empty())):
            self.rescan()
        elif not self._changes.empty():
            self._keywords.request()
        for run in wait(self._keywords.unfinished, seconds).done:
            run.result()
        self._embed_if_due()

    def read(self, path: Path, worker: Child | None = None) -> None:
        # The stamp is taken first, so an edit made during the reading shows as a change.
        private_tags = self.private_tags
        if stamp := _stamp(path, private_tags):
            self._index.notes.put(str(path), stamp, read_note(path, private_tags, worker))
        else:
            self._index.notes.remove([str(path)])

    def correct(self, paths: set[str]) -> set[str]:
        """Brings these notes up to date at once, and returns those that were not."""
        folders, exclusions = set(self._folders.all()), Exclusions()
        unwanted = {
            path for path in paths if exclusions.exclude(Path(path)) or folders.isdisjoint(Path(path).parents)
        }
        self._index.notes.remove(unwanted)
        changed = {
            path
            for path in paths - unwanted
            if _stamp(Path(path), self.private_tags) != self._index.notes.origin(path)
        }
        for path in changed:
            self.read(Path(path))
        return unwanted | changed

    def close(self) -> None:
        self._job.cancel()
        self._settling.cancel()
        wait(self._keywords.unfinished + self._embeddings.unfinished, _CLOSE_SECONDS)
        if self.watcher:
            self.watcher.close()

    def _read_changes(self) -> None:
        changes = {self._changes.get() for _ in range(self._changes.qsize())}
        # Typing in a note saves it every few seconds, which must not cost a scan of the whole vault.
        edited = {str(path) for path in changes if path and self._is_indexed_file(path)}
        try:
            self._job.check()
            if len(edited) == len(changes):
                self.correct(edited)
            else:
                self._scan()
        except Cancelled:
            return  # by `close`; the next start carries on
        except UserError:
            self._scanned = None  # so that the next search tries again, and shows the error
            raise
        self._index.notes.scrub()
        self._embed_if_due()

    def _is_indexed_file(self, path: Path) -> bool:
        is_plain = os.path.isfile(path) and not os.path.islink(path) and is_unicode(path)
        return is_plain and self._index.notes.origin(str(path)) is not None

    def _scan(self) -> None:
        folders = self._existing_folders()
        self._watch(folders + self._linked)  # before the scan, so that no change falls between the two
        scan = Scan(folders)
        self._linked = scan.linked
        self._watch(folders + self._linked)
        has_readers = has_extra("documents")
        notes = [path for path in scan.notes if has_readers or not _needs_extra(path)]
        notes.sort(key=_needs_extra)  # text comes first, since it is read in a moment
        waiting = dict.fromkeys(map(str, set(scan.notes) - set(notes)), "its reader is not installed yet")
        self.skipped, self.others = scan.skipped | waiting, scan.others
        # What `model remember` writes is read at once, and needs neither a reader nor a watch.
        self._lacks_readers = not has_readers and any(path.parent != self._folders.own for path in scan.notes)
        known = {path: entry.origin for path, entry in self._index.notes.entries().items()}
        changed = [path for path in notes if _stamp(path, self.private_tags) != known.get(str(path))]
        with closing(converter()) as worker:
            for done, path in enumerate(changed):
                self._job.check()
                self._report(Progress("Reading notes", done, len(changed), "files"))
                self.read(path, worker)
        # Removing comes last, so that a moved note finds its old vectors.
        self._index.notes.remove(known.keys() - set(map(str, notes)))
        self._scanned = folders

    def _embed_if_due(self) -> None:
        if (self._lacks_readers and not self.readers_problem) or self._index.awaits_embedding():
            self._embeddings.request()

    def _embed(self) -> None:
        with suppress(Cancelled):
            if self._lacks_readers and not self.readers_problem:
                self._fetch_readers()
            self._index.embed_notes(self._job)

    def _fetch_readers(self) -> None:
        try:
            require_extra("documents", self._job)
        except MissingExtra as error:
            self.readers_problem = str(error)
        else:
            wait_for(self.rescan(), self._job)

    def _watch(self, paths: list[Path]) -> None:
        if paths and not self.watcher and has_extra("documents"):
            from talon_model.notes.ingest.watching import Watcher

            self.watcher = Watcher(self._notice_change)
        if self.watcher:
            self.watcher.watch(paths)

    def _notice_change(self, path: Path) -> None:
        self._changes.put(path)
        # Not restarted by each event, or a file that is written all the time would hold up the rest.
        if not self._settling.running:
            self._settling.restart()

    def _existing_folders(self) -> list[Path]:
        return [folder for folder in self._folders.all() if os.path.isdir(folder)]

    def _report(self, progress: Progress) -> None:
        for job in self._audience.copy():
            job.report(progress)


def _needs_extra(path: Path) -> bool:
    kind = format_of(path.name)
    return kind is not None and kind.needs_extra


def _stamp(path: Path, private_tags: frozenset[str]) -> str:
    """Changes whenever reading the file could give something else. Empty when the file is gone."""
    try:
        status = path.stat()
    except OSError:
        return ""
    # Sync tools put the modification time back, but cannot do that to the time of change.
    return (
        f"{_READER_VERSION} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {sorted(private_tags)}"
    )
