"""The process that holds what we put on an X selection.

A selection dies with its owner, and Chromium's page hangs for good if the owner dies during a paste.
So the owner is a process of its own, which outlives us.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any

from talon_model.base.errors import HostError
from talon_model.base.locations import PACKAGE
from talon_model.hosts.os.x11.connection import XConnection
from talon_model.hosts.os.x11.transfer import Formats, Offer

_PASTE_SECONDS = 3  # for which a paste may still be on its way


class Keeper:
    """Our end. The process starts when it is first asked for something."""

    def __init__(self, selection: str) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._selection, self._lock = selection, threading.Lock()

    def ask(self, method: str, *arguments: object) -> Any:
        """Calls that method of `_Owner`."""
        with self._lock:
            if self.process is None or self.process.poll() is not None:
                self._start()
            try:
                self._pipe.send((method, arguments))
                return self._pipe.recv()
            except (EOFError, OSError) as error:
                raise HostError("The clipboard could not be written. Run `model doctor`.") from error

    def close(self) -> None:
        """What is on the selection stays there."""
        if self.process and self.process.poll() is None:
            self.ask("owe", None)
            self._pipe.close()

    def _start(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, self._selection],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.path.dirname(PACKAGE)},
                start_new_session=True,
            )
        threading.Thread(target=self.process.wait, daemon=True).start()


class _Owner:
    def __init__(self, selection: str) -> None:
        self._selection = selection
        self._idle: list[XConnection] = []
        self._offer: Offer | None = None
        self._owed: Formats | None = None

    def offer(self, contents: Formats) -> None:
        self._offer = Offer(self._selection, contents, self._idle)

    def owe(self, contents: Formats | None) -> None:
        """What to put back if we are killed."""
        self._owed = contents

    def was_read(self, process: int) -> bool:
        return self._offer is not None and self._offer.was_read(process)

    def outlive(self) -> None:
        if self._offer and self._owed is not None and not self._offer.wait_until_replaced(_PASTE_SECONDS):
            self.offer(self._owed)
        if self._offer:
            self._offer.wait_until_replaced()


if __name__ == "__main__":
    owner, pipe = _Owner(sys.argv[1]), Connection(sys.stdin.fileno())
    with suppress(EOFError, ConnectionError):
        while True:
            name, given = pipe.recv()
            pipe.send(getattr(owner, name)(*given))
    owner.outlive()
