"""What `model doctor` says of the desktop. Nothing here is needed in a terminal, so nothing fails."""

import os
import sys
from collections.abc import Callable
from contextlib import closing

from talon_model.base.errors import HostError
from talon_model.base.health import Finding
from talon_model.hosts.desktop.display import NO_TKINTER
from talon_model.hosts.os import read_clipboard
from talon_model.hosts.os.current_desktop import open_desktop
from talon_model.hosts.os.desktop import Desktop
from talon_model.hosts.os.programs import browser_commands
from talon_model.hosts.os.voice import speaking_command
from talon_model.hosts.shared.steps import Refusal

_SESSION_NAMES = {"x11": "X11", "wayland": "Wayland", "macos": "macOS", "windows": "Windows"}


def findings() -> list[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "display": lambda: _with_desktop(_display),
        "clipboard": _clipboard,
        "keys": lambda: _with_desktop(lambda desktop: desktop.check_keys()),
        "accessibility": lambda: _with_desktop(lambda desktop: desktop.accessibility().check()),
        "popup": _popup,
        "browser": _browser,
        "speech": lambda: speaking_command()[0],
    }
    found = [_finding(subject, check) for subject, check in checks.items()]
    return found + _mac_permissions() if sys.platform == "darwin" else found


def _mac_permissions() -> list[Finding]:
    """System Settings shows one page at a time, so that of the first missing one is opened."""
    from talon_model.hosts.os.macos.permissions import PERMISSIONS

    if (missing := [each for each in PERMISSIONS if each.is_missing()]) and sys.stdout.isatty():
        missing[0].open_page()
    return [
        Finding(f"permission {each.name}", "note", f"{each.without_it}.", each.remedy) for each in missing
    ] or [Finding("permissions", "ok", "None is missing.")]


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, "ok", check())
    except (HostError, Refusal) as error:
        cause, _, remedy = str(error).partition(". ")
        return Finding(subject, "note", f"{cause}.", remedy)


def _with_desktop(check: Callable[[Desktop], str]) -> str:
    with closing(open_desktop()) as desktop:
        return check(desktop)


def _display(desktop: Desktop) -> str:
    if not desktop.focused().id and desktop.session == "wayland":
        raise HostError(
            "The focused window is not known, since it offers no accessibility. "
            "Install at-spi2-core, and restart its program."
        )
    return _SESSION_NAMES[desktop.session]


def _clipboard() -> str:
    read_clipboard()
    return "can be read"


def _popup() -> str:
    if sys.platform == "darwin":
        return "AppKit"
    try:
        import tkinter
    except ImportError as error:
        raise HostError(NO_TKINTER) from error
    if os.environ.get("WAYLAND_DISPLAY") and not os.environ.get("DISPLAY"):
        raise HostError("Tk cannot draw on Wayland alone. Enable XWayland.")
    return f"Tk {tkinter.TkVersion}"


def _browser() -> str:
    if commands := browser_commands():
        return commands[0][0]
    raise HostError("No browser was found. Install one, or set BROWSER.")
