"""The focused field as Talon's edit actions and its clipboard reach it."""

from collections.abc import Callable

from talon import actions, app, clip

from .basics import MISSING, Message
from .clipboard import READING_SECONDS, Loan, Snapshot, rich_flavour
from .focus import Focus
from .shared.applications import copies_with_shift
from .shared.edits import can_cut
from .shared.selection import Move
from .shared.steps import Interrupted, Refusal
from .shared.text_field import Key

_COPY_SECONDS = 0.25
_SECOND_COPY_SECONDS = 1.0
_EDIT_ACTIONS = {"selection_start": "left", "selection_end": "right"}
# There an arrow leaves the region active, and community's `edit.delete` may overwrite the clipboard.
_EMACS_KEYS = {"selection_start": "ctrl-g", "selection_end": "ctrl-g", "delete": "backspace"}
_FORMATTING_KEYS = {"bold": "cmd-b", "italic": "cmd-i", "underline": "cmd-u"}


class Keyboard:
    """The `PasteTarget` of shared/pasting.py."""

    reading_seconds = READING_SECONDS

    def __init__(self, focus: Focus, loan: Loan) -> None:
        self.kind = focus.kind
        self.paste_replaces = True
        self.focus, self._loan = focus, loan
        self._has_just_pasted = False

    def move(self, *moves: Move) -> None:
        if self._has_just_pasted and moves[0] == "extend_left":
            # As long as community's paste takes. No command may come between a paste and its selecting.
            actions.sleep("150ms")
            self._has_just_pasted = False
        self.focus.check()
        for move in moves:
            if self.kind == "emacs" and move in _EMACS_KEYS:
                actions.key(_EMACS_KEYS[move])
            else:
                getattr(actions.edit, _EDIT_ACTIONS.get(move, move))()

    def copy(self) -> str:
        with Snapshot():
            # An empty clipboard cannot be mistaken for the selection, and changes even if the two were equal.
            clip.clear()
            text = self._copy_in_terminal() if self.kind == "terminal" else actions.edit.selected_text() or ""
        if text and self.kind == "emacs":
            # Copying has deactivated the region. This brings it back, with the caret where it was.
            actions.key("ctrl-x ctrl-x ctrl-x ctrl-x")
        return text

    def formatting(self) -> Message:
        """The selection's `html` or `rtf`. `edit.selected_text` lets nobody see them."""
        if self.kind not in ("ordinary", "browser"):
            return {}
        with Snapshot():
            clip.clear()
            try:
                with clip.capture(_SECOND_COPY_SECONDS) as copied:
                    actions.edit.copy()
                return rich_flavour(copied.mime())
            except MISSING:
                return {}
            except clip.NoChange:
                return {}

    def paste(self, text: str, html: str = "") -> bool:
        self.focus.check()
        key = self._terminal_key("paste") if self.kind == "terminal" else None
        if self.kind == "terminal" and key is None:
            if not text.isprintable():
                raise Refusal("Typing several lines into this terminal would run them. Say 'copy response'.")
            return self.type(text)
        self._loan.put(text, html)
        if key:
            actions.key(key)
        else:
            actions.edit.paste()
        self._has_just_pasted = True
        return True

    def type(self, text: str) -> bool:
        self.focus.check()
        actions.insert(text)
        return True

    def open_line(self, below: bool) -> bool:
        # Elsewhere this command presses Enter, which sends a chat message.
        if has_command := self.kind in ("workbench", "emacs"):
            (actions.edit.line_insert_down if below else actions.edit.line_insert_up)()
        return has_command

    def check_in_time(self) -> None:
        """A job whose command has ended is never begun."""

    def is_highlighted(self, text: str) -> bool:
        return False

    def caret_steps(self, text: str) -> int:
        text = text.replace("\r\n", "\n")
        return sum(can_cut(text, at) for at in range(len(text)))

    def _copy_in_terminal(self) -> str:
        key = self._terminal_key("copy")
        if key is None:
            raise Refusal("Copying here could interrupt the running program. Copy the text, and say 'clip'.")
        try:
            with clip.capture(_COPY_SECONDS) as copied:
                actions.key(key)
            return copied.text() or ""
        except clip.NoChange:
            return ""

    def _terminal_key(self, purpose: str) -> str | None:
        """The key that is known to "copy" or "paste" here, and never to interrupt the running program."""
        if app.platform == "windows":
            return {"copy": "ctrl-insert", "paste": "shift-insert"}[purpose]
        letter = {"copy": "c", "paste": "v"}[purpose]
        if app.platform == "mac":
            return f"cmd-{letter}"
        return f"ctrl-shift-{letter}" if copies_with_shift(self.focus.application) else None


class TalonHands:
    """The `Hands` of shared/text_field.py. Talon does not tell of the user's keys."""

    def __init__(self, keyboard: Keyboard, is_cancelled: Callable[[], bool]) -> None:
        self._keyboard, self._is_cancelled = keyboard, is_cancelled

    def check(self) -> None:
        if self._is_cancelled():
            raise Interrupted("Cancelled.")
        self._keyboard.focus.check()

    def press(self, *keys: Key) -> None:
        self.check()
        for key in keys:
            if key in _FORMATTING_KEYS:
                press(_FORMATTING_KEYS[key])
            else:
                getattr(actions.edit, key)()

    def paste(self, text: str, html: str = "") -> None:
        self.check()
        self._keyboard.paste(text, html)

    def type(self, text: str) -> bool:
        self.check()
        return self._keyboard.type(text)

    def copy_html(self) -> str:
        self.check()
        return str(self._keyboard.formatting().get("html", ""))


def press(key: str) -> None:
    """`cmd` is Command on macOS, and Ctrl elsewhere."""
    actions.key(key if app.platform == "mac" else key.replace("cmd-", "ctrl-"))
