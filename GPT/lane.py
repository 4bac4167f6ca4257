"""Work on Talon's thread: being woken for it from any thread, and jobs that take turns at the keyboard."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from talon import cron

from .shared.steps import Pause, Steps

POLL_SECONDS = 0.02


class Wakeup:
    """No document says that `cron.after` may be called from our threads. We poll until it has worked."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._lock = threading.Lock()
        self._is_due = False
        self.is_proven = False
        self._is_refused = False
        self._poller: Any = None

    def from_worker(self) -> None:
        with self._lock:
            if self._is_due or self._is_refused:
                return
            self._is_due = True
        try:
            cron.after("0ms", self._arrive)
        except Exception as error:  # noqa: BLE001 (Talon's error for this is not documented either)
            print(f"talon-model: polling, since Talon takes no job from a thread: {error!r}")
            self._is_refused, self.is_proven = True, False

    def after(self, seconds: float) -> None:
        cron.after(f"{round(seconds * 1000)}ms", self._work)

    def expect_workers(self, is_expected: bool) -> None:
        with self._lock:
            if is_expected and not self.is_proven:
                self._poller = self._poller or cron.interval(f"{round(POLL_SECONDS * 1000)}ms", self._work)
            elif self._poller:
                cron.cancel(self._poller)
                self._poller = None

    def _arrive(self) -> None:
        with self._lock:
            self._is_due, self.is_proven = False, True
        self._work()


class Lane:
    """Jobs that use the keyboard or the clipboard run one at a time, so two commands never cross."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._jobs: deque[Steps[None]] = deque()
        self._pause = Pause(0)
        self._due = 0.0
        self._rung = threading.Event()

    def add(self, job: Steps[None]) -> None:
        self._jobs.append(job)

    @property
    def can_advance(self) -> bool:
        # The clock is for `gpt_apply_prompt`, during which cron may not run.
        is_over = self._rung.is_set() or time.monotonic() >= self._due
        return bool(self._jobs) and (is_over or (self._pause.gives_way and len(self._jobs) > 1))

    def advance(self) -> None:
        while self.can_advance:
            self._due = 0.0
            if pause := next(self._jobs[0], None):
                self._begin(pause)
                return
            self._jobs.popleft()

    def take_over(self, earlier: "Lane") -> None:
        self._jobs, earlier._jobs = earlier._jobs, deque()
        if self._jobs and earlier._due:
            self._begin(earlier._pause)

    def _begin(self, pause: Pause) -> None:
        self._pause, self._due = pause, time.monotonic() + pause.seconds
        self._rung = rung = threading.Event()

        def ring() -> None:
            rung.set()
            self._wake()

        cron.after(f"{round(pause.seconds * 1000)}ms", ring)
