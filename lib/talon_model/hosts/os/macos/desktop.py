"""macOS, through AppKit and Quartz."""

from collections.abc import Sequence
from typing import Any

import AppKit
import ApplicationServices as ax
import Quartz

from talon_model.base.errors import HostError
from talon_model.hosts.os.desktop import Area, Desktop, Window
from talon_model.hosts.os.macos import keyboard
from talon_model.hosts.os.macos.accessibility import MacAccessibility, window_title
from talon_model.hosts.os.macos.clipboard import MacClipboard
from talon_model.hosts.os.macos.permissions import ACCESSIBILITY
from talon_model.hosts.shared.applications import kind_of

# A program's tips and badges are windows too, and they come and go.
_LEAST_POINTS = 100


class MacDesktop(Desktop):
    """AppKit learns of a change of focus only while the main thread serves events."""

    session = "macos"

    def __init__(self) -> None:
        self.clipboard = MacClipboard()

    def accessibility(self) -> MacAccessibility:
        return MacAccessibility()

    def focused(self) -> Window:
        if (front := AppKit.NSWorkspace.sharedWorkspace().frontmostApplication()) is None:
            return Window()
        process, name = int(front.processIdentifier()), str(front.localizedName() or "")
        number = _top_window(process).get("kCGWindowNumber", 0)
        return Window(f"{process}:{number}", name, kind_of(front.bundleIdentifier() or "", name), process)

    def title(self, window: Window) -> str:
        return window_title(window)

    def activate(self, window: Window) -> None:
        # Since macOS 14, AppKit lets only the active program hand the focus over.
        ACCESSIBILITY.require()
        if ax.AXUIElementSetAttributeValue(
            ax.AXUIElementCreateApplication(window.process), "AXFrontmost", True
        ):
            raise HostError(f"macOS would not switch to {window.application}.")

    def press(self, chords: Sequence[str]) -> None:
        keyboard.press(chords)

    def type(self, text: str) -> None:
        keyboard.type_text(text)

    def can_type(self, text: str, is_read_back: bool = False) -> bool:
        return text.isascii() and set(text) <= keyboard.plain_strokes().keys()

    def check_keys(self) -> str:
        ACCESSIBILITY.require()
        return "sent as Quartz events"

    def active_screen(self) -> Area | None:
        if not (box := _top_window(self.focused().process).get("kCGWindowBounds")):
            return None
        middle = box["X"] + box["Width"] / 2, box["Y"] + box["Height"] / 2
        error, displays, count = Quartz.CGGetDisplaysWithPoint(middle, 1, None, None)
        return area_of(displays[0]) if count and not error else None


def area_of(display: int) -> Area:
    (x, y), (width, height) = Quartz.CGDisplayBounds(display)
    return Area(round(x), round(y), round(width), round(height))


def _top_window(process: int | None) -> Any:
    """Owners and places need no permission, as titles would."""
    windows = Quartz.CGWindowListCopyWindowInfo(
        Quartz.kCGWindowListOptionOnScreenOnly, Quartz.kCGNullWindowID
    )
    for window in windows or ():
        box, is_ordinary = window["kCGWindowBounds"], not window["kCGWindowLayer"]
        is_large = min(box["Width"], box["Height"]) >= _LEAST_POINTS
        if window["kCGWindowOwnerPID"] == process and is_ordinary and is_large:
            return window
    return {}
