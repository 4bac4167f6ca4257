"""An X selection: CLIPBOARD, or PRIMARY, which holds whatever was last highlighted."""

import time
from functools import partial

from talon_model.hosts.os.clipboard import FORMATTED_TYPES, IMAGE_TYPES, Clipboard, ReadWatch
from talon_model.hosts.os.x11.connection import XConnection
from talon_model.hosts.os.x11.keeper import Keeper
from talon_model.hosts.os.x11.transfer import TEXT_TARGETS, Format, Formats, Silent, fetch, text_formats

# Asking for these has an effect, or tells of the owner rather than of the contents.
_NOT_CONTENTS = {"TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS", "DELETE"}
_NOT_CONTENTS |= {"INSERT_PROPERTY", "INSERT_SELECTION"}
# Clipboard managers leave what bears this mark out of their history.
_TRANSIENT = {"x-kde-passwordManagerHint": Format("x-kde-passwordManagerHint", 8, b"secret")}
_SAVE_SECONDS = 2


class X11Clipboard(Clipboard[Formats]):
    def __init__(self, selection: str = "CLIPBOARD") -> None:
        self._selection = selection
        self._connection = XConnection()
        self._keeper = Keeper(selection)
        self._offered: Formats = {}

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
        self._offer(text_formats(text, html) | _TRANSIENT)
        return partial(self._wait_until_read, self._offered)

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
        self._keeper.ask("owe", contents)
        return contents

    def restore(self, contents: Formats) -> None:
        if contents:
            self._offer(contents)
            self._keeper.ask("owe", None)
        else:
            self._connection.clear(self._selection)

    def close(self) -> None:
        self._offered = {}
        self._keeper.close()
        self._connection.close()

    def _offer(self, contents: Formats) -> None:
        self._keeper.ask("offer", contents)
        self._offered = contents

    def _wait_until_read(self, offered: Formats, process: int, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not (offered is self._offered and self._keeper.ask("was_read", process)):
            if time.monotonic() >= deadline:
                return False
            time.sleep(self.poll_seconds)
        return True

    def _is_ours(self) -> bool:
        return self._keeper.process is not None and self._keeper.process.pid == self.owner_process()

    def _targets(self) -> list[str]:
        if self._is_ours():
            return list(self._offered)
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
        if self._is_ours():
            return self._offered.get(target)
        return fetch(self._connection, self._selection, target)


def _is_rare_image(target: str) -> bool:
    return target.startswith("image/") and target != "image/png"
