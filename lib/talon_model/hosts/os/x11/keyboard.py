"""Keys through XTEST, whatever the layout and whatever is held or locked."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from Xlib import XK, X
from Xlib.protocol import rq

from talon_model.base.errors import HostError
from talon_model.hosts.os.x11.connection import Connection

_MODIFIERS = {"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L", "super": "Super_L"}
_QWERTY_CODES = {"a": 38, "c": 54, "v": 55, "y": 29, "z": 52}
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


class Keyboard:
    def __init__(self) -> None:
        self._connection = Connection()
        self._display = self._connection.display
        xkb = self._display.query_extension("XKEYBOARD")
        if not xkb or not self._display.has_extension("XTEST"):
            raise HostError("This X server cannot be sent keys. Enable its XTEST and XKEYBOARD extensions.")
        self._xkb = {"display": self._display.display, "opcode": xkb.major_opcode}
        _UseExtension(**self._xkb, major=1, minor=0)
        self._borrowed: list[int] = []  # unused keycodes that we have given a meaning, oldest first

    def free(self) -> None:
        deadline = time.monotonic() + _HOTKEY_SECONDS
        while self._held() and time.monotonic() < deadline:
            time.sleep(0.01)
        modifiers = {code for codes in self._display.get_modifier_mapping() for code in codes}
        for code in self._held():
            # The server ignores the release of a key that our own device has not pressed.
            if code in modifiers:
                self._display.xtest_fake_input(X.KeyPress, code)
            self._display.xtest_fake_input(X.KeyRelease, code)
        if self._held():
            raise HostError("A key is being held down. Let go of it, and try again.")

    def missing_keys(self, text: str) -> int:
        with self._unlocked() as group:
            layout = self._layout(group)
        return sum(key not in layout or layout[key][0] in self._borrowed for key in set(map(_keysym, text)))

    def press(self, chords: Sequence[str], may_borrow: bool) -> None:
        """A chord of one character types it. What the layout lacks is put on an unused key."""
        with self._unlocked() as group:
            layout = self._layout(group)
            if not may_borrow:
                own = {keysym: key for keysym, key in layout.items() if key[0] not in self._borrowed}
                layout = {ord(letter): (code, False) for letter, code in _QWERTY_CODES.items()} | own
            for chord in chords:
                *modifiers, key = chord.split("+") if len(chord) > 1 else [chord]
                if _keysym(key) not in layout:
                    self._borrow(_keysym(key))
                    layout = self._layout(group)
                code, needs_shift = layout[_keysym(key)]
                names = dict.fromkeys(modifiers + ["shift"] * needs_shift)
                codes = [*(layout[_keysym(_MODIFIERS[name])][0] for name in names), code]
                for code in codes:
                    self._display.xtest_fake_input(X.KeyPress, code)
                for code in reversed(codes):
                    self._display.xtest_fake_input(X.KeyRelease, code)
                self._display.sync()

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
            # Every client is told of each change of mapping, and nothing else here reads events.
            list(self._connection.events(0))

    def _rows(self) -> dict[int, Sequence[int]]:
        server = self._display.display.info
        rows = self._display.get_keyboard_mapping(
            server.min_keycode, server.max_keycode - server.min_keycode + 1
        )
        return dict(enumerate(rows, server.min_keycode))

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


def _keysym(key: str) -> int:
    if len(key) > 1:
        return int(XK.string_to_keysym(key))
    return ord(key) if ord(key) < 0x100 else _UNICODE_KEYSYMS + ord(key)
