"""The edits that can be taken back, and those that can be made again."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from talon_model.pipeline.document import Edit

_STEPS = 20
_LONGEST_SAVED = 200_000  # characters; the log is written whole after each edit


@dataclass(frozen=True)
class Edits:
    done: tuple[Edit, ...] = ()
    undone: tuple[tuple[Edit, frozenset[int]], ...] = ()  # each with the changes that were rejected before


class UndoLog:
    """`edits` is frozen, so a reader needs no lock."""

    def __init__(self, save: Callable[[], None] = lambda: None) -> None:
        self.edits = Edits()
        self.save = save  # puts `saved()` on the disk, if the history is on
        # Held from a change of a live document to its entry here, so that the two keep one order.
        self.turn = threading.RLock()
        # The window and text that were selected to be read, and which the next dictated word would replace.
        self.left_selected: tuple[object, str] | None = None
        self._lock = threading.Lock()
        self._unsaved_runs: set[float | None] = set()

    @property
    def last(self) -> Edit | None:
        return next(reversed(self.edits.done), None)

    def add(self, edit: Edit, may_save: bool = True) -> None:
        with self._lock:
            self.edits = Edits((*self.edits.done, edit)[-_STEPS:])
            self._unsaved_runs |= set() if may_save else {edit.run}

    def move(self, edit: Edit, done: Edit | None = None, undone: Edit | None = None) -> None:
        """Takes an edit out, and files what became of it. One that was forgotten meanwhile stays so."""
        with self._lock:
            old = self.edits
            rest = Edits(
                tuple(each for each in old.done if each is not edit),
                tuple(each for each in old.undone if each[0] is not edit),
            )
            if len(rest.done) + len(rest.undone) < len(old.done) + len(old.undone):
                rest = replace(rest, done=(*rest.done, done)) if done else rest
                self.edits = replace(rest, undone=(*rest.undone, (undone, edit.rejected))) if undone else rest

    def restore(self, edits: Edits) -> None:
        with self._lock:
            self.edits = edits

    def saved(self) -> Edits:
        def is_saved(edit: Edit) -> bool:
            return (
                edit.run not in self._unsaved_runs and len(edit.original + edit.excerpt.text) < _LONGEST_SAVED
            )

        edits = self.edits
        return Edits(
            (*filter(is_saved, edits.done),), tuple(each for each in edits.undone if is_saved(each[0]))
        )
