"""The classic Notepad, set up and watched through Win32 alone, with none of our own code."""

import ctypes
import subprocess
from ctypes import wintypes

from support.waiting import wait_until

PATIENCE = 120
_SET_TEXT, _GET_TEXT, _GET_SELECTION, _SET_SELECTION, _SET_READ_ONLY = 0x0C, 0x0D, 0xB0, 0xB1, 0xCF
_LEFT_DOWN, _LEFT_UP, _KEY_UP = 0x2, 0x4, 0x2

user = ctypes.WinDLL("user32")
user.SendMessageW.argtypes = wintypes.HWND, wintypes.UINT, wintypes.WPARAM, ctypes.c_void_p


def window_named(title):
    """Its handle, or 0 while none shows."""
    window = user.FindWindowW(None, title)
    return window if user.IsWindowVisible(window) else 0


def edges(window):
    user.GetWindowRect(window, ctypes.byref(found := wintypes.RECT()))
    return found


def click(x, y):
    user.SetCursorPos(x, y)
    for event in _LEFT_DOWN, _LEFT_UP:
        user.mouse_event(event, 0, 0, 0, 0)


def strike(letter, is_down):
    user.keybd_event(ord(letter.upper()), 0, 0 if is_down else _KEY_UP, 0)


class Notepad:
    def __init__(self, path):
        path.touch()
        self._process = subprocess.Popen(["notepad", path])
        self.window = wait_until(lambda: window_named(f"{path.name} - Notepad"), PATIENCE)
        self._edit = user.FindWindowExW(self.window, None, "Edit", None)
        assert self._edit, "This Notepad has no classic edit control, as Windows 11's has not."

    def close(self):
        self._process.kill()
        self._process.wait()

    def has_focus(self):
        return user.GetForegroundWindow() == self.window

    def fill(self, marked, read_only=False):
        """One `|` marks the caret, and two the selection."""
        self._send(_SET_READ_ONLY, read_only)
        self._send(_SET_TEXT, 0, ctypes.create_unicode_buffer(marked.replace("|", "")))
        *before, _ = (len(part.encode("utf-16-le")) // 2 for part in marked.split("|"))
        self._send(_SET_SELECTION, before[0], sum(before))
        wait_until(lambda: user.SetForegroundWindow(self.window) and self.has_focus(), PATIENCE)

    def text(self):
        buffer = ctypes.create_unicode_buffer(1 << 16)
        self._send(_GET_TEXT, len(buffer), buffer)
        return buffer.value

    def marked(self):
        """The text as `fill` takes it."""
        selection, units = self._send(_GET_SELECTION), self.text().encode("utf-16-le")
        for end in sorted({selection & 0xFFFF, selection >> 16}, reverse=True):
            units = units[: 2 * end] + b"|\0" + units[2 * end :]
        return units.decode("utf-16-le")

    def _send(self, message, first=0, second=None):
        return user.SendMessageW(self._edit, message, first, second)
