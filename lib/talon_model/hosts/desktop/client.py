"""The `model --desktop` end of the resident helper. Like `hosts.link`, it imports next to nothing."""

from __future__ import annotations

import json
import os
import sys
import zlib
from contextlib import suppress

from talon_model.base.errors import UserError
from talon_model.base.locations import PACKAGE, state_folder
from talon_model.hosts.link import EngineGone, Link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from talon_model.hosts.link import Message

_PREFIX, _SUFFIX = "desktop-", ".json"


def address_file() -> str:
    """Where a helper is found. There is one for each home and display, and `:0` and `:0.0` are one."""
    display = f"{os.environ.get('WAYLAND_DISPLAY', '')} {os.environ.get('DISPLAY', '').removesuffix('.0')}"
    return os.path.join(state_folder(), f"{_PREFIX}{zlib.crc32(os.fsencode(display)):08x}{_SUFFIX}")


def run_on_desktop(opening: Message, on_progress: Callable[[Message], None]) -> Message:
    """Returns the `result`. Leaving this function early, as an interrupt does, cancels the command."""
    request = {"opening": opening, "environment": dict(os.environ), "package": PACKAGE}
    with (
        _try_helper(address_file(), "/command", request) or _start_helper(request) as link,
        suppress(EngineGone),
    ):
        for message in link:
            if message["effect"] == "result":
                return dict(message["result"])
            on_progress(message)
    log = os.path.join(state_folder(), "desktop helper.log")
    raise UserError(f"The desktop helper stopped before it had finished. Try again, or see {log}.")


def quit_helpers() -> None:
    """Those of every display. Each has ended, or all but, when this returns."""
    folder = state_folder()
    for name in os.listdir(folder) if os.path.isdir(folder) else []:
        is_address = name.startswith(_PREFIX) and name.endswith(_SUFFIX)
        if is_address and (link := _try_helper(os.path.join(folder, name), "/quit", {})):
            with link, suppress(EngineGone):
                list(link)


def _start_helper(request: Message) -> Link:
    from talon_model.hosts.os.programs import NO_DISPLAY, session
    from talon_model.hosts.spawn import start_resident

    if session() is None:
        raise UserError(f"{NO_DISPLAY} In a terminal, leave --desktop out.")
    return start_resident(
        "talon_model.hosts.desktop.helper",
        "desktop helper",
        lambda: _try_helper(address_file(), "/command", request),
    )


def _try_helper(path: str, route: str, request: Message) -> Link | None:
    try:
        with open(path, "rb") as file:
            address = json.loads(file.read())
        if sys.platform != "win32":
            # The port of a helper that has died may be someone else's by now.
            os.kill(address["pid"], 0)
        return Link(address, route, request)
    except TimeoutError as error:
        raise UserError(
            f"The desktop helper does not answer. End process {address['pid']}, and try again."
        ) from error
    except (OSError, ValueError, LookupError, TypeError):
        return None
