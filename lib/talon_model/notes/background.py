"""Background work that is asked for often, and need only be done once after the last request."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from talon_model.base.job import Job

log = logging.getLogger(__name__)


class Chore:
    """Requests made during a run of `work` share the one run that follows it."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._lock = threading.Lock()
        self._worker = ThreadPoolExecutor(1, work.__qualname__)
        self._latest: Future[None] | None = None

    @property
    def unfinished(self) -> list[Future[None]]:
        """The last run that was asked for, if it has not ended."""
        return [self._latest] if self._latest and not self._latest.done() else []

    def request(self) -> Future[None]:
        with self._lock:
            if self._latest is None or self._latest.running() or self._latest.done():
                self._latest = self._worker.submit(self._run)
            return self._latest

    def _run(self) -> None:
        try:
            self._work()
        except Exception:
            log.exception("%s failed", self._work.__qualname__)  # since nobody may be waiting for it
            raise


def wait_for(run: Future[None], job: Job) -> None:
    """Raises what the run raised, or `Cancelled` as soon as the job is cancelled."""
    ended = threading.Event()
    run.add_done_callback(lambda _: ended.set())
    with job.interrupted_by(ended.set):
        ended.wait()
    job.check()
    run.result()
