"""Keys through XTEST, whatever the layout and whatever is held or locked."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from Xlib import XK, X
from Xlib.ext import ge, xinput
from Xlib.protocol import rq

from talon_model.base.errors import HostError
from talon_model.hosts.os.x11.connection import XConnection

_MODIFIERS = {"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L", "super": "Super_L"}
_QWERTY_CODES = {"a": 38, "b": 56, "c": 54, "i": 31, "u": 30, "v": 55, "y": 29, "z": 52}
_FUNCTION_KEYSYMS = range(0xFF00, 0x10000)
_UNICODE_KEYSYMS = 0x1000000
_CORE_KEYBOARD = 0x100
# Caps Lock and sticky keys would change a chord's meaning. Mod2 is Num Lock, which does not.
_MEDDLING = 0xFF & ~X.Mod2Mask
_HOTKEY_SECONDS = 0.7
# A program looks a key up when it gets to it, so a borrowed key must keep its meaning for a while.
_LOOKUP_SECONDS = 0.3


def _xkb_request(opcode: int, *fields: Any) -> rq.Struct:
    return rq.Struct(rq.Card8("opcode"), rq.Opcode(opcode), rq.RequestLength(), *fields)


def _xkb_reply(*fields: Any) -> rq.Struct:
    return rq.Struct(rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength(), *fields)


# python-xlib lacks the XKB extension, of which these three requests are needed.
class _UseExtension(rq.ReplyRequest):
    _request = _xkb_request(0, rq.Card16("major"), rq.Card16("minor"))
    _reply = _xkb_reply(rq.Pad(24))


class _GetState(rq.ReplyRequest):
    _request = _xkb_request(4, rq.Card16("device"), rq.Pad(2))
    _reply = _xkb_reply(rq.Pad(3), rq.Card8("locked"), rq.Card8("group"), rq.Pad(19))


class _LatchLockState(rq.Request):
    _request = _xkb_request(
        5,
        rq.Card16("device"),
        rq.Card8("locks"),
        rq.Card8("locked"),
        rq.Pad(2),
        rq.Card8("latches"),
        rq.Pad(5),
    )


class XKeyboard:
    def __init__(self) -> None:
        self._connection = XConnection()
        self._display = self._connection.display
        xkb = self._display.query_extension("XKEYBOARD")
        if not xkb or not self._display.has_extension("XTEST"):
            raise HostError("This X server cannot be sent keys. Enable its XTEST and XKEYBOARD extensions.")
        self._xkb = {"display": self._display.display, "opcode": xkb.major_opcode}
        _UseExtension(**self._xkb, major=1, minor=0)
        self._borrowed: list[int] = []  # unused keycodes that we have given a meaning, oldest first
        self._known_rows: dict[int, Sequence[int]] = {}
        self._can_watch = self._display.has_extension(xinput.extname)
        self._unexplained = 0  # the presses that the server has told of, less our own
        if self._can_watch:
            self._display.xinput_query_version()

    def watch(self, is_on: bool) -> None:
        """Counts the presses of keys and buttons, without looking at which they are."""
        if self._can_watch:
            mask = xinput.RawKeyPressMask | xinput.RawButtonPressMask if is_on else 0
            xinput.select_events(self._connection.root, [(xinput.AllMasterDevices, [mask])])
        self._read_events()
        self._unexplained, self._known_rows = 0, {}

    def has_user_acted(self) -> bool:
        """Since the last time that this was asked, or the watch began."""
        self._read_events()
        has_acted, self._unexplained = self._unexplained > 0, min(self._unexplained, 0)
        return has_acted

    def free(self) -> None:
        deadline = time.monotonic() + _HOTKEY_SECONDS
        while self._held() and time.monotonic() < deadline:
            time.sleep(0.01)
        if not self._held():
            return
        modifiers = {code for codes in self._display.get_modifier_mapping() for code in codes}
        for code in self._held():
            # The server ignores the release of a key that our own device has not pressed.
            if code in modifiers:
                self._press_down(code)
            self._display.xtest_fake_input(X.KeyRelease, code)
        if self._held():
            raise HostError("A key is being held down. Let go of it, and try again.")

    def missing_keys(self, text: str) -> int:
        with self._unlocked() as group:
            layout = self._layout(group)
        return sum(key not in layout or layout[key][0] in self._borrowed for key in set(map(_keysym, text)))

    def press(self, chords: Sequence[str], may_borrow: bool, check: Callable[[], None]) -> None:
        """A chord of one character types it. What the layout lacks is put on an unused key.

        The server serves nobody else from `check` to the last key, so the focus cannot move in between.
        """
        with self._unlocked() as group:
            layout = self._layout(group)
            if not may_borrow:
                own = {keysym: key for keysym, key in layout.items() if key[0] not in self._borrowed}
                layout = {ord(letter): (code, False) for letter, code in _QWERTY_CODES.items()} | own
            strokes: list[list[int]] = []
            for chord in chords:
                *modifiers, key = chord.split("+") if len(chord) > 1 else [chord]
                if _keysym(key) not in layout:
                    self._send(strokes, check)
                    self._borrow(_keysym(key))
                    strokes, layout = [], self._layout(group)
                code, needs_shift = layout[_keysym(key)]
                names = dict.fromkeys([*modifiers, "shift"] if needs_shift else modifiers)
                strokes.append([*(layout[_keysym(_MODIFIERS[name])][0] for name in names), code])
            self._send(strokes, check)

    def _send(self, strokes: list[list[int]], check: Callable[[], None]) -> None:
        self._display.grab_server()
        try:
            check()
            for codes in strokes:
                for code in codes:
                    self._press_down(code)
                for code in reversed(codes):
                    self._display.xtest_fake_input(X.KeyRelease, code)
        finally:
            self._display.ungrab_server()
            self._display.sync()

    def _press_down(self, code: int) -> None:
        self._display.xtest_fake_input(X.KeyPress, code)
        self._unexplained -= 1

    def _read_events(self) -> None:
        self._unexplained += sum(event.type == ge.GenericEventCode for event in self._connection.events(0))

    def focus(self) -> int:
        """The id of the very window that gets the keys."""
        return int(getattr(focus := self._display.get_input_focus().focus, "id", focus))

    def close(self) -> None:
        for code in self._borrowed:
            self._display.change_keyboard_mapping(code, [(X.NoSymbol, X.NoSymbol)])
        self._display.sync()
        self._connection.close()

    def _held(self) -> list[int]:
        bits = self._display.query_keymap()
        return [code for code in range(256) if bits[code // 8] >> code % 8 & 1]

    @contextmanager
    def _unlocked(self) -> Iterator[int]:
        """Gives the active group: which of the user's layouts is switched on."""
        state = _GetState(**self._xkb, device=_CORE_KEYBOARD)
        meddling = {**self._xkb, "device": _CORE_KEYBOARD, "locks": _MEDDLING, "latches": _MEDDLING}
        _LatchLockState(**meddling, locked=0)
        try:
            yield state.group
        finally:
            _LatchLockState(**meddling, locked=state.locked & _MEDDLING)
            self._read_events()

    def _rows(self) -> dict[int, Sequence[int]]:
        """Reading them is slow, so that is done once for each watch."""
        if not self._known_rows:
            first, last = self._display.display.info.min_keycode, self._display.display.info.max_keycode
            self._known_rows = dict(
                enumerate(self._display.get_keyboard_mapping(first, last - first + 1), first)
            )
        return self._known_rows

    def _layout(self, group: int) -> dict[int, tuple[int, bool]]:
        """Each keysym's keycode, and whether it needs Shift. A row's first four entries are two groups."""
        layout: dict[int, tuple[int, bool]] = {}
        for code, row in self._rows().items():
            if code in self._borrowed or row[0] in _FUNCTION_KEYSYMS:
                layout.setdefault(row[0], (code, False))
            elif group < 2:
                for level in (0, 1):
                    layout.setdefault(row[2 * group + level], (code, bool(level)))
        return layout

    def _borrow(self, keysym: int) -> None:
        # Keycode 8 stands for "no key" in programs that count from the kernel's codes.
        unused = [code for code, row in self._rows().items() if code > 8 and not any(row)]
        if not unused and not self._borrowed:
            raise HostError("The keyboard layout has no key to spare for this. Switch to a Latin layout.")
        if not unused:
            time.sleep(_LOOKUP_SECONDS)
            unused, self._borrowed = self._borrowed, []
            for code in unused:
                self._display.change_keyboard_mapping(code, [(X.NoSymbol, X.NoSymbol)])
        self._display.change_keyboard_mapping(unused[0], [(keysym, keysym)])
        self._borrowed.append(unused[0])
        self._known_rows = {}


def _keysym(key: str) -> int:
    if len(key) > 1:
        return int(XK.string_to_keysym(key))
    return ord(key) if ord(key) < 0x100 else _UNICODE_KEYSYMS + ord(key)
