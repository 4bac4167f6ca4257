"""The focused field as Talon's edit actions reach it, and the clipboard, which is borrowed and given back."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from talon import actions, app, clip, settings

from .basics import MISSING, Message
from .focus import Focus
from .shared.applications import copy_key
from .shared.edits import can_cut
from .shared.selection import Move
from .shared.steps import Interrupted, Pause, Refusal, Steps
from .shared.text import as_windows_html, same_text, without_windows_header
from .shared.text_field import Key

# For this long after a paste, not even the next command may touch the clipboard.
READING_SECONDS = 1.6
_COPY_SECONDS = 0.25
_SECOND_COPY_SECONDS = 1.0
_EDIT_ACTIONS = {"selection_start": "left", "selection_end": "right"}
# There an arrow leaves the region active, and community's `edit.delete` may overwrite the clipboard.
_EMACS_KEYS = {"selection_start": "ctrl-g", "selection_end": "ctrl-g", "delete": "backspace"}
_OWN_KEYS = {"delete_right": "delete", "bold": "cmd-b", "italic": "cmd-i", "underline": "cmd-u"}


class SavedClipboard:
    def __init__(self) -> None:
        self.text: str | None = clip.text()
        self._image = clip.image()
        self._formats: Any = None
        with suppress(*MISSING):
            self._formats = clip.mime()

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        # Talon's own `capture` puts back only text.
        self.restore()

    def restore(self) -> None:
        clip.clear()
        if self._formats is not None:
            with suppress(*MISSING, TypeError):
                clip.set_mime(self._formats)
        if self._image is not None:
            if clip.image() is None:
                clip.set_image(self._image)
        elif self.text and clip.text() != self.text:
            clip.set_text(self.text)


class Loan:
    """Talon cannot tell when a program has read a paste, and community's `user.paste` restores after 150 ms.

    A busy program would get the old contents. Here the answer stays for seconds, and Talon goes on.
    """

    def __init__(self) -> None:
        self._before: SavedClipboard | None = None
        self._text = ""

    def put(self, text: str, html: str = "") -> None:
        if self._before is None or not self._is_still_ours():
            self._before = SavedClipboard()
        self._text = text
        if html:
            _put_rich(text, html)
        else:
            clip.set_text(text)

    def give_back(self, is_read: bool) -> Steps[None]:
        if self._before is None:
            return
        seconds = settings.get("user.model_clipboard_seconds")
        if not is_read:
            yield Pause(READING_SECONDS)
        if not is_read and seconds > READING_SECONDS:
            yield Pause(seconds - READING_SECONDS, gives_way=True)
        if seconds > 0 and self._is_still_ours():
            self._before.restore()

    def _is_still_ours(self) -> bool:
        return same_text(clip.text() or "", self._text)


def rich_flavour(formats: Any) -> Message:
    if html := getattr(formats, "html", None):
        return {"html": without_windows_header(html)}
    rtf = getattr(formats, "rtf", None)
    return {"rtf": rtf} if rtf else {}


def _copied_by(*strokes: Callable[[], None]) -> str:
    seconds = _COPY_SECONDS
    with suppress(*MISSING):  # An older community lacks the setting.
        seconds = settings.get("user.selected_text_timeout")
    try:
        with clip.capture(seconds) as copied:
            for stroke in strokes:
                stroke()
        return copied.text() or ""
    except clip.NoChange:
        return ""


def _put_rich(text: str, html: str) -> None:
    formats = clip.MimeData()
    formats.text = text
    # With no charset, macOS and browsers on Linux read the HTML as Latin-1.
    formats.html = as_windows_html(html) if app.platform == "windows" else f'<meta charset="utf-8">{html}'
    clip.set_mime(formats)


class Keyboard:
    """The `PasteTarget` of shared/pasting.py."""

    reading_seconds = READING_SECONDS

    def __init__(self, focus: Focus, loan: Loan) -> None:
        self.kind = focus.kind
        self.paste_replaces = True
        self.focus, self._loan = focus, loan
        self._has_just_pasted = False

    def move(self, *moves: Move) -> None:
        if self._has_just_pasted and "extend_left" in moves:
            # As long as community's paste takes. No command may come between a paste and its selecting.
            actions.sleep("150ms")
            self._has_just_pasted = False
        self.focus.check()
        for move in moves:
            if self.kind == "emacs" and move in _EMACS_KEYS:
                actions.key(_EMACS_KEYS[move])
            else:
                getattr(actions.edit, _EDIT_ACTIONS.get(move, move))()

    def copy(self, before: Sequence[Move] = (), after: Sequence[Move] = ()) -> str:
        with SavedClipboard():
            # An empty clipboard cannot be mistaken for the selection, and changes even if the two were equal.
            clip.clear()
            if self.kind == "terminal":
                return self._copy_in_terminal()
            self.move(*before)
            # On macOS a copy goes through the program's menu, where the next key can overtake it.
            if after and app.platform != "mac":
                return _copied_by(actions.edit.copy, lambda: self.move(*after))
            text = actions.edit.selected_text() or ""
        if text and self.kind == "emacs":
            # Copying has deactivated the region. This brings it back, with the caret where it was.
            actions.key("ctrl-x ctrl-x ctrl-x ctrl-x")
        self.move(*after)
        return text

    def formatting(self) -> Message:
        """The selection's `html` or `rtf`. `edit.selected_text` lets nobody see them."""
        if self.kind not in ("ordinary", "browser"):
            return {}
        with SavedClipboard():
            clip.clear()
            try:
                with clip.capture(_SECOND_COPY_SECONDS) as copied:
                    actions.edit.copy()
                return rich_flavour(copied.mime())
            except MISSING:
                return {}
            except clip.NoChange:
                return {}

    def paste(self, text: str, html: str = "", over: str = "") -> bool:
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
        return _copied_by(lambda: actions.key(key))

    def _terminal_key(self, purpose: str) -> str | None:
        """The key that is known to "copy" or "paste" here, and never to interrupt the running program."""
        if app.platform == "windows":
            return {"copy": "ctrl-insert", "paste": "shift-insert"}[purpose]
        if app.platform == "mac":
            return {"copy": "cmd-c", "paste": "cmd-v"}[purpose]
        key = copy_key(self.focus.application)
        return "ctrl-shift-v" if key and purpose == "paste" else key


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
            if key in _OWN_KEYS:
                press(_OWN_KEYS[key])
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
