"""The classic edit control, of dialogs, Windows Forms and the old Notepad, worked by its messages."""

import ctypes
import re
import sys
from ctypes import wintypes
from typing import Any

from talon_model.hosts.os.desktop import Area, Window
from talon_model.hosts.os.windows.automation import Automation
from talon_model.hosts.shared.steps import Refusal, Steps
from talon_model.hosts.shared.text_field import Offsets, Range, TextField

assert sys.platform == "win32"

# A rich edit control counts its line ends differently, and is left to UI Automation.
_CLASSES = re.compile(r"Edit|TEdit|TMemo|WindowsForms\d+\.Edit\..*", re.IGNORECASE)
_GET_TEXT, _GET_TEXT_LENGTH = 0x0D, 0x0E
_GET_SELECTION, _SET_SELECTION, _SCROLL_TO_CARET = 0xB0, 0xB1, 0xB7
_LINE_START, _LINE_LENGTH, _REPLACE_SELECTION, _GET_PASSWORD_CHARACTER = 0xBB, 0xC1, 0xC2, 0xD2
_STYLE, _MULTILINE, _PASSWORD, _READ_ONLY = -16, 0x4, 0x20, 0x800
_ABORT_IF_HUNG, _ANSWER_MILLISECONDS = 2, 5000
_CARETS_LINE, _CAN_UNDO = -1, 1

_user = ctypes.WinDLL("user32")


class _ThreadInfo(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("flags", wintypes.DWORD),
        ("active", wintypes.HWND),
        ("focus", wintypes.HWND),
        ("others", wintypes.HWND * 3),
        ("caret_window", wintypes.HWND),
        ("caret", wintypes.RECT),
    )


class WindowsAccessibility(Automation):
    """An edit control is worked by its messages, and anything else through UI Automation."""

    def focused_field(self, window: Window, whole: bool, hands: Any) -> TextField | None:
        return _focused_edit_control() or super().focused_field(window, whole, hands)

    def is_secret(self, window: Window) -> bool:
        control = _focused_edit_control()
        return control.secret if control else super().is_secret(window)

    def is_terminal(self, window: Window) -> bool | None:
        return False if _focused_edit_control() else super().is_terminal(window)

    def caret_area(self, window: Window) -> Area | None:
        found = _foreground_thread()
        if not found.caret_window:
            return None
        corner = wintypes.POINT(found.caret.left, found.caret.top)
        _user.ClientToScreen(wintypes.HWND(found.caret_window), ctypes.byref(corner))
        return Area(corner.x, corner.y, 1, found.caret.bottom - found.caret.top)


def _foreground_thread() -> _ThreadInfo:
    found = _ThreadInfo(ctypes.sizeof(_ThreadInfo))
    _user.GetGUIThreadInfo(0, ctypes.byref(found))
    return found


def _focused_edit_control() -> "EditControl | None":
    handle, name = _foreground_thread().focus, ctypes.create_unicode_buffer(256)
    _user.GetClassNameW(wintypes.HWND(handle), name, len(name))
    return EditControl(handle) if _CLASSES.fullmatch(name.value) else None


class EditControl(TextField):
    """Windows carries these messages' buffers from one process to the other."""

    writes_itself = True

    def __init__(self, handle: int) -> None:
        self.name, self._handle = str(handle), wintypes.HWND(handle)
        style = _user.GetWindowLongW(self._handle, _STYLE)
        self.editable, self.multiline = not style & _READ_ONLY, bool(style & _MULTILINE)
        self.secret = bool(style & _PASSWORD or self._send(_GET_PASSWORD_CHARACTER))
        self._offsets = Offsets("")

    def text(self) -> str:
        buffer = ctypes.create_unicode_buffer(self._send(_GET_TEXT_LENGTH) + 1)
        self._send(_GET_TEXT, len(buffer), ctypes.addressof(buffer))
        self._offsets = Offsets(buffer.value)
        return self._offsets.text

    def selection(self) -> Range:
        start, end = wintypes.DWORD(), wintypes.DWORD()
        self._send(_GET_SELECTION, ctypes.addressof(start), ctypes.addressof(end))
        return self._offsets.from_native(start.value), self._offsets.from_native(end.value)

    def select(self, start: int, end: int) -> None:
        self._send(_SET_SELECTION, self._offsets.to_native(start), self._offsets.to_native(end))
        self._send(_SCROLL_TO_CARET)

    def replace(self, start: int, end: int, text: str) -> Steps[None]:
        buffer = ctypes.create_unicode_buffer(text.replace("\n", "\r\n"))
        self._send(_REPLACE_SELECTION, _CAN_UNDO, ctypes.addressof(buffer))
        yield from ()

    def has_focus(self) -> bool:
        return bool(_foreground_thread().focus == self._handle.value)

    def line(self) -> Range | None:
        start = max(self._send(_LINE_START, _CARETS_LINE), 0) if self.multiline else 0
        end = start + self._send(_LINE_LENGTH, start)
        return self._offsets.from_native(start), self._offsets.from_native(end)

    def _send(self, message: int, first: int = 0, second: int = 0) -> int:
        answer = ctypes.c_ssize_t()
        arguments = message, ctypes.c_ssize_t(first), ctypes.c_ssize_t(second), _ABORT_IF_HUNG
        if not _user.SendMessageTimeoutW(
            self._handle, *arguments, _ANSWER_MILLISECONDS, ctypes.byref(answer)
        ):
            raise Refusal("The program is not responding, or runs as administrator.")
        return answer.value
