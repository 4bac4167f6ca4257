"""macOS, through AppKit and Quartz. A key event names a place, so a letter's is looked up in the layout."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

import AppKit
import ApplicationServices as ax
import Quartz
from PyObjCTools import AppHelper

from talon_model.base.errors import HostError
from talon_model.hosts.os.desktop import Area, Desktop, Window
from talon_model.hosts.os.keys import MODIFIERS, NAMED_KEYS
from talon_model.hosts.os.macos.accessibility import MacAccessibility, window_title
from talon_model.hosts.os.macos.clipboard import MacClipboard
from talon_model.hosts.os.macos.permissions import ACCESSIBILITY
from talon_model.hosts.shared.applications import kind_of

# A program's tips and badges are windows too, and they come and go.
_LEAST_POINTS = 100
# Where a layout has no Latin letters, shortcuts keep the American places.
_PLACES = {letter: place for place, letter in enumerate("asdfhgzxcv bqweryt")}
_PLACES |= {"o": 31, "u": 32, "i": 34, "p": 35, "l": 37, "j": 38, "k": 40, "n": 45, "m": 46}
_PLACES |= {name: key.macos for name, key in (MODIFIERS | NAMED_KEYS).items() if key.macos}
# AppKit's modifier flags have the same values.
_FLAGS = {"cmd": Quartz.kCGEventFlagMaskCommand, "shift": Quartz.kCGEventFlagMaskShift}
_FLAGS |= {"ctrl": Quartz.kCGEventFlagMaskControl, "alt": Quartz.kCGEventFlagMaskAlternate}
_RETURN, _TAB = 36, 48
_CHARACTER_PLACES = [place for place in range(51) if place not in (_RETURN, _TAB)]
_LAYOUT_SECONDS = 5


class MacDesktop(Desktop):
    """AppKit learns of a change of focus only while the main thread serves events."""

    session = "macos"

    def __init__(self) -> None:
        self.clipboard = MacClipboard()
        self._user_inputs = 0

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
        ACCESSIBILITY.require()  # Without it, events are dropped in silence.
        has_letter = any(len(chord.rpartition("+")[2]) == 1 for chord in chords)
        # Some layouts move their letters while Command is held.
        places = _PLACES | (_layout(_FLAGS["cmd"]) if has_letter else {})
        for chord in chords:
            names, flags = chord.split("+"), 0
            if names[-1] not in places:
                raise HostError(f"This keyboard has no key for '{names[-1]}'.")
            for name in names:
                _post(places[name], True, flags := flags | _FLAGS.get(name, 0))
            for name in reversed(names):
                _post(places[name], False, flags := flags & ~_FLAGS.get(name, 0))

    def type(self, text: str) -> None:
        ACCESSIBILITY.require()
        strokes = _plain_strokes()
        for character in text:
            place, flags = strokes.get(character, (0, 0))
            for is_down in True, False:
                _post(place, is_down, flags, character)

    def can_type(self, text: str) -> bool:
        return text.isascii() and set(text) <= _plain_strokes().keys()

    def check_keys(self) -> str:
        ACCESSIBILITY.require()
        return "sent as Quartz events"

    def active_screen(self) -> Area | None:
        if not (box := _top_window(self.focused().process).get("kCGWindowBounds")):
            return None
        middle = box["X"] + box["Width"] / 2, box["Y"] + box["Height"] / 2
        error, displays, count = Quartz.CGGetDisplaysWithPoint(middle, 1, None, None)
        return area_of(displays[0]) if count and not error else None

    def _has_user_acted(self) -> bool:
        """This counts what the hardware sends, and so none of our own keys."""
        kinds = Quartz.kCGEventKeyDown, Quartz.kCGEventLeftMouseDown
        hardware, before = Quartz.kCGEventSourceStateHIDSystemState, self._user_inputs
        self._user_inputs = sum(Quartz.CGEventSourceCounterForEventType(hardware, kind) for kind in kinds)
        return self._user_inputs != before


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


def _plain_strokes() -> dict[str, tuple[int, int]]:
    """The place and flags of each character that one key gives. A remote desktop heeds nothing else."""
    return {
        character: (place, flags)
        for flags in (_FLAGS["shift"], 0)
        for character, place in _layout(flags).items()
    }


def _post(place: int, is_down: bool, flags: int, character: str = "") -> None:
    # A source of our own, so that neither Caps Lock nor a hotkey that is still held joins in.
    source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStatePrivate)
    event = Quartz.CGEventCreateKeyboardEvent(source, place, is_down)
    Quartz.CGEventSetFlags(event, flags)
    if character:
        Quartz.CGEventKeyboardSetUnicodeString(event, len(character.encode("utf-16-le")) // 2, character)
    Quartz.CGEventPost(Quartz.kCGSessionEventTap, event)


def _layout(flags: int) -> dict[str, int]:
    """macOS ends a process that reads the layout on any thread but the main one."""
    found: Future[dict[str, int]] = Future()

    def read() -> None:
        found.set_result({_character_at(place, flags): place for place in _CHARACTER_PLACES})

    if threading.current_thread() is threading.main_thread():
        read()
    else:
        AppHelper.callAfter(read)
    try:
        return found.result(_LAYOUT_SECONDS)
    except TimeoutError as error:
        raise HostError("The keyboard's layout cannot be read. Run `model quit`, and try again.") from error


def _character_at(place: int, flags: int) -> str:
    event = Quartz.CGEventCreateKeyboardEvent(None, place, True)
    Quartz.CGEventSetFlags(event, flags)
    key = AppKit.NSEvent.eventWithCGEvent_(event)
    # The first follows a change of layout, and gives nothing on macOS 13.
    return str(key.charactersByApplyingModifiers_(flags) or key.characters() or "")
