"""A connection to the X server. Each is used by one thread at a time."""

import io
import os
import select
import time
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from threading import Lock
from typing import Any

from Xlib import X, display, error
from Xlib.ext import res
from Xlib.protocol import request
from Xlib.xobject.drawable import Window

from talon_model.base.errors import HostError

# python-xlib registers its extensions in tables that all connections share.
_connecting = Lock()


class XConnection:
    def __init__(self) -> None:
        try:
            # python-xlib prints its warnings, and standard output may be the user's document.
            with _connecting, redirect_stdout(io.StringIO()):
                self.display: Any = display.Display()
        except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as problem:
            raise HostError(
                f"The display {os.environ.get('DISPLAY')} cannot be opened. Check DISPLAY and XAUTHORITY."
            ) from problem
        # Another program's window can vanish between any two requests about it.
        self.display.set_error_handler(lambda *failure: None)
        self.root: Window = self.display.screen().root

    def atom(self, name: str) -> int:
        return int(self.display.get_atom(name))

    def name_of(self, atom: int) -> str:
        return str(self.display.get_atom_name(atom))

    def new_window(self) -> Window:
        """An unseen one, which hears of changes to its properties."""
        return self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent, event_mask=X.PropertyChangeMask)

    def owner_of(self, selection: str) -> int:
        """The owning window's id, or 0."""
        return int(getattr(self.display.get_selection_owner(self.atom(selection)), "id", 0))

    def clear(self, selection: str) -> None:
        request.SetSelectionOwner(
            display=self.display.display, window=X.NONE, selection=self.atom(selection), time=X.CurrentTime
        )
        self.display.sync()

    def process_of(self, window_id: int) -> int | None:
        """For a remote program, which has no process here, a negative number that names its connection."""
        if not window_id:
            return None
        if self.display.has_extension(res.extname):
            with suppress(error.XError):
                wanted = [{"client": window_id, "mask": res.LocalClientPIDMask}]
                for found in self.display.res_query_client_ids(wanted).ids:
                    return int(found.value[0])
        return -int(window_id & ~self.display.display.info.resource_id_mask)

    def events(self, seconds: float | None = None) -> Iterator[Any]:
        """Those that arrive within `seconds`."""
        deadline = time.monotonic() + (seconds or 0)
        while True:
            # Unlike `flush`, this sends the whole of a large request.
            self.display.sync()
            if not self.display.pending_events():
                left = None if seconds is None else deadline - time.monotonic()
                if (left is not None and left <= 0) or not select.select([self.display], [], [], left)[0]:
                    return
            while self.display.pending_events():
                yield self.display.next_event()

    def close(self) -> None:
        with suppress(error.ConnectionClosedError):
            self.display.close()
