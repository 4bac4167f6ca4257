"""Wayland's messages. Each has its object's number, its size, its rank in its interface, and arguments."""

import os
import socket
import struct
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue

from talon_model.base.errors import HostError

NO_ANSWER = "The desktop does not answer. Run `model quit`, and try again."
_DISPLAY = 1
_SYNC, _GET_REGISTRY, _BIND = 0, 1, 0  # requests
_DELETE_ID, _GLOBAL = 1, 0  # events
_ANSWER_SECONDS = 5

Handler = Callable[[int, bytes], object]


class Wire:
    def __init__(self) -> None:
        self._socket = connect_to_compositor()
        self.lock = threading.RLock()  # held while a handler runs
        self.pipes: list[int] = []  # that came with events
        self.handlers: dict[int, Handler] = {_DISPLAY: self._display_heard}
        self._globals: dict[str, tuple[int, int]] = {}  # the name and version of each interface
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()
        self._registry = self.new(self._registry_heard)
        self.send(_DISPLAY, _GET_REGISTRY, self._registry)
        self.catch_up()

    def new(self, handler: Handler = lambda event, body: None) -> int:
        with self.lock:
            number = next(number for number in count(1) if number not in self.handlers)
            self.handlers[number] = handler
        return number

    def bind(self, interface: str, version: int) -> int:
        """0 if the compositor lacks it."""
        name, newest = self._globals.get(interface, (0, 0))
        if newest < version:
            return 0
        self.send(self._registry, _BIND, name, interface, version, number := self.new())
        return number

    def send(self, to: int, request: int, *arguments: int | str, pipe: int | None = None) -> None:
        body = b"".join(map(_packed, arguments))
        message = struct.pack("II", to, (8 + len(body)) << 16 | request) + body
        pipes = [] if pipe is None else [pipe]
        try:
            socket.send_fds(self._socket, [message], pipes)  # type: ignore[attr-defined, unused-ignore]
        except OSError as error:
            raise HostError(NO_ANSWER) from error

    def catch_up(self) -> None:
        """Waits until the compositor has dealt with our requests, and we with its events."""
        answers: SimpleQueue[int] = SimpleQueue()
        self.send(_DISPLAY, _SYNC, self.new(lambda event, body: answers.put(event)))
        try:
            answers.get(timeout=_ANSWER_SECONDS)
        except Empty as error:
            raise HostError(NO_ANSWER) from error

    def close(self) -> None:
        with self._socket, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _read(self) -> None:
        data, receive = b"", socket.recv_fds  # type: ignore[attr-defined, unused-ignore]
        with suppress(OSError, HostError):
            while (received := receive(self._socket, 1 << 16, 32))[0]:
                data += received[0]
                self.pipes += received[1]
                while len(data) >= 8 and len(data) >= (head := struct.unpack_from("II", data))[1] >> 16:
                    size, event = divmod(head[1], 1 << 16)
                    with self.lock:
                        self.handlers[head[0]](event, data[8:size])
                    data = data[size:]

    def _display_heard(self, event: int, body: bytes) -> None:
        if event == _DELETE_ID:
            del self.handlers[int.from_bytes(body, sys.byteorder)]

    def _registry_heard(self, event: int, body: bytes) -> None:
        if event == _GLOBAL:
            self._globals.setdefault(first_string(body[4:]), struct.unpack("II", body[:4] + body[-4:]))


def connect_to_compositor() -> socket.socket:
    path = os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ["WAYLAND_DISPLAY"])
    compositor = socket.socket(socket.AF_UNIX)  # type: ignore[attr-defined, unused-ignore]
    if compositor.connect_ex(path):
        compositor.close()
        raise HostError(f"The display {path} cannot be opened. Check WAYLAND_DISPLAY.")
    return compositor


def _packed(argument: int | str) -> bytes:
    if isinstance(argument, int):
        return struct.pack("I", argument)
    data = os.fsencode(argument) + b"\0"
    return struct.pack("I", len(data)) + data + bytes(-len(data) % 4)


def first_string(body: bytes) -> str:
    return os.fsdecode(body[4:].partition(b"\0")[0])
