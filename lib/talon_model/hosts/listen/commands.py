"""Running commands in the order in which they were spoken, without ever holding up the next."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from talon_model.base.job import Job

# These work the keyboard and call no model, so what follows them waits until they have finished.
_KEYSTROKES = {"edit", "type", "dictate", "start_dictating", "undo", "redo", "scratch_that", "take_response"}
_KEYSTROKES |= {"paste_held", "chain_held", "paste_past", "return", "scroll_down", "scroll_up"}
# Any other has this long to itself, in which it reads its sources. After that it is waiting for a model.
_HEAD_START_SECONDS = 2
_SETTLING_SECONDS, _MODE_SECONDS = 1, 20


@dataclass(eq=False)
class SpokenCommand:
    """A command. An early one begins during a pause, and is then either confirmed or withdrawn."""

    name: str
    words: str
    is_early: bool = False
    is_withdrawn: bool = False
    job: Job = field(default_factory=Job)
    spoken_at: float = field(default_factory=time.monotonic)
    settled: threading.Event = field(default_factory=threading.Event)
    began: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    made_way: threading.Event = field(default_factory=threading.Event)

    def confirm(self) -> None:
        self.spoken_at = time.monotonic()
        self.settled.set()

    def withdraw(self) -> None:
        self.is_withdrawn = True
        if self.name not in _KEYSTROKES:  # An edit is left to finish, so that it can be taken back whole.
            self.job.cancel()
        self.settled.set()

    def stands(self) -> bool:
        """Waits for the end of the phrase, and says whether these were its words."""
        self.settled.wait()
        return not self.is_withdrawn


class Commands:
    """One thread hands commands in, and each runs on a thread of its own."""

    def __init__(self) -> None:
        self._spoken: list[SpokenCommand] = []

    @property
    def under_way(self) -> list[str]:
        return [each.words for each in self._unfinished() if each.settled.is_set()]

    def start(self, spoken: SpokenCommand, work: Callable[[], None]) -> None:
        earlier = self._unfinished()
        self._spoken = [*earlier, spoken]
        if not spoken.is_early:
            spoken.confirm()
        if spoken.name == "cancel":
            for other in earlier:
                if not other.began.is_set():
                    other.job.cancel()
        threading.Thread(target=self._run, args=(spoken, earlier, work), daemon=True).start()

    def let_settle(self) -> None:
        """Gives the latest command time to open its panel, or to change how the next words are heard."""
        for latest in self._spoken[-1:]:
            if latest.settled.is_set() and latest.name != "dictate":
                seconds = _MODE_SECONDS if latest.name == "start_dictating" else _SETTLING_SECONDS
                latest.ended.wait(latest.spoken_at + seconds - time.monotonic())

    def abandon(self, seconds: float) -> None:
        """Waits a little, so that a paste under way can give the clipboard back."""
        for each in self._unfinished():
            each.job.cancel()
            each.settled.set()
        for each in self._unfinished():
            each.ended.wait(seconds)

    def _unfinished(self) -> list[SpokenCommand]:
        return [each for each in self._spoken if not each.ended.is_set()]

    @staticmethod
    def _run(spoken: SpokenCommand, earlier: list[SpokenCommand], work: Callable[[], None]) -> None:
        def make_way_soon() -> None:
            spoken.settled.wait()
            spoken.ended.wait(_HEAD_START_SECONDS)
            spoken.made_way.set()

        try:
            for other in earlier if spoken.name != "cancel" else ():
                other.made_way.wait()
            spoken.began.set()
            if spoken.name not in _KEYSTROKES:
                threading.Thread(target=make_way_soon, daemon=True).start()
            if not (spoken.job.cancelled or spoken.is_withdrawn):
                work()
            # The engine has cancelled all that it knew of, but one may have been on its way there.
            for other in earlier if spoken.name == "cancel" else ():
                other.job.cancel()
        finally:
            spoken.ended.set()
            spoken.made_way.set()
