"""Windows, through user32. Virtual key codes mean the same under every layout."""

import ctypes
import os
import sys
import time
from collections.abc import Sequence
from ctypes import wintypes

from talon_model.base.errors import HostError
from talon_model.hosts.os.desktop import Area, Desktop, Window
from talon_model.hosts.os.keys import MODIFIERS, NAMED_KEYS
from talon_model.hosts.os.windows import clipboard, edit_control
from talon_model.hosts.shared.applications import kind_of

assert sys.platform == "win32"

# Unless they are marked as extended, the caret's keys are taken for the number pad's, which drop Shift.
_EXTENDED = (*range(0x21, 0x2F), 0x5B, 0x5D)
# The left button, Backspace, Tab and Enter; Space to Z; and the punctuation.
_WATCHED_CODES = (0x01, 0x08, 0x09, 0x0D, *range(0x20, 0x5B), *range(0xBA, 0xE0))
_HOTKEY_MODIFIERS = (0x5B, 0x5C, *range(0xA0, 0xA6))
_RELEASE, _UNICODE = 2, 4
_KEYBOARD_INPUT, _NEAREST_MONITOR, _QUERY_PROCESS = 1, 2, 0x1000
_HOTKEY_SECONDS = 2
_EXTENDED_STYLE, _NO_ACTIVATE_STYLE = -20, 0x08000000
_MOUSE_ACTIVATE, _DO_NOT = 0x21, 3
_MESSAGE = wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM

_user, _kernel, _controls = map(ctypes.WinDLL, ("user32", "kernel32", "comctl32"))
_controls.DefSubclassProc.argtypes, _controls.DefSubclassProc.restype = _MESSAGE, wintypes.LPARAM
for _function in (_user.GetForegroundWindow, _user.MonitorFromWindow, _kernel.OpenProcess):
    _function.restype = wintypes.HANDLE


class _KeyboardInput(ctypes.Structure):
    _fields_ = (
        ("code", wintypes.WORD),
        ("character", wintypes.WORD),
        ("flags", wintypes.DWORD),
        ("time", wintypes.DWORD),
        ("extra", ctypes.c_size_t),
    )


class _Input(ctypes.Structure):
    # INPUT is a union, whose mouse member is the larger by eight bytes.
    _fields_ = (("type", wintypes.DWORD), ("key", _KeyboardInput), ("padding", ctypes.c_byte * 8))


class _Monitor(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("whole", wintypes.RECT),
        ("work", wintypes.RECT),
        ("flags", wintypes.DWORD),
    )


class WindowsDesktop(Desktop):
    session = "windows"

    def __init__(self) -> None:
        self.clipboard = clipboard.WindowsClipboard()
        self._held: set[int] = set()
        self._own_keys: set[int] = set()

    def accessibility(self) -> edit_control.WindowsAccessibility:
        return edit_control.WindowsAccessibility()

    def focused(self) -> Window:
        if not (window := _user.GetForegroundWindow()):
            return Window()
        process = wintypes.DWORD()
        _user.GetWindowThreadProcessId(wintypes.HWND(window), ctypes.byref(process))
        path, window_class = ctypes.create_unicode_buffer(1024), ctypes.create_unicode_buffer(256)
        _user.GetClassNameW(wintypes.HWND(window), window_class, len(window_class))
        handle = wintypes.HANDLE(_kernel.OpenProcess(_QUERY_PROCESS, False, process))
        _kernel.QueryFullProcessImageNameW(handle, 0, path, ctypes.byref(wintypes.DWORD(len(path))))
        _kernel.CloseHandle(handle)
        name = os.path.splitext(os.path.basename(path.value))[0]
        # A console window goes by the name of whatever runs in it.
        kind = "terminal" if window_class.value == "ConsoleWindowClass" else kind_of(name)
        return Window(str(window), name, kind if name else None, process.value)

    def title(self, window: Window) -> str:
        title = ctypes.create_unicode_buffer(512)
        _user.GetWindowTextW(wintypes.HWND(int(window.id or 0)), title, len(title))
        return title.value

    def activate(self, window: Window) -> None:
        # Only the process that sent the last input may change the foreground window.
        self.press(["ctrl"])
        if not _user.SetForegroundWindow(wintypes.HWND(int(window.id))):
            raise HostError(f"Windows would not switch to {window.application}.")

    def press(self, chords: Sequence[str]) -> None:
        for chord in chords:
            codes = dict.fromkeys(code for name in chord.split("+") for code in _virtual_keys(name))
            self._own_keys.update(codes)
            keys = [_KeyboardInput(code, _user.MapVirtualKeyW(code, 0), code in _EXTENDED) for code in codes]
            _strike(keys)

    def type(self, text: str) -> None:
        for unit in memoryview(text.encode("utf-16-le")).cast("H"):
            _strike([_KeyboardInput(0, unit, _UNICODE)])

    def can_type(self, text: str) -> bool:
        """Windows 11's Notepad repeats and drops typed letters, even at fifty a second."""
        return self.focused().application.lower() != "notepad"

    def check_keys(self) -> str:
        return "sent through SendInput"

    def free_keyboard(self) -> None:
        deadline = time.monotonic() + _HOTKEY_SECONDS
        while any(map(_is_down, _HOTKEY_MODIFIERS)):
            if time.monotonic() > deadline:
                raise HostError("A key is being held down. Let go of it, and try again.")
            time.sleep(0.01)

    def active_screen(self) -> Area | None:
        monitor = _user.MonitorFromWindow(wintypes.HWND(_user.GetForegroundWindow()), _NEAREST_MONITOR)
        found = _Monitor(ctypes.sizeof(_Monitor))
        if not _user.GetMonitorInfoW(wintypes.HANDLE(monitor), ctypes.byref(found)):
            return None
        work = found.work
        return Area(work.left, work.top, work.right - work.left, work.bottom - work.top)

    def _has_user_acted(self) -> bool:
        """A finger holds a key for longer than we take between two looks."""
        before, self._held = self._held, set(filter(_is_down, _WATCHED_CODES))
        if not self._is_watching:
            self._own_keys.clear()
        return bool(self._held - before - self._own_keys)


def refuse_activation(frame: int) -> None:
    """Keeps a window of ours from taking the focus. The style alone does not stop every click."""
    window = wintypes.HWND(frame)
    style = _user.GetWindowLongW(window, _EXTENDED_STYLE)
    _user.SetWindowLongW(window, _EXTENDED_STYLE, style | _NO_ACTIVATE_STYLE)
    _controls.SetWindowSubclass(window, _PROCEDURE, None, None)


def _answer(window: int, message: int, first: int, second: int, *unused: int) -> int:
    if message == _MOUSE_ACTIVATE:
        return _DO_NOT
    return int(_controls.DefSubclassProc(window, message, first, second))


_PROCEDURE = ctypes.WINFUNCTYPE(wintypes.LPARAM, *_MESSAGE, wintypes.WPARAM, wintypes.WPARAM)(_answer)


def _is_down(code: int) -> bool:
    return bool(_user.GetAsyncKeyState(code) & 0x8000)


def _virtual_keys(name: str) -> list[int]:
    if key := MODIFIERS.get(name) or NAMED_KEYS.get(name):
        return [key.windows]
    if name.isalnum():
        return [ord(name.upper())]
    if (found := ctypes.c_short(_user.VkKeyScanW(ord(name))).value) < 0:
        raise HostError(f"This keyboard layout has no key for '{name}'.")
    held = [modifier for bit, modifier in enumerate(("shift", "ctrl", "alt")) if found >> 8 & 1 << bit]
    return [*(MODIFIERS[modifier].windows for modifier in held), found & 0xFF]


def _strike(keys: list[_KeyboardInput]) -> None:
    strokes = keys + [_KeyboardInput(key.code, key.character, key.flags | _RELEASE) for key in reversed(keys)]
    inputs = (_Input * len(strokes))(*(_Input(_KEYBOARD_INPUT, stroke) for stroke in strokes))
    if _user.SendInput(len(inputs), inputs, ctypes.sizeof(_Input)) != len(inputs):
        raise HostError("Windows blocked the keys. A program that runs as administrator takes none from us.")
