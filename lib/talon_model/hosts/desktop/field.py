"""The focused text field of one window, worked by keys and the clipboard."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from talon_model.base.errors import HostError
from talon_model.base.job import Job
from talon_model.hosts.desktop.borrowed_clipboard import Desk
from talon_model.hosts.os.clipboard import ReadWatch
from talon_model.hosts.os.desktop import Window
from talon_model.hosts.os.keys import keys_for
from talon_model.hosts.shared.selection import Move
from talon_model.hosts.shared.steps import Refusal
from talon_model.language.text import caret_steps

# Keys go out in bursts, between which the focus is checked and a cancel is heard.
_BURST = 100
_COPY_SECONDS, _IDLE_COPY_SECONDS = 1.2, 0.2
_SETTLE_SECONDS = 0.3
_ENGINE_WAITS_SECONDS = 9  # a second short of the truth
_READ_SECONDS = 4
_LATE_READ_SECONDS = 60
# Some programs read a paste more than once.
_REREAD_SECONDS, _MOST_REREADS = 0.15, 10
# A busy browser reads a paste in parts, and pastes nothing if the clipboard has changed between them.
_BROWSER_REREAD_SECONDS = 1.0
_WATCH_SECONDS = 0.05
_CHORDS: dict[Move, str] = {
    "left": "Left",
    "right": "Right",
    "selection_start": "Left",
    "selection_end": "Right",
    "extend_left": "shift+Left",
    "extend_right": "shift+Right",
    "extend_up": "shift+Up",
    "delete": "BackSpace",
}


@contextmanager
def field_of(desk: Desk, window: Window, job: Job) -> Iterator["KeyedField"]:
    field = KeyedField(desk, window, job)
    with desk.turn:
        try:
            desk.desktop.free_keyboard()
            with desk.desktop.watching(window):
                field.check_focus()
                yield field
        except Refusal as refusal:
            raise HostError(str(refusal)) from refusal
        finally:
            for loan in desk.loans:
                loan.repay()


class KeyedField:
    """The `PasteTarget` of GPT/shared/pasting.py."""

    reading_seconds = 0  # `paste` itself waits until the text has been read

    def __init__(self, desk: Desk, window: Window, job: Job) -> None:
        self.window = window
        self.keys = keys_for(window.kind, desk.desktop.session, window.application)
        self.kind, self.paste_replaces = window.kind or "ordinary", self.keys.paste_replaces
        self._desk, self._desktop, self._job = desk, desk.desktop, job
        # Once it is set: by each text that is copied, its `html` or `rtf`.
        self.formatted_copies: dict[str, dict[str, str]] | None = None
        self._deadline = time.monotonic() + _ENGINE_WAITS_SECONDS

    def check_in_time(self) -> None:
        """Once the engine has given up it holds the answer, which must not then be pasted as well."""
        if time.monotonic() > self._deadline:
            raise HostError("The application did not respond in time.")

    def check_focus(self) -> None:
        self._job.check()
        self._desktop.check_user(self.window)

    def press(self, *chords: str) -> None:
        for start in range(0, len(chords), _BURST):
            self.check_focus()
            self._desktop.press(chords[start : start + _BURST])
            if len(chords) > _BURST:
                self._desktop.catch_up(self.window)

    def type(self, text: str) -> bool:
        """Pastes what cannot be typed here."""
        if not self._desktop.can_type(text):
            return self.paste(text)
        self.check_focus()
        self._desktop.type(text)
        self._settle()
        return True

    def move(self, *moves: Move) -> None:
        is_mac = self._desktop.session == "macos"
        chords: dict[Move, tuple[str, ...]] = {
            "extend_line_start": (f"shift+{self.keys.line_start}",),
            "extend_line_end": (f"shift+{self.keys.line_end}",),
            "extend_file_start": ("cmd+shift+Up" if is_mac else "ctrl+shift+Home",),
            "extend_file_end": ("cmd+shift+Down" if is_mac else "ctrl+shift+End",),
            "select_all": self.keys.select_all,
        }
        self.press(*(chord for move in moves for chord in chords.get(move) or [_CHORDS[move]]))

    def copy(self) -> str:
        return self._copy() if self.keys.copy else self._highlighted()

    def is_highlighted(self, text: str) -> bool:
        return self._own_highlight() == text

    def caret_steps(self, text: str) -> int:
        return caret_steps(text)

    def open_line(self, below: bool) -> bool:
        return False

    def paste(self, text: str, html: str = "") -> bool:
        """False if it cannot be told that the text arrived. It then stays on the clipboard."""
        if not self._desktop.clipboard.holds_many_formats and self._desk.rich_window != self.window:
            html = ""  # A plain field would show its tags.
        watches = self.send_paste(text, html)
        if not watches:
            try:
                return self._ends_at_caret(text, html)
            except Refusal:
                return False  # The paste has gone out, so this is no refusal.
        if self._repay_once_read(text, watches, _READ_SECONDS):
            return True
        self.repay_later(text, watches)
        return False

    def send_paste(self, text: str, html: str) -> list[ReadWatch]:
        """The text stays on the clipboard, for a program that is slow to read it."""
        loans = self._desk.loans if self.keys.pastes_from_primary else [self._desk.clipboard]
        watches = [watch for loan in loans if (watch := loan.put(text, html))]
        self._was_read(watches, 0)  # Only a read that follows the keys counts.
        self.press(*self.keys.paste)
        for loan in loans:
            loan.leave()
        return watches

    def repay_later(self, text: str, watches: list[ReadWatch]) -> None:
        arguments = text, watches, _LATE_READ_SECONDS
        threading.Thread(target=self._repay_once_read, args=arguments, daemon=True).start()

    def _repay_once_read(self, text: str, watches: list[ReadWatch], seconds: float) -> bool:
        if not self._was_read(watches, seconds):
            return False
        pause = _BROWSER_REREAD_SECONDS if self.kind in ("browser", "workbench") else _REREAD_SECONDS
        for _ in range(_MOST_REREADS):
            if not self._was_read(watches, pause):
                break
        with self._desk.turn:
            for loan in self._desk.loans:
                loan.repay_after(text)
        return True

    def _was_read(self, watches: list[ReadWatch], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not sum(watch(self.window.process or 0, min(seconds, _WATCH_SECONDS)) for watch in watches):
            if time.monotonic() >= deadline:
                return False
        return True

    def _ends_at_caret(self, text: str, html: str) -> bool:
        """Where reads cannot be seen: a program that copies the paste's last character has pasted it."""
        if self.window.kind in ("terminal", "emacs") or caret_steps(text) < 2:
            return False
        self._settle()
        self.press("shift+Left")
        # The text is its own marker here, since a slow program has yet to read it.
        last = self._desk.clipboard.replaced_by(
            lambda: self.press(*self.keys.copy, "shift+Right"), _READ_SECONDS
        )
        # Rendered, the text may end in another character, or in a break of its own.
        if last and (html or text.replace("\r\n", "\n").endswith(last.replace("\r\n", "\n"))):
            return True
        self._desk.clipboard.put(text, html)
        self._desk.clipboard.leave()
        return False

    def _settle(self) -> None:
        if not self._desktop.catch_up(self.window):
            time.sleep(_SETTLE_SECONDS)

    def _copy(self) -> str:
        loan = self._desk.primary if self.keys.copies_to_primary else self._desk.clipboard
        assert loan
        text = loan.copied_by(lambda: self.press(*self.keys.copy), self._copy_patience)
        if text and self.formatted_copies is not None and loan is self._desk.clipboard:
            self.formatted_copies[text] = formatted = self._desktop.clipboard.formatted()
            self._desk.rich_window = self.window if "html" in formatted else None
        return text

    def _copy_patience(self) -> float:
        """Silence is the only sign that nothing is selected, so we wait no longer than we must."""
        is_idle = self._desktop.catch_up(self.window)
        return _IDLE_COPY_SECONDS if is_idle and not self._own_highlight() else _COPY_SECONDS

    def _own_highlight(self) -> str:
        return self._highlighted() if self._desktop.has_highlight(self.window) else ""

    def _highlighted(self) -> str:
        if self._desktop.primary is None:
            raise HostError(
                f"The selection cannot be read in {self.window.application}. Copy it, and say 'clip'."
            )
        return "" if self._desktop.has_highlight(self.window) is False else self._desktop.primary.text()
