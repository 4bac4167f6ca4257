"""The clipboard, through Mutter's remote desktop, or through the data-control protocol of other desktops."""

import os
import select
import sys
import threading
import time
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from talon_model.base.errors import HostError
from talon_model.base.processes import module_command, module_environment
from talon_model.hosts.os.clipboard import FORMATTED_TYPES, IMAGE_TYPES, IN_UTF8, Clipboard, ReadWatch
from talon_model.hosts.os.programs import launch
from talon_model.hosts.os.wayland.remote import MutterRemote
from talon_model.hosts.os.wayland.wire import Wire, first_string

_TEXT_TYPES = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain")
# Clipboard managers leave what bears this mark out of their history.
_TRANSIENT = {"x-kde-passwordManagerHint": b"secret"}
_TRANSFER_SECONDS, _HANDOVER_SECONDS = 2, 15
_MOST_TRIES = 40
# The two have the same messages.
_MANAGERS = ("ext_data_control_manager_v1", "zwlr_data_control_manager_v1")
_CREATE_SOURCE, _GET_DEVICE, _OFFER, _RECEIVE, _DESTROY = 0, 1, 0, 0, 1  # requests
_NEW_OFFER, _SEND = 0, 0  # events

Formats = dict[str, bytes]


class _ServedClipboard(Clipboard[Formats]):
    """We serve what we offer, and so see each read."""

    managers_seconds = 0.0  # for which a read of new contents may be a clipboard manager's

    def __init__(self) -> None:
        self._own: Formats = {}
        self._is_ours = False
        self._was_read = threading.Event()

    @abstractmethod
    def _offered(self) -> list[str]:
        """The types on the clipboard. It also brings `_is_ours` up to date."""

    @abstractmethod
    def _open_pipe(self, name: str) -> IO[bytes]: ...

    def text(self) -> str:
        found = self._first_of(*_TEXT_TYPES, "text/html")
        return found[1].decode(errors="replace").removeprefix(IN_UTF8) if found else ""

    def image(self) -> tuple[str, bytes] | None:
        return self._first_of(*IMAGE_TYPES)

    def write(self, text: str) -> None:
        self.restore(_as_formats(text))

    def formatted(self) -> dict[str, str]:
        found = self._first_of(*FORMATTED_TYPES)
        return {FORMATTED_TYPES[found[0]]: found[1].decode(errors="replace")} if found else {}

    def write_briefly(self, text: str, html: str = "") -> ReadWatch:
        self.restore(_as_formats(text, html) | _TRANSIENT)
        was_read = self._was_read = threading.Event()
        settled = time.monotonic() + self.managers_seconds

        def watch(process: int, seconds: float) -> bool:
            time.sleep(max(settled - time.monotonic(), 0))
            if is_read := was_read.wait(seconds):
                was_read.clear()
            return is_read

        return watch

    def save(self) -> Formats:
        # An owner may render a dozen image formats on demand. A name with no slash is one of X's requests.
        names = [name for name in self._offered() if "/" in name or name in (*_TEXT_TYPES, *_TRANSIENT)]
        kept = [name for name in names if not name.startswith("image/") or name in IMAGE_TYPES]
        contents, deadline = {}, time.monotonic() + _TRANSFER_SECONDS
        for name in sorted(kept or names, key=lambda name: name not in (*_TEXT_TYPES, "image/png")):
            if time.monotonic() < deadline and (data := self._read(name)):
                contents[name] = data
        return contents

    def _first_of(self, *wanted: str) -> tuple[str, bytes] | None:
        offered = self._offered()
        return next(((name, self._read(name)) for name in wanted if name in offered), None)

    def _read(self, name: str) -> bytes:
        if self._is_ours:
            return self._own.get(name, b"")
        pieces: list[bytes] = []
        # The owner may have changed or frozen since it named its types.
        with suppress(HostError), self._open_pipe(name) as pipe:
            while select.select([pipe], [], [], _TRANSFER_SECONDS)[0]:
                if not (piece := os.read(pipe.fileno(), 1 << 16)):
                    return b"".join(pieces)
                pieces.append(piece)
        return b""

    def _serve(self, name: str, send: Callable[[], None]) -> threading.Thread:
        if name not in _TRANSIENT:
            self._was_read.set()
        (writer := threading.Thread(target=send, daemon=True)).start()
        return writer


class MutterClipboard(_ServedClipboard):
    """Mutter keeps the text once we have gone."""

    def __init__(self, remote: MutterRemote) -> None:
        super().__init__()
        self._remote, remote.on_clipboard = remote, self._heard
        self._types: list[str] = []
        self._writers: list[threading.Thread] = []

    def restore(self, contents: Formats) -> None:
        # With no owner at all, Mutter would offer its own copy of what we last put there.
        self._own = contents or _as_formats("")
        self._remote.ask_clipboard("SetSelection", "a{sv}", {"mime-types": ("as", list(self._own))})
        # Mutter reads a new clipboard at once, and that is no paste.
        self._remote.catch_up()
        self._is_ours = True

    def close(self) -> None:
        for writer in self._writers:
            writer.join(_TRANSFER_SECONDS)
        self._remote.close()

    def _offered(self) -> list[str]:
        self._remote.clipboard_session()
        self._remote.catch_up()
        return list(self._own) if self._is_ours else self._types

    def _open_pipe(self, name: str) -> Any:
        """Mutter refuses a read for a moment after the last one."""
        for _ in range(_MOST_TRIES):
            with suppress(HostError):
                return self._remote.ask_clipboard("SelectionRead", "s", name)[0]
            time.sleep(self.poll_seconds)
        return self._remote.ask_clipboard("SelectionRead", "s", name)[0]

    def _heard(self, signal: str, arguments: tuple[Any, ...]) -> None:
        if signal == "SelectionOwnerChanged":
            options = {name: value for name, (_, value) in arguments[0].items()}
            types = options.get("mime-types", [])
            self._types = types[0] if isinstance(types, tuple) else types  # It may be wrapped in a structure.
            self._is_ours = options.get("session-is-owner", False)
        elif signal == "SelectionTransfer":
            name, serial = arguments
            data = self._own.get(name, b"")
            writer = self._serve(name, lambda: self._send(data, serial))
            self._writers = [*(each for each in self._writers if each.is_alive()), writer]

    def _send(self, data: bytes, serial: int) -> None:
        with suppress(HostError):
            _pour(data, self._remote.ask_clipboard("SelectionWrite", "u", serial)[0].to_raw_fd())
            self._remote.ask_clipboard("SelectionWriteDone", "ub", serial, True)


class DataControlClipboard(_ServedClipboard):
    """Sway, Hyprland and KDE have this protocol. wl-clipboard speaks it too, but offers only one format."""

    managers_seconds = 0.1

    def __init__(self, selection: str = "CLIPBOARD") -> None:
        super().__init__()
        self._selection, self._wire = selection, Wire()
        self._set_request, self._set_event = (2, 3) if selection == "PRIMARY" else (0, 1)
        self._offers: dict[int, list[str]] = {}  # their types
        self._offer = self._source = 0
        self.replaced = threading.Event()
        manager = self._wire.bind(_MANAGERS[0], 1) or self._wire.bind(_MANAGERS[1], 2)
        if not (manager and (seat := self._wire.bind("wl_seat", 1))):
            self._wire.close()
            raise HostError("This compositor does not share its clipboard. Enable XWayland.")
        self._manager, self._device = manager, self._wire.new(self._heard)
        self._wire.send(manager, _GET_DEVICE, self._device, seat)

    def restore(self, contents: Formats) -> None:
        def heard(event: int, body: bytes) -> None:
            if event == _SEND:
                name, pipe = first_string(body), self._wire.pipes.pop(0)
                self._serve(name, lambda: _pour(contents.get(name, b""), pipe))
                return
            self._wire.send(source, _DESTROY)
            if self._source == source:
                self._is_ours = False
                self.replaced.set()

        source = self._source = self._wire.new(heard) if contents else 0
        self._own, self._is_ours, self.replaced = contents, bool(contents), threading.Event()
        if source:
            self._wire.send(self._manager, _CREATE_SOURCE, source)
        for name in contents:
            self._wire.send(source, _OFFER, name)
        self._wire.send(self._device, self._set_request, source)
        self._wire.catch_up()

    def close(self) -> None:
        """A selection dies with its owner, so a small process of its own takes it over."""
        if self._is_ours and not self.replaced.is_set() and self._wire.reader.is_alive():
            launch([*module_command(__name__), self._selection], environment=module_environment({}))
            if not self.replaced.wait(_HANDOVER_SECONDS):
                raise HostError("The clipboard could not be kept. Run `model doctor`.")
        self._wire.close()

    def keep_until_replaced(self) -> None:
        self.restore(self.save())
        while self._is_ours and self._wire.reader.is_alive():
            self.replaced.wait(_HANDOVER_SECONDS)

    def _offered(self) -> list[str]:
        self._wire.catch_up()
        return list(self._own) if self._is_ours else self._offers.get(self._offer, [])

    def _open_pipe(self, name: str) -> IO[bytes]:
        reading, writing = os.pipe()
        with open(writing, "wb"), self._wire.lock:
            if self._offer:
                self._wire.send(self._offer, _RECEIVE, name, pipe=writing)
        return open(reading, "rb")

    def _heard(self, event: int, body: bytes) -> None:
        offer = int.from_bytes(body, sys.byteorder)
        if event == _NEW_OFFER:
            types = self._offers[offer] = []
            self._wire.handlers[offer] = lambda event, body: types.append(first_string(body))
            return
        if event == self._set_event:
            offer, self._offer = self._offer, offer
        if self._offers.pop(offer, None) is not None:  # It is outdated, or is the other selection's.
            self._wire.send(offer, _DESTROY)


def _pour(data: bytes, pipe: int) -> None:
    with suppress(BrokenPipeError), open(pipe, "wb") as file:  # The reader may give up.
        os.set_blocking(pipe, True)  # type: ignore[attr-defined, unused-ignore]
        file.write(data)


def _as_formats(text: str, html: str = "") -> Formats:
    rich = {"text/html": (IN_UTF8 + html).encode(errors="replace")} if html else {}
    return rich | dict.fromkeys(_TEXT_TYPES, text.encode(errors="replace"))


if __name__ == "__main__":  # takes over what a process that is about to end has copied
    DataControlClipboard(sys.argv[1]).keep_until_replaced()
