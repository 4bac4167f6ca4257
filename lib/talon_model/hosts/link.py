"""Finding a resident process, and starting it. This is on the path of every command, so it imports little."""

import json
import os
import sys

from talon_model.base.errors import UserError
from talon_model.base.locations import ADDRESS_FILE, PACKAGE, state_folder
from talon_model.hosts.shared.connection import ENGINE_GONE, Connection
from talon_model.hosts.shared.connection import Message as Message
from talon_model.hosts.shared.connection import model_variables as model_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class EngineGone(UserError):
    def __init__(self) -> None:
        super().__init__(ENGINE_GONE)


class Link(Connection):
    broken = EngineGone

    def result(self, on_effect: "Callable[[Message], None]" = lambda effect: None) -> Message:
        """The effect of that name. Those before it go to `on_effect`."""
        for effect in self:
            if effect["effect"] == "result":
                return effect
            on_effect(effect)
        raise EngineGone()


class Resident:
    """The engine, or a desktop helper. While it runs, a file in the state folder has its address."""

    def __init__(self, name: str, module: str, file_name: str) -> None:
        self.name, self.module, self.file_name = name, module, file_name

    def address(self) -> Message | None:
        """Its `port`, `token`, `pid` and `package`."""
        try:
            with open(os.path.join(state_folder(), self.file_name), "rb") as file:
                address: Message = json.loads(file.read())
            if sys.platform != "win32":
                os.kill(address["pid"], 0)  # The port of one that has died may be someone else's by now.
            return address if {"port", "token"} <= address.keys() else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def try_link(self, route: str, opening: Message) -> Link | None:
        """None unless it answers. One of another installation is told to quit."""
        if (address := self.address()) is None:
            return None
        try:
            if address.get("package") == PACKAGE or route == "/quit":
                return Link(address, route, opening)
            Link(address, "/quit", {}).close()
        except TimeoutError as error:
            advice = f"End process {address['pid']}, and try again."
            raise UserError(f"The {self.name} does not answer. {advice}") from error
        except OSError:
            pass
        return None

    def open_link(self, route: str, opening: Message) -> Link:
        """Starts it if need be."""
        if link := self.try_link(route, opening):
            return link
        from talon_model.hosts.spawn import start_resident

        return start_resident(self.module, self.name, lambda: self.try_link(route, opening))


ENGINE = Resident("engine", "talon_model.engine", ADDRESS_FILE)
open_link = ENGINE.open_link


def desktop_helper(file_name: str = "") -> Resident:
    """There is one for each home and display, and `:0` and `:0.0` are one."""
    import zlib

    display = f"{os.environ.get('WAYLAND_DISPLAY', '')} {os.environ.get('DISPLAY', '').removesuffix('.0')}"
    file_name = file_name or f"desktop-{zlib.crc32(os.fsencode(display)):08x}.json"
    return Resident("desktop helper", "talon_model.hosts.desktop.helper", file_name)


def action(name: str, **arguments: object) -> Message:
    """The first message that asks for it."""
    return {"action": {"name": name, "arguments": arguments}, "variables": model_variables()}


def open_panels_tags() -> frozenset[str]:
    """The panel may be any host's, so the engine is asked. One that is not running has none."""
    try:
        if link := ENGINE.try_link("/command", action("status")):
            with link:
                return frozenset(link.result()["result"].get("tags", ()))
    except EngineGone:
        pass
    return frozenset()
