"""The clipboard through the compositor's remote desktop, or else through wl-clipboard."""

import os
import select
import threading
import time
from contextlib import suppress
from typing import Any

from talon_model.base.errors import HostError
from talon_model.hosts.os.clipboard import FORMATTED_TYPES, IMAGE_TYPES, IN_UTF8, Clipboard, ReadWatch
from talon_model.hosts.os.programs import ToolFailed, exit_status, launch, output_of
from talon_model.hosts.os.wayland.remote import Remote

_TEXT_TYPES = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain")
# Clipboard managers leave what bears this mark out of their history.
_TRANSIENT = {"x-kde-passwordManagerHint": b"secret"}
_COPY_SECONDS, _TRANSFER_SECONDS = 10, 2
_MOST_TRIES = 40

Formats = dict[str, bytes]


class WaylandClipboard(Clipboard[Formats]):
    """wl-clipboard holds one format at a time."""

    holds_many_formats = False

    def __init__(self, primary: bool = False) -> None:
        self._which = ["--primary"] if primary else []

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

    def write_briefly(self, text: str, html: str = "") -> ReadWatch | None:
        self.restore(_as_formats(text, html))
        return None

    def save(self) -> Formats:
        found = self._first_of(*IMAGE_TYPES, "text/uri-list", *_TEXT_TYPES, *self._types())
        return dict([found]) if found else {}

    def restore(self, contents: Formats) -> None:
        name = next(iter(contents), "")
        command = ["wl-copy", *self._which, *(["--type", name] if name else ["--clear"])]
        if exit_status(launch(command, contents.get(name, b"")), _COPY_SECONDS) != 0:
            raise HostError("wl-copy could not set the clipboard. Run `model doctor`.")

    def _first_of(self, *wanted: str) -> tuple[str, bytes] | None:
        offered = self._types()
        return next(((name, self._read(name)) for name in wanted if name in offered), None)

    def _types(self) -> list[str]:
        return self._paste("--list-types").decode(errors="replace").splitlines()

    def _read(self, name: str) -> bytes:
        return self._paste("--no-newline", "--type", name)

    def _paste(self, *options: str) -> bytes:
        try:
            return output_of(["wl-paste", *self._which, *options])
        except ToolFailed as error:
            # It fails on an empty clipboard too, and on one that has changed since its types were listed.
            if "connect" in str(error):
                raise
            return b""


class RemoteClipboard(WaylandClipboard):
    """We serve what we offer, and so see each read. The compositor keeps the text once we have gone."""

    holds_many_formats = True

    def __init__(self, remote: Remote) -> None:
        self._remote, remote.on_clipboard = remote, self._heard
        self._offered: list[str] = []  # by another program
        self._own: Formats = {}
        self._is_ours = False
        self._was_read = threading.Event()
        self._writers: list[threading.Thread] = []

    def write_briefly(self, text: str, html: str = "") -> ReadWatch:
        self.restore(_as_formats(text, html) | _TRANSIENT)
        was_read = self._was_read

        def watch(process: int, seconds: float) -> bool:
            if is_read := was_read.wait(seconds):
                was_read.clear()
            return is_read

        return watch

    def save(self) -> Formats:
        # An owner may render a dozen image formats on demand. A name with no slash is one of X's requests.
        names = [name for name in self._types() if "/" in name or name in (*_TEXT_TYPES, *_TRANSIENT)]
        kept = [name for name in names if not name.startswith("image/") or name in IMAGE_TYPES]
        contents, deadline = {}, time.monotonic() + _TRANSFER_SECONDS
        for name in sorted(kept, key=lambda name: name not in (*_TEXT_TYPES, "image/png")):
            if time.monotonic() < deadline and (data := self._read(name)):
                contents[name] = data
        return contents

    def restore(self, contents: Formats) -> None:
        self._remote.start_clipboard()
        # With no owner at all, Mutter would offer its own copy of what we last put there.
        self._own = contents or _as_formats("")
        types = {f"mime{self._remote.separator}types": ("as", list(self._own))}
        self._remote.ask_clipboard("SetSelection", "a{sv}", types)
        # Mutter reads a new clipboard at once, and that is no paste.
        self._remote.catch_up()
        self._is_ours, self._was_read = True, threading.Event()

    def close(self) -> None:
        for writer in self._writers:
            writer.join(_TRANSFER_SECONDS)
        self._remote.close()

    def _types(self) -> list[str]:
        self._remote.start_clipboard()
        self._remote.catch_up()
        return list(self._own) if self._is_ours else self._offered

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

    def _open_pipe(self, name: str) -> Any:
        """Mutter refuses a read for a moment after the last one."""
        for _ in range(_MOST_TRIES):
            with suppress(HostError):
                return self._remote.ask_clipboard("SelectionRead", "s", name)[0]
            time.sleep(self.poll_seconds)
        return self._remote.ask_clipboard("SelectionRead", "s", name)[0]

    def _heard(self, signal: str, arguments: tuple[Any, ...]) -> None:
        if signal == "SelectionOwnerChanged":
            options = {name.replace("_", "-"): value for name, (_, value) in arguments[0].items()}
            types = options.get("mime-types", [])
            # Mutter wraps the list in a structure.
            self._offered = types[0] if isinstance(types, tuple) else types
            self._is_ours = options.get("session-is-owner", False)
        elif signal == "SelectionTransfer":
            name, serial = arguments
            writer = threading.Thread(target=self._send, args=[self._own.get(name, b""), serial], daemon=True)
            self._writers = [*(each for each in self._writers if each.is_alive()), writer]
            writer.start()
            if name not in _TRANSIENT:
                self._was_read.set()

    def _send(self, data: bytes, serial: int) -> None:
        with suppress(HostError, BrokenPipeError):  # The reader has given up.
            with self._remote.ask_clipboard("SelectionWrite", "u", serial)[0].to_file("wb") as pipe:
                os.set_blocking(pipe.fileno(), True)
                pipe.write(data)
            self._remote.ask_clipboard("SelectionWriteDone", "ub", serial, True)


def _as_formats(text: str, html: str = "") -> Formats:
    rich = {"text/html": (IN_UTF8 + html).encode(errors="replace")} if html else {}
    return rich | dict.fromkeys(_TEXT_TYPES, text.encode(errors="replace"))
