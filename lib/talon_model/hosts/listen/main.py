"""`model listen`: its start, its threads and its end."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from talon_model.base.errors import Cancelled
from talon_model.hosts.install.autostart import AT_LOGIN_VARIABLE
from talon_model.hosts.listen.instance import only_listener
from talon_model.hosts.listen.listener import Listener
from talon_model.hosts.listen.microphone import Microphone, wanted_microphone
from talon_model.hosts.os.desktop import Desktop
from talon_model.hosts.terminal.display import TerminalDisplay

# Tk's Xlib would call C's `exit`, which tears the speech model down under its running threads. The crash
# would greet the user as a report at the next login.
_ON_LOST_CONNECTION = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(lambda connection: os._exit(0))


def listen(display: TerminalDisplay) -> None:
    """Until Ctrl+C, SIGTERM or the end of the desktop session."""
    at_login = bool(os.environ.get(AT_LOGIN_VARIABLE))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, Cancelled), only_listener():
        if not at_login:
            Microphone(wanted_microphone()).close()  # better told now than after a download
        _serve(Listener(display, at_login))


def _serve(listener: Listener) -> None:
    def stop_soon(*cause: object) -> None:
        threading.Thread(target=listener.stop, daemon=True).start()

    def start(work: Callable[[], None]) -> Future[None]:
        """Whichever part ends, and however, the rest end with it."""
        part = threads.submit(work)
        part.add_done_callback(stop_soon)
        return part

    def load_and_hear() -> None:
        recogniser = listener.load()
        recording = start(listener.stream.run)
        listener.hear(recogniser)
        recording.result()

    # Tk would swallow a KeyboardInterrupt that came during one of its callbacks.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, stop_soon)
    _end_with_the_display(listener.host.desktop)
    with ThreadPoolExecutor(2) as threads:
        hearing = start(load_and_hear)
        try:
            listener.host.serve()
        finally:
            listener.stop()
        hearing.result()


def _end_with_the_display(desktop: Desktop) -> None:
    def wait_and_end() -> None:
        desktop.wait_until_gone()
        os._exit(0)

    threading.Thread(target=wait_and_end, daemon=True).start()
    if sys.platform == "linux":
        with suppress(OSError):  # Without the library there is no Tk either.
            ctypes.CDLL("libX11.so.6").XSetIOErrorHandler(_ON_LOST_CONNECTION)
