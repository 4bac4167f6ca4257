"""An X selection: CLIPBOARD, or PRIMARY, which holds whatever was last highlighted."""

import os
import sys
import time

from talon_model.base.errors import HostError
from talon_model.base.locations import PACKAGE
from talon_model.hosts.os.clipboard import FORMATTED_TYPES, IMAGE_TYPES, Clipboard, ReadWatch
from talon_model.hosts.os.programs import launch
from talon_model.hosts.os.x11.connection import XConnection
from talon_model.hosts.os.x11.transfer import (
    TEXT_TARGETS,
    Format,
    Formats,
    Offer,
    Silent,
    fetch,
    text_formats,
)

# Asking for these has an effect, or tells of the owner rather than of the contents.
_NOT_CONTENTS = {"TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS", "DELETE"}
_NOT_CONTENTS |= {"INSERT_PROPERTY", "INSERT_SELECTION"}
# Clipboard managers leave what bears this mark out of their history.
_TRANSIENT = {"x-kde-passwordManagerHint": Format("x-kde-passwordManagerHint", 8, b"secret")}
_SAVE_SECONDS = 2
_HANDOVER_SECONDS = 15


class X11Clipboard(Clipboard[Formats]):
    def __init__(self, selection: str = "CLIPBOARD") -> None:
        self._selection = selection
        self._connection = XConnection()
        self._offer: Offer | None = None
        self._idle: list[XConnection] = []

    def owner_process(self) -> int | None:
        return self._connection.process_of(self._connection.owner_of(self._selection))

    def text(self) -> str:
        found = self._first_of(TEXT_TARGETS)
        if found is None or not isinstance(found.data, bytes):
            return ""
        try:
            return found.data.decode()
        except UnicodeDecodeError:
            return found.data.decode("latin-1")

    def image(self) -> tuple[str, bytes] | None:
        found = self._first_of(IMAGE_TYPES)
        return (found.type, found.data) if found and isinstance(found.data, bytes) else None

    def write(self, text: str) -> None:
        self.restore(text_formats(text))

    def formatted(self) -> dict[str, str]:
        offered = self._targets()
        for target, name in FORMATTED_TYPES.items():
            if target in offered and (found := self._fetch(target)) and isinstance(found.data, bytes):
                return {name: found.data.decode(errors="replace")}
        return {}

    def write_briefly(self, text: str, html: str = "") -> ReadWatch | None:
        return self.offer(text_formats(text, html) | _TRANSIENT).wait_until_read

    def save(self) -> Formats:
        contents: Formats = {}
        deadline = time.monotonic() + _SAVE_SECONDS
        try:
            # An owner may render a dozen image formats on demand, so the ones that matter go first.
            for target in sorted(self._targets(), key=_is_rare_image):
                if _is_rare_image(target) and contents and time.monotonic() > deadline:
                    break
                if found := self._fetch(target):
                    contents[target] = found
        except Silent:
            pass  # What a frozen owner holds cannot be pasted either, and must not stop the command.
        return contents

    def restore(self, contents: Formats) -> None:
        if contents:
            self.offer(contents)
        else:
            self._connection.clear(self._selection)

    def offer(self, contents: Formats) -> Offer:
        self._offer = Offer(self._selection, contents, self._idle)
        return self._offer

    def close(self) -> None:
        """A selection dies with its owner, so a small process of its own takes it over."""
        if offer := self._standing_offer():
            command = [sys.executable, "-P", "-m", __name__, self._selection]
            launch(command, environment=os.environ | {"PYTHONPATH": os.path.dirname(PACKAGE)})
            if not offer.wait_until_replaced(_HANDOVER_SECONDS):
                raise HostError("The clipboard could not be kept. Run `model doctor`.")
        for connection in self._connection, *self._idle:
            connection.close()

    def _standing_offer(self) -> Offer | None:
        offer = self._offer
        return offer if offer and offer.stands_as(self._connection.owner_of(self._selection)) else None

    def _targets(self) -> list[str]:
        if offer := self._standing_offer():
            return list(offer.formats)
        if not self._connection.owner_of(self._selection):
            return []
        listed = fetch(self._connection, self._selection, "TARGETS")
        if listed is None or isinstance(listed.data, bytes):
            return list(TEXT_TARGETS)
        names = (self._connection.name_of(atom) for atom in listed.data if atom)
        return [name for name in dict.fromkeys(names) if name not in _NOT_CONTENTS]

    def _first_of(self, wanted: tuple[str, ...]) -> Format | None:
        offered = self._targets()
        return next(filter(None, (self._fetch(target) for target in wanted if target in offered)), None)

    def _fetch(self, target: str) -> Format | None:
        if offer := self._standing_offer():
            return offer.formats.get(target)
        return fetch(self._connection, self._selection, target)


def _is_rare_image(target: str) -> bool:
    return target.startswith("image/") and target != "image/png"


if __name__ == "__main__":  # takes over what a process that is about to end has copied
    kept = X11Clipboard(sys.argv[1])
    kept.offer(kept.save()).wait_until_replaced()
