"""Which keys are safe in which application. A chord is X keysym names joined by `+`."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from talon_model.base.errors import HostError
from talon_model.hosts.os.programs import Session
from talon_model.hosts.shared.applications import Kind, copy_key, kind_of


class NamedKey(NamedTuple):
    spoken: str  # Talon's name for it
    windows: int  # its virtual key code
    macos: int | None  # its place on the keyboard


_MAC_FUNCTION_KEYS = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111)
MODIFIERS = {
    "ctrl": NamedKey("ctrl", 0x11, 59),
    "shift": NamedKey("shift", 0x10, 56),
    "alt": NamedKey("alt", 0x12, 58),
    "super": NamedKey("super", 0x5B, None),
    "cmd": NamedKey("cmd", 0x11, 55),
}
NAMED_KEYS = {
    "Return": NamedKey("enter", 0x0D, 36),
    "Tab": NamedKey("tab", 0x09, 48),
    "space": NamedKey("space", 0x20, 49),
    "Escape": NamedKey("escape", 0x1B, 53),
    "BackSpace": NamedKey("backspace", 0x08, 51),
    "Delete": NamedKey("delete", 0x2E, 117),
    "Insert": NamedKey("insert", 0x2D, None),
    "Home": NamedKey("home", 0x24, 115),
    "End": NamedKey("end", 0x23, 119),
    "Prior": NamedKey("pageup", 0x21, 116),
    "Next": NamedKey("pagedown", 0x22, 121),
    "Left": NamedKey("left", 0x25, 123),
    "Right": NamedKey("right", 0x27, 124),
    "Up": NamedKey("up", 0x26, 126),
    "Down": NamedKey("down", 0x28, 125),
    "Menu": NamedKey("menu", 0x5D, None),
    "plus": NamedKey("plus", 0xBB, 69),
    **{
        f"F{rank + 1}": NamedKey(f"f{rank + 1}", 0x70 + rank, at)
        for rank, at in enumerate(_MAC_FUNCTION_KEYS)
    },
}
_BY_TALONS_NAME = {key.spoken: name for name, key in NAMED_KEYS.items()}
_BY_TALONS_NAME |= {"return": "Return", "esc": "Escape", "minus": "-", "+": "plus"}


@dataclass(frozen=True)
class Keys:
    copy: tuple[str, ...] = ("ctrl+c",)  # none where no key is safe
    paste: tuple[str, ...] = ("ctrl+v",)
    select_all: tuple[str, ...] = ("ctrl+a",)
    line_start: str = "Home"
    line_end: str = "End"
    copies_to_primary: bool = False
    pastes_from_primary: bool = False
    paste_replaces: bool = True


def keys_for(kind: Kind | None, session: Session, application: str = "") -> Keys:
    """A kind of None is a window that could be anything."""
    if session == "macos":
        return Keys(("cmd+c",), ("cmd+v",), ("cmd+a",), "cmd+Left", "cmd+Right")
    if kind == "ordinary":
        return Keys()
    # Ctrl+C would interrupt a terminal's program, in a web page too. Ctrl+Insert never does.
    cautious = Keys(copy=("ctrl+Insert",))
    if kind == "emacs":
        emacs = Keys(paste=("shift+Insert",), select_all=("ctrl+x", "h"), paste_replaces=False)
        # After any command, such as the harmless `C-x =`, Emacs puts an active region in PRIMARY.
        return replace(emacs, copy=("ctrl+x", "=") if session != "windows" else (), copies_to_primary=True)
    if kind == "terminal" and session == "wayland":
        # There the last highlight may be another window's, and nothing says whose it is.
        return Keys(
            copy=(chord_of(copy_key(application) or "ctrl-insert", session),), paste=("ctrl+shift+v",)
        )
    if kind == "terminal":
        pasting = replace(cautious, paste=("shift+Insert",))
        return pasting if session == "windows" else replace(pasting, copy=(), pastes_from_primary=True)
    return cautious


def chord_of(key: str, session: Session) -> str:
    """From Talon's name, such as `shift-tab`. `cmd` is Command on macOS, and Ctrl elsewhere."""
    *modifiers, last = ["minus"] if key == "-" else key.lower().split("-")
    same = {"super": "cmd"} if session == "macos" else {"cmd": "ctrl"}
    modifiers = [same.get(name, name) for name in modifiers]
    name = _BY_TALONS_NAME.get(last, last)
    is_known = name in NAMED_KEYS or (len(name) == 1 and name.isascii() and name.isprintable())
    if not is_known or not MODIFIERS.keys() >= set(modifiers):
        raise HostError(f"I know no key called '{key}'. Name one such as enter, tab, escape or control S.")
    return "+".join([*dict.fromkeys(modifiers), name])


def kind_of_process(names: Sequence[str], process: int | None) -> Kind:
    """On Linux, by a program's `names`, best first, and by what /proc shows of it."""
    folder = Path("/proc", str(process))
    with suppress(OSError):
        names = [*names, (folder / "comm").read_text(errors="replace").strip()]
    kind = kind_of(*names)
    # Whatever its name, a program that holds the master side of a pseudo-terminal shows a terminal.
    with suppress(OSError):
        if kind == "ordinary" and any(os.readlink(fd).endswith("/ptmx") for fd in (folder / "fd").iterdir()):
            return "workbench"
        if kind == "ordinary" and (folder / "exe").resolve().with_name("resources.pak").exists():
            return "browser"  # built on Electron
    return kind
