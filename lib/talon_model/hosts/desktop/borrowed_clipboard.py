"""Borrowing the user's clipboard, and giving it back."""

import threading
import time
from collections.abc import Callable
from typing import Any

from talon_model.hosts.os.clipboard import Clipboard, ReadWatch
from talon_model.hosts.os.desktop import Desktop
from talon_model.hosts.shared.text import same_text

_MARKER = "(talon-model is reading the selection)"
_USUAL_COPY_SECONDS = 0.05


class Loan:
    """Lasts over several commands when a paste may still be read, and is then repaid by a later one."""

    def __init__(self, clipboard: Clipboard[Any]) -> None:
        self._clipboard = clipboard
        self._saved: Any = None
        self._ours: str | None = None  # what we last caused to be there; None when nothing is owed
        self._is_awaited = False

    def put(self, text: str, html: str = "") -> ReadWatch | None:
        if not self._holds_ours():
            self._saved = self._clipboard.save()
        watch = self._clipboard.write_briefly(text, html)
        self._ours = text
        self._is_awaited = False
        return watch

    def copied_by(self, press_copy: Callable[[], None], patience: Callable[[], float]) -> str:
        """Empty when nothing was copied, so the old contents can never pass for the selection."""
        self.put(_MARKER)
        press_copy()
        is_copied = self._changes_within(_USUAL_COPY_SECONDS) or self._changes_within(patience())
        return self._adopt() if is_copied else ""

    def replaced_by(self, press_copy: Callable[[], None], seconds: float) -> str:
        """Like `copied_by`, but what is there stays until the application itself replaces it."""
        press_copy()
        return self._adopt() if self._changes_within(seconds) else ""

    def leave(self) -> None:
        """What was put there stays, for an application that may yet read it."""
        self._is_awaited = True

    def repay(self) -> None:
        """Never over something that the user has copied meanwhile."""
        if self._is_awaited:
            return
        if self._holds_ours():
            self._clipboard.restore(self._saved)
        self._ours = self._saved = None

    def repay_after(self, text: str) -> None:
        """Ends the wait of `leave`, now that `text` has been read."""
        if self._ours == text:
            self._is_awaited = False
            self.repay()

    def give_away(self, text: str) -> None:
        """The user wants `text` on the clipboard, so nothing is owed any more."""
        self._clipboard.write(text)
        self._ours, self._saved, self._is_awaited = None, None, False

    def _adopt(self) -> str:
        self._ours, self._is_awaited = self._clipboard.text(), False
        return self._ours

    def _holds_ours(self) -> bool:
        return self._ours is not None and same_text(self._clipboard.text(), self._ours)

    def _changes_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while True:
            time.sleep(self._clipboard.poll_seconds)
            if not self._holds_ours():
                return True
            if time.monotonic() > deadline:
                return False


class Desk:
    """There is one keyboard and one clipboard, so commands take turns at them."""

    def __init__(self, desktop: Desktop) -> None:
        self.desktop = desktop
        self.accessibility = desktop.accessibility()
        self.turn = threading.RLock()
        self.clipboard = Loan(desktop.clipboard)
        self.primary = Loan(desktop.primary) if desktop.primary else None
        self.loans = [loan for loan in (self.clipboard, self.primary) if loan]
