"""Hearing from the operating system that notes have changed."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from talon_model.notes.ingest.scanning import GRAPH_SETTINGS, VAULT_SETTINGS, is_hidden, is_note

# Opening and reading are left out, or indexing would set itself off.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


class Watcher:
    def __init__(self, on_change: Callable[[Path], None]) -> None:
        self.refused: dict[Path, str] = {}  # what cannot be watched, and why
        self._on_change = on_change
        self._watches: dict[Path, tuple[ObservedWatch, _FolderEvents]] = {}
        self._observer = Observer()
        self._observer.start()

    def covers(self, paths: Iterable[Path]) -> bool:
        watches = self._watches.copy()
        return all(path in watches and watches[path][1].is_current() for path in paths)

    def watch(self, paths: list[Path]) -> None:
        """Watches these and no others."""
        for path, (watch, handler) in list(self._watches.items()):
            if path not in paths or not handler.is_current():
                del self._watches[path]
                self._observer.unschedule(watch)
        refused = {}
        for path in paths:
            if path not in self._watches:
                try:
                    handler = _FolderEvents(path, self._on_change)
                    watch = self._observer.schedule(handler, path, recursive=True, event_filter=_CHANGES)
                    self._watches[path] = watch, handler
                except OSError as error:
                    refused[path] = error.strerror or str(error)
        self.refused = refused

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()


class _FolderEvents(events.FileSystemEventHandler):
    def __init__(self, root: Path, on_change: Callable[[Path], None]) -> None:
        self._root = root
        self._on_change = on_change
        self._identity: os.stat_result | None = root.stat()

    def is_current(self) -> bool:
        """A watch stays with the folder that it began on, and not with its name."""
        try:
            return self._identity is not None and os.path.samestat(self._identity, self._root.stat())
        except OSError:
            return False

    def dispatch(self, event: events.FileSystemEvent) -> None:
        paths = [Path(os.fsdecode(path)) for path in (event.src_path, event.dest_path) if path]
        if event.event_type == events.EVENT_TYPE_DELETED and self._root in paths:
            self._identity = None
        for path in paths:
            if self._matters(path, event.is_directory):
                self._on_change(path)

    def _matters(self, path: Path, is_folder: bool) -> bool:
        if path.parts[-2:] in (VAULT_SETTINGS.parts, GRAPH_SETTINGS.parts) or path.name == ".obsidian":
            return True
        if any(map(is_hidden, path.parts[len(self._root.parts) :])):
            return False
        # Windows does not say whether what was deleted was a folder, and a link may lead to one.
        return is_folder or is_note(path.name) or not path.suffix
