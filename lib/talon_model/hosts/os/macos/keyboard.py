"""Keys as Quartz events. An event names a place on the keyboard, so a letter's is looked up in the layout."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future

import AppKit
import Quartz
from PyObjCTools import AppHelper

from talon_model.base.errors import HostError
from talon_model.hosts.os.keys import MODIFIERS, NAMED_KEYS
from talon_model.hosts.os.macos.permissions import ACCESSIBILITY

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


def press(chords: Sequence[str]) -> None:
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


def type_text(text: str) -> None:
    ACCESSIBILITY.require()
    strokes = plain_strokes()
    for character in text:
        place, flags = strokes.get(character, (0, 0))
        for is_down in True, False:
            _post(place, is_down, flags, character)


def plain_strokes() -> dict[str, tuple[int, int]]:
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
