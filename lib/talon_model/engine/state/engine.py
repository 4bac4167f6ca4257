"""All the owners together: their start, what they keep over a restart, and their end."""

import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from talon_model.base.errors import UserError
from talon_model.base.job import Job
from talon_model.base.locations import state_folder
from talon_model.engine.state.pages import InView, Pages
from talon_model.engine.state.runs import Runs, SavedRun
from talon_model.engine.state.screen import Screen
from talon_model.engine.state.undo import Edits, UndoLog
from talon_model.notes import withdrawal
from talon_model.notes.library import NotesLibrary
from talon_model.pipeline.review import Review
from talon_model.pipeline.state import GPTState, Memory
from talon_model.providers.choice import Caller
from talon_model.providers.entailment import Entailer
from talon_model.providers.models import Models
from talon_model.settings.loading import load_settings
from talon_model.settings.user_files import UserFiles
from talon_model.store.history import History
from talon_model.store.saved_value import SavedValue

log = logging.getLogger("talon_model")


@dataclass
class LentKeys:
    """HTTP clients bring no environment, so they borrow the latest host's."""

    variables: dict[str, str] = field(default_factory=dict)
    named: dict[str, str] = field(default_factory=dict)

    def caller(self) -> Caller:
        return Caller(self.variables, {}, lambda name: self.named.get(name) or os.getenv(name, ""))


class Reviews:
    """The latest review of a long text. It is frozen, so a reader needs no lock."""

    def __init__(self) -> None:
        self.review = Review()
        self.writer: Job | None = None  # while findings are still arriving
        self._lock = threading.Lock()

    def begin(self, review: Review, writer: Job | None = None) -> None:
        with self._lock:
            self.review, self.writer = review, writer

    def update(self, change: Callable[[Review], Review]) -> Review:
        with self._lock:
            self.review = change(self.review) if self.review.run else self.review
            return self.review

    def saved(self) -> Review:
        review = self.review
        return Review() if review.holds_secret else review

    def end(self) -> Review:
        self.writer = None
        return self.review


class Engine:
    def __init__(self, url: str) -> None:
        folder = Path(state_folder())
        self.state = GPTState()
        self.runs, self.undo = Runs(History(folder / "history.db"), self.state), UndoLog(self.save)
        self.screen, self.pages = Screen(), Pages(url)
        self.reviews, self.entailer = Reviews(), Entailer(load_settings().config.unload_after_seconds)
        self.models, self.notes, self.keys = Models(), NotesLibrary(), LentKeys()
        self.files = UserFiles()
        # Stores clarifications one at a time, so that a search or an erasure sees every one before it.
        self.archivist = ThreadPoolExecutor(1, "archivist")
        self._holds_private = False
        self._saved: list[tuple[SavedValue[Any], Callable[[], Any], Callable[[Any], object]]] = [
            (SavedValue(folder / "last-run.json", SavedRun), self.runs.saved, self.runs.restore),
            (SavedValue(folder / "undo.json", Edits), self.undo.saved, self.undo.restore),
            (SavedValue(folder / "memory.json", Memory), lambda: self.state.memory, self._remember),
            (SavedValue(folder / "review.json", Review), self.reviews.saved, self.reviews.begin),
            (SavedValue(folder / "in-view.json", InView), lambda: self.pages.in_view, self.pages.restore),
        ]
        for file, _, restore in self._saved if load_settings().config.history else ():
            try:
                restore(file.load())
            except (UserError, OSError) as error:
                self.screen.post(f"Not all could be brought back from before the restart. {error}")

    def save(self) -> None:
        """What was done with the history off stays off the disk, and so does all that may build on it."""
        try:
            self._holds_private = self._holds_private or not load_settings().config.history
            for file, current, _ in self._saved:
                if self._holds_private:
                    file.erase()
                else:
                    file.save(current)
        except (UserError, OSError) as error:
            self.screen.post(f"The context, the thread and undo will not outlast a restart. {error}")

    def withdraw_private_answers(self) -> None:
        drawn = self.state.memory.drawn
        if drawn and (private := self.notes.withdrawn({mark for marks in drawn.values() for mark in marks})):
            answers = {answer for answer, marks in drawn.items() if private.intersection(marks)}
            self.state.update(lambda memory: withdrawal.without(memory, answers))
            self.runs.withdraw(answers)
            self.screen.post("A note is now private or gone, so answers drawn from it have left the thread.")

    def clear(self) -> None:
        """Drops the last run and every stored text."""
        with self.runs.forgetting():
            self.state.clear_all()
            self.reviews.begin(Review())
            self.screen.clear()

    def forget(self) -> None:
        """Leaves no trace of any run, in memory or on disk."""
        with self.runs.forgetting():
            thread_on = self.state.memory.thread_on
            self.state.reset_all()
            self._remember(Memory(thread_on=thread_on))
            self.undo.restore(Edits())
            self.reviews.begin(Review())
            self.screen.clear()
            self.pages.forget()
            self.models.forget()
            self.runs.history.forget()
            for file, _, _ in self._saved:
                file.erase()
            self._holds_private = False
        self.archivist.submit(self.notes.index.forget_records).result()

    def interrupt(self) -> None:
        self.runs.cancel()
        self.screen.clear()

    def close(self) -> None:
        self.save()
        self.archivist.shutdown()
        self.models.close()
        self.entailer.close()
        self.notes.close()
        self.runs.history.close()

    def _remember(self, memory: Memory) -> None:
        self.state.update(lambda _: memory)


def only_logged(what: str, work: Callable[[], object]) -> None:
    """For background work, whose failure must not disturb the user."""
    try:
        work()
    except UserError as error:
        log.warning("%s failed: %s", what, error)
    except Exception:
        log.exception("%s failed", what)
