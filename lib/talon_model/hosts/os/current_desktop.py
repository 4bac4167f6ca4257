"""The desktop and the clipboard of whichever system this is. Only that system's code is loaded."""

import shutil
import sys
from contextlib import closing
from typing import Any

from talon_model.base.errors import HostError
from talon_model.hosts.os.clipboard import Clipboard
from talon_model.hosts.os.desktop import Desktop
from talon_model.hosts.os.programs import NO_DISPLAY, session


def open_desktop() -> Desktop:
    if sys.platform == "win32":
        from talon_model.hosts.os.windows.desktop import WindowsDesktop

        return WindowsDesktop()
    match session():
        case "macos":
            from talon_model.hosts.os.macos.desktop import MacDesktop

            return MacDesktop()
        case "wayland":
            from talon_model.hosts.os.wayland.desktop import WaylandDesktop

            return WaylandDesktop()
        case "x11":
            from talon_model.hosts.os.x11.desktop import X11Desktop

            return X11Desktop()
    raise HostError(NO_DISPLAY)


def read_clipboard() -> dict[str, str]:
    """`text`, or else `image` as a data URL."""
    with closing(_open_clipboard()) as clipboard:
        return clipboard.read()


def write_clipboard(text: str) -> None:
    """It stays there after this process has ended."""
    with closing(_open_clipboard()) as clipboard:
        clipboard.write(text)


def _open_clipboard() -> Clipboard[Any]:
    if sys.platform == "win32":
        from talon_model.hosts.os.windows.clipboard import WindowsClipboard

        return WindowsClipboard()
    match session():
        case "macos":
            from talon_model.hosts.os.macos.clipboard import MacClipboard

            return MacClipboard()
        case "wayland":
            from talon_model.hosts.os.wayland.desktop import open_wayland_clipboard

            return open_wayland_clipboard()
        case "x11":
            from talon_model.hosts.os.x11.clipboard import X11Clipboard

            return X11Clipboard()
    if shutil.which("clip.exe"):
        from talon_model.hosts.os.windows.wsl_clipboard import WslClipboard

        return WslClipboard()
    raise HostError(NO_DISPLAY)
