"""The compositor's remote desktop, which sends keys: Mutter's own, with a clipboard, or else the portal's."""

import os
import secrets
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from queue import Queue
from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, Message, MessageType, new_method_call
from jeepney.io.common import RouterClosed
from jeepney.io.threading import DBusRouter, open_dbus_connection

from talon_model.base.errors import HostError
from talon_model.base.files import write_privately
from talon_model.base.locations import state_folder
from talon_model.hosts.os.wayland.wire import NO_ANSWER

_MUTTER = DBusAddress("/org/gnome/Mutter/RemoteDesktop", *["org.gnome.Mutter.RemoteDesktop"] * 2)
_PORTAL = DBusAddress(
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.Desktop",
    "org.freedesktop.portal.RemoteDesktop",
)
_DAEMON = DBusAddress("/org/freedesktop/DBus", *["org.freedesktop.DBus"] * 2)
_ANSWER_SECONDS, _CONSENT_SECONDS, _IDLE_SECONDS = 5, 3, 10
_KEYBOARD, _UNTIL_REVOKED = 1, 2

# "Keysym" or "Keycode", its number, and whether the key goes down.
Stroke = tuple[str, int, bool]


def open_remote(may_use_portal: bool) -> "Remote | None":
    default = f"unix:path={os.environ.get('XDG_RUNTIME_DIR', '')}/bus"
    try:
        bus = DBusRouter(open_dbus_connection(os.environ.get("DBUS_SESSION_BUS_ADDRESS", default), True))
    except (OSError, ValueError, RuntimeError):  # The last two are for a malformed address.
        return None
    if _offers(bus, _MUTTER):
        return MutterRemote(bus)
    if may_use_portal and _offers(bus, _PORTAL):
        return PortalRemote(bus)
    bus.close()
    bus.conn.close()
    return None


class Remote(ABC):
    name: str

    def __init__(self, bus: DBusRouter) -> None:
        self._bus = bus
        self._signals: Queue[Message | None] = Queue()
        bus.filter(MatchRule(type="signal"), queue=self._signals)
        threading.Thread(target=self._listen, daemon=True).start()

    @abstractmethod
    def send_keys(self, strokes: Sequence[Stroke]) -> None: ...

    def catch_up(self) -> None:
        """Waits until the signals that have come so far have been dealt with."""
        self._signals.join()

    def close(self) -> None:
        self._signals.put(None)
        self._bus.close()
        self._bus.conn.close()

    def _listen(self) -> None:
        while signal := self._signals.get():
            fields = signal.header.fields
            try:
                self._heard(fields[HeaderFields.member], fields[HeaderFields.path], signal.body)
            finally:
                self._signals.task_done()

    @abstractmethod
    def _heard(self, signal: str, path: str, arguments: tuple[Any, ...]) -> None: ...


class MutterRemote(Remote):
    """GNOME shows a sharing indicator while a session is started. Only keys need that, and briefly."""

    name = "Mutter's remote desktop"

    def __init__(self, bus: DBusRouter) -> None:
        super().__init__(bus)
        self.on_clipboard: Callable[[str, tuple[Any, ...]], None] = lambda signal, arguments: None
        self._clipboard: DBusAddress | None = None
        self._keyboard: DBusAddress | None = None
        self._lock = threading.Lock()
        self._idle = threading.Timer(0, self._stop_keyboard)

    def send_keys(self, strokes: Sequence[Stroke]) -> None:
        with self._lock:
            self._idle.cancel()
            if self._keyboard is None:
                session = self._new_session()
                _call(self._bus, session, "Start")
                self._keyboard = session
            self._idle = threading.Timer(_IDLE_SECONDS, self._stop_keyboard)
            self._idle.daemon = True
            self._idle.start()
            for kind, number, is_down in strokes:
                _call(self._bus, self._keyboard, f"NotifyKeyboard{kind}", "ub", number, is_down)

    def clipboard_session(self) -> DBusAddress:
        if self._clipboard is None:
            self._clipboard = self._new_session()
            self.ask_clipboard("EnableClipboard", "a{sv}", {})
        return self._clipboard

    def ask_clipboard(self, method: str, signature: str, *arguments: Any) -> tuple[Any, ...]:
        return _call(self._bus, self.clipboard_session(), method, signature, *arguments)

    def _new_session(self) -> DBusAddress:
        (path,) = _call(self._bus, _MUTTER, "CreateSession")
        _call(self._bus, _DAEMON, "AddMatch", "s", f"type='signal',path='{path}'")
        return DBusAddress(path, _MUTTER.bus_name, f"{_MUTTER.interface}.Session")

    def _stop_keyboard(self) -> None:
        with self._lock, suppress(HostError):
            if keyboard := self._keyboard:
                self._keyboard = None
                _call(self._bus, keyboard, "Stop")

    def _heard(self, signal: str, path: str, arguments: tuple[Any, ...]) -> None:
        if signal != "Closed":
            self.on_clipboard(signal, arguments)
        # The user may stop a session from the indicator, and locking the screen stops them all.
        elif self._keyboard and path == self._keyboard.object_path:
            self._keyboard = None
        elif self._clipboard and path == self._clipboard.object_path:
            self._clipboard = None
            self.on_clipboard("SelectionOwnerChanged", ({},))


class PortalRemote(Remote):
    """The desktop asks the user first, and gives a token so that it need not ask again."""

    name = "the RemoteDesktop portal"

    def __init__(self, bus: DBusRouter) -> None:
        super().__init__(bus)
        self._session: Future[str] | None = None
        self._responses: dict[str, Future[tuple[Any, ...]]] = {}  # by the token of each request
        _call(bus, _DAEMON, "AddMatch", "s", f"type='signal',path_namespace='{_PORTAL.object_path}'")

    def send_keys(self, strokes: Sequence[Stroke]) -> None:
        session = self._started()
        for kind, number, is_down in strokes:
            _call(self._bus, _PORTAL, f"NotifyKeyboard{kind}", "oa{sv}iu", session, {}, number, is_down)

    def _started(self) -> str:
        """Keys must not wait for the user's answer: by then they would go to whatever has the focus."""
        if self._session is None or (self._session.done() and self._session.exception()):
            self._session = Future()
            threading.Thread(target=self._start, args=[self._session], daemon=True).start()
        if not wait([session := self._session], _CONSENT_SECONDS).done:
            raise HostError(
                "Your desktop asks whether to allow remote control. Allow it, and say that again."
            )
        return session.result()

    def _start(self, started: "Future[str]") -> None:
        token_file = Path(state_folder(), "remote-desktop-token")
        try:
            created = self._request("CreateSession", "", session_handle_token=("s", _token()))
            session = created["session_handle"]
            kept = {"restore_token": ("s", token_file.read_text())} if token_file.exists() else {}
            token_file.unlink(missing_ok=True)  # A token works once.
            options = {"types": ("u", _KEYBOARD), "persist_mode": ("u", _UNTIL_REVOKED), **kept}
            self._request("SelectDevices", "o", session, **options)
            granted = self._request("Start", "os", session, "")
            if token := granted.get("restore_token"):
                write_privately(token_file, token)
            started.set_result(session)
        except (HostError, OSError) as error:
            started.set_exception(HostError(str(error)))

    def _request(self, method: str, signature: str, *arguments: Any, **options: Any) -> dict[str, Any]:
        token = _token()
        response = self._responses.setdefault(token, Future())
        options["handle_token"] = "s", token
        _call(self._bus, _PORTAL, method, f"{signature}a{{sv}}", *arguments, options)
        is_refused, results = response.result()
        if is_refused:
            raise HostError("Keys cannot be sent, since remote control was refused. Try again, and allow it.")
        return {name: value for name, (_, value) in results.items()}

    def _heard(self, signal: str, path: str, arguments: tuple[Any, ...]) -> None:
        if signal == "Response" and (response := self._responses.pop(path.rpartition("/")[2], None)):
            response.set_result(arguments)
        elif signal == "Closed":
            self._session = None


def _token() -> str:
    return f"talon_model_{secrets.token_hex(4)}"


def _offers(bus: DBusRouter, service: DBusAddress) -> bool:
    with suppress(HostError):
        properties = service.with_interface("org.freedesktop.DBus.Properties")
        return bool(_call(bus, properties, "GetAll", "s", service.interface)[0])
    return False


def _call(
    bus: DBusRouter, to: DBusAddress, method: str, signature: str = "", *arguments: Any
) -> tuple[Any, ...]:
    try:
        reply = bus.send_and_get_reply(
            new_method_call(to, method, signature, arguments), timeout=_ANSWER_SECONDS
        )
    except (OSError, RouterClosed) as error:
        raise HostError(NO_ANSWER) from error
    if reply.header.message_type is MessageType.error:
        raise HostError(f"The desktop refused {method}: {reply.body[0] if reply.body else ''}. Try again.")
    return tuple(reply.body)
