"""The focused text field of one window, worked by keys and the clipboard."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from talon_model.base.errors import HostError
from talon_model.base.job import Job
from talon_model.hosts.desktop.borrowed_clipboard import Desk
from talon_model.hosts.os.clipboard import ReadWatch
from talon_model.hosts.os.desktop import Window
from talon_model.hosts.os.keys import keys_for
from talon_model.hosts.shared.selection import Move
from talon_model.hosts.shared.steps import Refusal, UserActed
from talon_model.hosts.shared.text import letters, same_text, unix_lines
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
_BROWSERS, _BROWSER_REREAD_SECONDS = ("browser", "workbench"), 1.0
_TELLING_LETTERS = 20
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
        self.press(*self._chords(moves))

    def copy(self, before: Sequence[Move] = (), after: Sequence[Move] = ()) -> str:
        loan = self._desk.primary if self.keys.copies_to_primary else self._desk.clipboard
        if not (self.keys.copy and loan):
            return self._highlighted()
        text = self._copied(before, after, lambda press: loan.copied_by(press, self._copy_patience))
        if text and not after and self.formatted_copies is not None and loan is self._desk.clipboard:
            self.formatted_copies[text] = self._desktop.clipboard.formatted()
        return text

    def _copied(
        self, before: Sequence[Move], after: Sequence[Move], await_copy: Callable[[Callable[[], None]], str]
    ) -> str:
        """In one stroke, so that no key of the user's can come while the text is selected."""
        # On macOS a copy goes through the program's menu, where the next key can overtake it.
        must_wait = self._desktop.session == "macos" or self.kind == "emacs"
        stroke = [*self._chords(before), *self.keys.copy, *self._chords(() if must_wait else after)]
        self.check_focus()
        text = await_copy(lambda: self._desktop.press(stroke))
        if must_wait:
            self.move(*after)
        return text

    def _chords(self, moves: Sequence[Move]) -> list[str]:
        is_mac = self._desktop.session == "macos"
        chords: dict[Move, tuple[str, ...]] = {
            "extend_line_start": (f"shift+{self.keys.line_start}",),
            "extend_line_end": (f"shift+{self.keys.line_end}",),
            "extend_file_start": ("cmd+shift+Up" if is_mac else "ctrl+shift+Home",),
            "extend_file_end": ("cmd+shift+Down" if is_mac else "ctrl+shift+End",),
            "select_all": self.keys.select_all,
        }
        if self.kind == "emacs":  # There an arrow leaves the region active.
            chords |= {"selection_start": ("ctrl+g",), "selection_end": ("ctrl+g",)}
        return [chord for move in moves for chord in chords.get(move) or [_CHORDS[move]]]

    def is_highlighted(self, text: str) -> bool:
        return self._own_highlight() == text

    def caret_steps(self, text: str) -> int:
        return caret_steps(text)

    def open_line(self, below: bool) -> bool:
        return False

    def paste(self, text: str, html: str = "", over: str = "") -> bool:
        """False if it cannot be told that the text arrived. It then stays on the clipboard."""
        watches = self.send_paste(text, html)
        if not watches:
            try:
                return self._ends_at_caret(text, html)
            except Refusal:
                return False  # The paste has gone out, so this is no refusal.
        if not self._was_read(watches, _READ_SECONDS):
            self.repay_later(text, watches)
            return False
        if self.kind not in _BROWSERS:
            self._repay_after_rereads(text, watches)
            return True
        try:
            return self._is_read_back(text, html, over)
        except Refusal as refusal:  # The user has gone on, so no more keys may be sent.
            self._repay_after_rereads(text, watches)
            if over and isinstance(refusal, UserActed):
                raise  # An editor drops a paste that a key has overtaken.
            return True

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
        def repay_once_read() -> None:
            if self._was_read(watches, _LATE_READ_SECONDS):
                self._repay_after_rereads(text, watches)

        threading.Thread(target=repay_once_read, daemon=True).start()

    def _repay_after_rereads(self, text: str, watches: list[ReadWatch]) -> None:
        pause = _BROWSER_REREAD_SECONDS if self.kind in _BROWSERS else _REREAD_SECONDS
        for _ in range(_MOST_REREADS):
            if not self._was_read(watches, pause):
                break
        with self._desk.turn:
            for loan in self._desk.loans:
                loan.repay_after(text)

    def _was_read(self, watches: list[ReadWatch], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not sum(watch(self.window.process or 0, min(seconds, _WATCH_SECONDS)) for watch in watches):
            if time.monotonic() >= deadline:
                return False
        return True

    def _is_read_back(self, text: str, html: str, over: str) -> bool:
        """The copy key is dealt with after the paste, and in a code editor it gives the caret's line.

        No key that moves the caret may come first: an editor that pastes a moment later would then give up.
        """
        clipboard = self._desk.clipboard
        ending = letters(text.rpartition("\n")[2])[-_TELLING_LETTERS:]
        line = clipboard.replaced_by(lambda: self.press(*self.keys.copy), _BROWSER_REREAD_SECONDS)
        deadline = time.monotonic() + _BROWSER_REREAD_SECONDS
        while line:
            if ending in letters(line) and not same_text(line, over):
                return True
            if time.monotonic() > deadline:
                break
            line = self.copy()
        if (line or over) and caret_steps(text) > 1:
            return self._ends_at_caret(text, html)
        clipboard.repay_after(text)  # It may be a terminal, in which an arrow key would type something.
        return True

    def _ends_at_caret(self, text: str, html: str) -> bool:
        """A program that copies the paste's last character has pasted it."""
        if self.window.kind in ("terminal", "emacs") or caret_steps(text) < 2:
            return False
        self._settle()
        clipboard = self._desk.clipboard
        # The text is its own marker here, since a slow program has yet to read it.
        last = self._copied(
            ["extend_left"], ["extend_right"], lambda press: clipboard.replaced_by(press, _READ_SECONDS)
        )
        # Rendered, the text may end in another character, or in a break of its own.
        if last and (html or unix_lines(text).endswith(unix_lines(last))):
            return True
        clipboard.put(text, html)
        clipboard.leave()
        return False

    def _settle(self) -> None:
        if not self._desktop.catch_up(self.window):
            time.sleep(_SETTLE_SECONDS)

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
