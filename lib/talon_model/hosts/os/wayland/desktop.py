"""Wayland. Keys go through the compositor's remote desktop or wtype, and AT-SPI says what has the focus."""

import json
import os
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any

from Xlib import XK

from talon_model.base.errors import HostError
from talon_model.hosts.os.atspi.focus import Atspi
from talon_model.hosts.os.clipboard import Clipboard
from talon_model.hosts.os.desktop import Desktop, Window
from talon_model.hosts.os.programs import output_of
from talon_model.hosts.os.wayland.clipboard import DataControlClipboard, MutterClipboard
from talon_model.hosts.os.wayland.remote import MutterRemote, Remote, Stroke, open_remote
from talon_model.hosts.os.wayland.wire import connect_to_compositor
from talon_model.hosts.os.x11.clipboard import X11Clipboard
from talon_model.hosts.os.x11.connection import XConnection
from talon_model.hosts.shared.applications import kind_of
from talon_model.hosts.shared.steps import Refusal

_MODIFIER_KEYS = {"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L", "super": "Super_L"}
# The kernel's code for the first key of each row of letters. X adds eight to a code.
_QWERTY_ROWS, _FIRST_X_CODE = {16: "qwertyuiop", 30: "asdfghjkl", 44: "zxcvbnm"}, 8
_QWERTY = {letter: first + at for first, row in _QWERTY_ROWS.items() for at, letter in enumerate(row)}


def open_wayland_clipboard() -> Clipboard[Any]:
    """For a host that sends no keys, and so has no reason to ask for remote control."""
    return _clipboard_beside(open_remote(may_use_portal=False))


def _clipboard_beside(remote: Remote | None) -> Clipboard[Any]:
    return MutterClipboard(remote) if isinstance(remote, MutterRemote) else _open_selection("CLIPBOARD")


def _open_selection(name: str) -> Clipboard[Any]:
    try:
        return DataControlClipboard(name)
    except HostError:
        if not os.environ.get("DISPLAY"):
            raise
        return _XWaylandClipboard(name)


class _XWaylandClipboard(X11Clipboard):
    """The compositor keeps it in step with its own. So it is the only reader, and a read proves nothing."""

    def write_briefly(self, text: str, html: str = "") -> None:
        super().write_briefly(text, html)


class WaylandDesktop(Desktop):
    session = "wayland"

    def __init__(self) -> None:
        self._remote = remote = open_remote(may_use_portal=not _has_wtype())
        self.clipboard = _clipboard_beside(remote)
        with suppress(HostError):
            self.primary = _open_selection("PRIMARY")
        # Any thread may ask what has the focus, so that has a connection of its own.
        self._windows, self._windows_lock = Atspi(), threading.Lock()
        self._title = ""

    def accessibility(self) -> Atspi:
        return Atspi()

    def focused(self) -> Window:
        if os.environ.get("SWAYSOCK"):
            for node in _descendants(json.loads(output_of(["swaymsg", "-t", "get_tree"]))):
                if node.get("focused"):
                    name = node.get("app_id") or node.get("window_properties", {}).get("class", "")
                    self._title = node.get("name") or ""
                    return Window(str(node["id"]), name, kind_of(name))
        elif os.environ.get("HYPRLAND_INSTANCE_SIGNATURE"):
            if node := json.loads(output_of(["hyprctl", "-j", "activewindow"])):
                self._title = node["title"]
                return Window(node["address"], node["class"], kind_of(node["class"]))
        else:
            with self._windows_lock, suppress(Refusal):
                window, self._title = self._windows.active_window()
                return window
        return Window()

    def title(self, window: Window) -> str:
        return self._title if window.id else ""

    def activate(self, window: Window) -> None:
        if os.environ.get("SWAYSOCK"):
            output_of(["swaymsg", f"[con_id={window.id}]", "focus"])
        elif os.environ.get("HYPRLAND_INSTANCE_SIGNATURE"):
            output_of(["hyprctl", "dispatch", "focuswindow", f"address:{window.id}"])
        else:
            raise HostError("This desktop lets no program change windows. Say 'model press alt tab'.")

    def press(self, chords: Sequence[str]) -> None:
        self.check_keys()
        if self._remote:
            self._remote.send_keys([stroke for chord in chords for stroke in self._strokes(chord)])
        else:
            # GTK 3 overlooks the last key of wtype's keymap, so an idle one is given that place.
            output_of(["wtype", *chain(*map(_for_wtype, chords)), "-p", "VoidSymbol"])

    def type(self, text: str) -> None:
        output_of(["wtype", "-"], text.encode())

    def can_type(self, text: str) -> bool:
        """A remote desktop silently drops a letter that the layout lacks."""
        return _has_wtype() and not self._remote

    def check_keys(self) -> str:
        if not (self._remote or _has_wtype()):
            raise HostError(
                "Keys cannot be sent on this Wayland desktop. Install its xdg-desktop-portal, or else wtype."
            )
        return f"sent through {self._remote.name if self._remote else 'wtype'}"

    def wait_until_gone(self) -> None:
        with suppress(ConnectionError), connect_to_compositor() as compositor:
            compositor.recv(1)

    @cached_property
    def _xwayland(self) -> XConnection | None:
        with suppress(HostError):
            return XConnection()
        return None

    def _strokes(self, chord: str) -> list[Stroke]:
        keys = [self._key(_MODIFIER_KEYS.get(name, name)) for name in chord.split("+")]
        return [(*key, True) for key in keys] + [(*key, False) for key in reversed(keys)]

    def _key(self, name: str) -> tuple[str, int]:
        """Under a Russian layout the letter V is dropped, but a program still knows Ctrl+V by its place.

        So a letter goes by its place wherever the user's layouts, which XWayland knows, agree on one.
        """
        if name in _QWERTY and self._xwayland:
            rows = self._xwayland.display.get_keyboard_mapping(_FIRST_X_CODE, 60)
            places = [code for code, row in enumerate(rows) if ord(name) in row]
            if len(places) <= 1:
                return "Keycode", places[0] if places else _QWERTY[name]
        return "Keysym", ord(name) if len(name) == 1 else XK.string_to_keysym(name)


def _has_wtype() -> bool:
    # KDE lacks the virtual keyboard that it needs.
    return bool(shutil.which("wtype")) and "KDE" not in os.environ.get("XDG_CURRENT_DESKTOP", "")


def _for_wtype(chord: str) -> list[str]:
    *modifiers, key = chord.replace("super+", "logo+").split("+")
    down, up = ([word for name in modifiers for word in (flag, name)] for flag in ("-M", "-m"))
    return [*down, "-k", hex(ord(key)) if len(key) == 1 and not key.isalnum() else key, *up]


def _descendants(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield node
    for child in node.get("nodes", []) + node.get("floating_nodes", []):
        yield from _descendants(child)
