"""The edits that can be taken back, and those that can be made again."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from talon_model.pipeline.document import Edit, Excerpt

_STEPS = 20
_LONGEST_SAVED = 200_000  # characters; the log is written whole after each edit

Undone = tuple[Edit, frozenset[int]]  # with the changes that were rejected before


@dataclass(frozen=True)
class Edits:
    done: tuple[Edit, ...] = ()
    undone: tuple[Undone, ...] = ()


@dataclass(frozen=True)
class Checkpoint:
    """How things stood before the last spoken phrase."""

    edits: Edits
    selection: Excerpt | None
    window: object
    command: str = ""  # its words, if it was taken for a command while the user dictated
    at: float = field(default_factory=time.time)


class UndoLog:
    """`edits` is frozen, so a reader needs no lock."""

    def __init__(self, save: Callable[[], None] = lambda: None) -> None:
        self.edits = Edits()
        self.save = save  # puts `saved()` on the disk, if the history is on
        # Held from a change of a live document to its entry here, so that the two keep one order.
        self.turn = threading.RLock()
        self.checkpoint: Checkpoint | None = None
        self._lock = threading.Lock()
        self._unsaved_runs: set[float | None] = set()

    @property
    def last(self) -> Edit | None:
        return next(reversed(self.edits.done), None)

    @property
    def unfinished(self) -> Edit | None:
        """The last edit, if it is under way or was interrupted."""
        last = self.last
        return last if last and last.aim is not None else None

    def add(self, edit: Edit, may_save: bool = True) -> None:
        with self._lock:
            self.edits = Edits((*self.edits.done, edit)[-_STEPS:])
            if not may_save:
                self._unsaved_runs.add(edit.run)

    def move(self, edit: Edit, done: Edit | None = None, undone: Undone | None = None) -> None:
        """Takes an edit out, and files what became of it. One that was forgotten meanwhile stays so."""
        with self._lock:
            old = self.edits
            still_done = tuple(each for each in old.done if each is not edit)
            still_undone = tuple(each for each in old.undone if each[0] is not edit)
            if len(still_done) + len(still_undone) < len(old.done) + len(old.undone):
                self.edits = Edits(
                    (*still_done, done) if done else still_done,
                    (*still_undone, undone) if undone else still_undone,
                )

    def go_back(self, edits: Edits, unless_forgotten: Edit) -> None:
        """After a change that came to nothing."""
        with self._lock:
            if any(each is unless_forgotten for each in self.edits.done):
                self.edits = edits

    def restore(self, edits: Edits) -> None:
        with self._lock:
            self.edits, self.checkpoint = edits, None

    def saved(self) -> Edits:
        def is_saved(edit: Edit) -> bool:
            is_short = len(edit.original + edit.excerpt.text) < _LONGEST_SAVED
            return edit.run not in self._unsaved_runs and (is_short or edit.aim is not None)

        edits = self.edits
        return Edits(
            (*filter(is_saved, edits.done),), tuple(each for each in edits.undone if is_saved(each[0]))
        )
