"""A host's end of the connection in docs/hosts.md.

This is on the path of every `model` command, so it speaks HTTP itself and imports next to nothing.
"""

from __future__ import annotations

import json
import os
import socket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self

    Message = dict[str, Any]
else:
    Message = dict

# Long enough for an engine that is still importing its libraries on a busy machine.
_GREETING_SECONDS = 60
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
ENGINE_GONE = "The engine stopped before it had finished. Try again: it restarts by itself."
IF_EDITING = "If an edit had begun, `paste response` finishes it, and `model undo` takes it back."


class Connection:
    """One request to a running engine. Iterating gives the engine's messages."""

    broken: Callable[[], Exception] = ConnectionAbortedError

    def __init__(self, address: Message, path: str, opening: Message) -> None:
        self.address = address
        self._socket = socket.socket()
        self._reader = self._socket.makefile("rb")
        head = (
            f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1:{address['port']}\r\n"
            f"Authorization: Bearer {address['token']}\r\nTransfer-Encoding: chunked\r\n\r\n"
        )
        try:
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._socket.settimeout(_GREETING_SECONDS)
            self._socket.connect(("127.0.0.1", address["port"]))
            self._socket.sendall(head.encode() + chunk(opening))
            if not self._reader.readline().startswith(b"HTTP/1.1 200"):
                raise ConnectionRefusedError("not this version's engine")
            while self._reader.readline().strip():
                pass
            self._socket.settimeout(None)
        except OSError:
            self.close()
            raise

    def send(self, message: Message) -> None:
        try:
            self._socket.sendall(chunk(message))
        except OSError as error:
            raise self.broken() from error

    def __iter__(self) -> Iterator[Message]:
        try:
            while size := int(self._reader.readline(), 16):
                yield json.loads(self._reader.read(size + 2))
        except (OSError, ValueError) as error:
            raise self.broken() from error

    def hang_up(self) -> None:
        """Unlike `close`, this wakes a thread that is reading."""
        from contextlib import suppress

        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._reader.close()
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def chunk(message: Message) -> bytes:
    """One message of a chunked HTTP body."""
    line = json.dumps(message).encode() + b"\n"
    return b"%x\r\n%s\r\n" % (len(line), line)


def model_variables() -> dict[str, str]:
    """The `variables` of a first message."""
    return {
        name: value
        for name, value in dict(os.environ).items()
        if name.startswith("OPENAI_") or name.lower().endswith("_proxy") or name in _CERTIFICATE_VARIABLES
    }
