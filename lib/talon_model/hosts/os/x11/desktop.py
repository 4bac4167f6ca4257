"""X11, spoken directly."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from Xlib import X, error
from Xlib.ext import xfixes
from Xlib.protocol.event import ClientMessage

from talon_model.base.errors import HostError
from talon_model.hosts.os.atspi.focus import Atspi
from talon_model.hosts.os.desktop import Area, Desktop, Window
from talon_model.hosts.os.keys import kind_of_process
from talon_model.hosts.os.x11.clipboard import X11Clipboard
from talon_model.hosts.os.x11.connection import XConnection
from talon_model.hosts.os.x11.keyboard import XKeyboard
from talon_model.hosts.shared.steps import Interrupted, UserActed

_BUSY_SECONDS = 6
_FROM_A_PAGER = 2


class X11Desktop(Desktop):
    session = "x11"
    primary: X11Clipboard

    def __init__(self) -> None:
        self.clipboard, self.primary = X11Clipboard(), X11Clipboard("PRIMARY")
        self._connection, self._lock = XConnection(), threading.Lock()
        self._highlighted_in: str | None = None
        self._watched: int | None = None  # the X window that had the focus when the watch began
        self._watcher = threading.Thread(target=self._watch_highlights, args=[XConnection()], daemon=True)
        self._watcher.start()

    def accessibility(self) -> Atspi:
        return Atspi()

    def focused(self) -> Window:
        with self._lock, suppress(error.XError):
            if window := _focused_window(self._connection):
                names = window.get_wm_class() or ("",)
                process = self._connection.process_of(window.id)
                return Window(str(window.id), names[-1], kind_of_process(names[::-1], process), process)
        return Window()

    def title(self, window: Window) -> str:
        with self._lock, suppress(error.XError):
            if window.id:
                own = self._connection.display.create_resource_object("window", int(window.id))
                name = own.get_full_text_property(self._connection.atom("_NET_WM_NAME")) or own.get_wm_name()
                return name if isinstance(name, str) else ""
        return ""

    def activate(self, window: Window) -> None:
        with self._lock:
            message = _message(self._connection, int(window.id), "_NET_ACTIVE_WINDOW", _FROM_A_PAGER)
            self._connection.root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
            self._connection.display.sync()

    @contextmanager
    def watching(self, window: Window) -> Iterator[None]:
        self._keyboard.watch(True)
        focus = self._keyboard.focus()
        try:
            super().check_user(window)
            self._watched = focus
            yield
        finally:
            self._watched = None
            self._keyboard.watch(False)

    def check_user(self, window: Window) -> None:
        if self._watched is None:
            super().check_user(window)
        self._check_watch()

    def press(self, chords: Sequence[str]) -> None:
        self._keyboard.press(chords, self._may_borrow_keys(), self._check_watch)

    def can_type(self, text: str) -> bool:
        return self._may_borrow_keys() or not self._keyboard.missing_keys(text)

    def type(self, text: str) -> None:
        self._keyboard.press(text, True, self._check_watch)

    def check_keys(self) -> str:
        XKeyboard().close()
        return "sent through XTEST"

    def free_keyboard(self) -> None:
        self._keyboard.free()

    def catch_up(self, window: Window) -> bool:
        """A program answers a ping in its turn, after the keys that came before it."""
        if not window.id:
            return False
        connection, window_id = XConnection(), int(window.id)
        target, ping = connection.display.create_resource_object("window", window_id), "_NET_WM_PING"
        try:
            if connection.atom(ping) not in (target.get_wm_protocols() or ()):
                return False
            connection.root.change_attributes(event_mask=X.SubstructureNotifyMask)
            fields = connection.atom(ping), X.CurrentTime, window_id
            target.send_event(_message(connection, window_id, "WM_PROTOCOLS", *fields))
            for event in connection.events(_BUSY_SECONDS):
                if event.type == X.ClientMessage and tuple(event.data[1][:3]) == fields:
                    return True
            raise HostError(f"{window.application} is not responding. Try again when it is.")
        except error.XError as problem:
            raise HostError("The window has closed.") from problem
        finally:
            connection.close()

    def has_highlight(self, window: Window) -> bool:
        return self.primary.owner_process() == window.process and self._highlighted_in in (None, window.id)

    def active_screen(self) -> Area | None:
        with self._lock, suppress(error.XError):
            root = self._connection.root
            if not hasattr(root, "xrandr_get_monitors"):
                return None
            if window := _focused_window(self._connection):
                size = window.get_geometry()
                middle = root.translate_coords(window, size.width // 2, size.height // 2)
                x, y = middle.x, middle.y
            else:
                x, y = (pointer := root.query_pointer()).root_x, pointer.root_y
            screens = [
                Area(each.x, each.y, each.width_in_pixels, each.height_in_pixels)
                for each in root.xrandr_get_monitors().monitors
            ]
            return min(screens, key=lambda screen: _distance(screen, x, y), default=None)
        return None

    def wait_until_gone(self) -> None:
        self._watcher.join()

    def close(self) -> None:
        with suppress(error.ConnectionClosedError):
            if "_keyboard" in vars(self):
                self._keyboard.close()
            super().close()

    @cached_property
    def _keyboard(self) -> XKeyboard:
        return XKeyboard()

    def _check_watch(self) -> None:
        if self._watched is None:
            return
        if self._keyboard.focus() != self._watched:
            raise Interrupted("Another window has the focus now.")
        if self._keyboard.has_user_acted():
            raise UserActed()

    def _may_borrow_keys(self) -> bool:
        """Chromium may miss a key's change of meaning, but knows a shortcut by its place on the keyboard."""
        return self.focused().kind not in ("browser", "workbench")

    def _watch_highlights(self, connection: XConnection) -> None:
        """One process may show many windows, and owns PRIMARY in the same way for all of them."""
        with suppress(error.ConnectionClosedError):
            if connection.display.has_extension(xfixes.extname):
                connection.display.xfixes_query_version()
                connection.display.xfixes_select_selection_input(
                    connection.root, connection.atom("PRIMARY"), xfixes.XFixesSetSelectionOwnerNotifyMask
                )
            for event in connection.events():
                if event.type != X.MappingNotify:
                    with suppress(error.XError):
                        window = _focused_window(connection)
                        self._highlighted_in = str(window.id) if window else None


def _focused_window(connection: XConnection) -> Any:
    """The application's own top window, or None. Without a window manager, keys follow the pointer."""
    window = connection.display.get_input_focus().focus
    if window == X.PointerRoot:
        window = connection.root.query_pointer().child
    while not isinstance(window, int) and window != connection.root:
        if window.get_wm_class():
            return window
        window = window.query_tree().parent
    return None


def _message(connection: XConnection, window_id: int, name: str, *fields: int) -> ClientMessage:
    data = [*fields, 0, 0, 0, 0][:5]
    return ClientMessage(window=window_id, client_type=connection.atom(name), data=(32, data))


def _distance(screen: Area, x: int, y: int) -> int:
    across = max(screen.x - x, 0, x - screen.x - screen.width + 1)
    return across + max(screen.y - y, 0, y - screen.y - screen.height + 1)
