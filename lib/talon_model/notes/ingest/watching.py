"""Hearing from the operating system that notes have changed."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from talon_model.notes.ingest.scanning import GRAPH_SETTINGS, VAULT_SETTINGS, format_of, is_hidden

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
        self._on_change = on_change
        self._watches: dict[Path, _FolderWatch] = {}
        self._observer = Observer()
        self._observer.start()

    def covers(self, paths: Iterable[Path]) -> bool:
        return all((watch := self._watches.get(path)) and watch.is_current() for path in paths)

    def watch(self, paths: list[Path]) -> None:
        """Watches these and no others."""
        for path in list(self._watches):
            if path not in paths or not self.covers([path]):
                self._observer.unschedule(self._watches.pop(path).scheduled)
        for path in set(paths) - self._watches.keys():
            with suppress(OSError):  # what cannot be watched is scanned before each search
                self._watches[path] = _FolderWatch(path, self._observer, self._on_change)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()


class _FolderWatch(events.FileSystemEventHandler):
    def __init__(self, root: Path, observer: BaseObserver, on_change: Callable[[Path], None]) -> None:
        self._root, self._on_change = root, on_change
        self._identity: os.stat_result | None = root.stat()
        self.scheduled = observer.schedule(self, root, recursive=True, event_filter=_CHANGES)

    def is_current(self) -> bool:
        """A watch stays with the folder that it began on, and not with its name."""
        with suppress(OSError):
            return self._identity is not None and os.path.samestat(self._identity, self._root.stat())
        return False

    def dispatch(self, event: events.FileSystemEvent) -> None:
        for path in (Path(os.fsdecode(path)) for path in (event.src_path, event.dest_path) if path):
            if path == self._root and event.event_type == events.EVENT_TYPE_DELETED:
                self._identity = None
            is_setting = path.parts[-2:] in (VAULT_SETTINGS.parts, GRAPH_SETTINGS.parts)
            is_in_sight = not any(map(is_hidden, path.parts[len(self._root.parts) :]))
            # Windows does not say whether what was deleted was a folder, and a link may lead to one.
            may_hold_notes = event.is_directory or format_of(path.name) or not path.suffix
            if is_setting or path.name == ".obsidian" or (is_in_sight and may_hold_notes):
                self._on_change(path)
