"""GNOME's compositor and Sway with no screen, and real programs in them."""

import os
import re
import secrets
import subprocess
import threading
import time
from contextlib import closing, suppress
from functools import cached_property

from jeepney import (
    DBusAddress,
    DBusErrorResponse,
    HeaderFields,
    MessageType,
    message_bus,
    new_error,
    new_method_call,
    new_method_return,
    new_signal,
)
from jeepney.io.blocking import open_dbus_connection
from jeepney.io.threading import DBusRouter
from jeepney.io.threading import open_dbus_connection as open_threaded
from Xlib import XK

from support.desktop import XDesktop
from support.programs import Browser
from support.waiting import wait_until

START_SECONDS = 180
_NOBODY = 65534
_MUTTER = "org.gnome.Mutter.RemoteDesktop"
_PORTAL = "/org/freedesktop/portal/desktop"
# Unlike the usual session bus, this one starts no services of its own.
_BUS = """<busconfig><type>session</type><listen>unix:path={}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
_MODIFIERS = {"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L"}


class Gnome(XDesktop):
    """`press` is the user's keyboard. What is inherited reaches only XWayland, where our popup is."""

    def __init__(self, folder, layout="us"):
        super().__init__(
            folder,
            {
                "LANG": "C.UTF-8",
                "NO_AT_BRIDGE": "0",
                "GSK_RENDERER": "cairo",
                "XDG_CURRENT_DESKTOP": "GNOME",
                "XDG_RUNTIME_DIR": str(folder),
            },
        )
        (folder / "bus.conf").write_text(_BUS.format(folder / "bus"))
        command = "dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address"
        with self.start(*command, stdout=subprocess.PIPE).stdout as address:
            self.variables["DBUS_SESSION_BUS_ADDRESS"] = address.readline().decode().strip()
        self.variables["DBUS_SYSTEM_BUS_ADDRESS"] = self.variables["DBUS_SESSION_BUS_ADDRESS"]
        self._bus = open_dbus_connection(self.variables["DBUS_SESSION_BUS_ADDRESS"])
        # Without GNOME Shell, Mutter asks the system for the keyboard's layout.
        self.serve("org.freedesktop.locale1", lambda *call: ("a{sv}", ({"X11Layout": ("s", layout)},)))
        self.start("/usr/libexec/at-spi-bus-launcher", "--launch-immediately")
        log = folder / "mutter.log"
        self.start("sh", "-c", 'exec mutter --headless --wayland --virtual-monitor 1280x800 > "$0" 2>&1', log)
        display = wait_until(
            lambda: log.exists() and re.search(r"public X11 display (:\d+)", log.read_text())
        )
        for name in _MUTTER, "org.a11y.Bus":
            wait_until(
                lambda name=name: self._call("/", "org.freedesktop.DBus", "NameHasOwner", "s", (name,))[0]
            )
        authority = wait_until(lambda: list(folder.glob(".mutter-Xwaylandauth.*")))[0]
        self.variables |= {
            "WAYLAND_DISPLAY": "wayland-0",
            "DISPLAY": display[1],
            "XAUTHORITY": str(authority),
        }
        # Windows have the focus only while there is a keyboard.
        (self._session,) = self._call("/org/gnome/Mutter/RemoteDesktop", _MUTTER, "CreateSession")
        self.remote("Start")
        self.press("Escape")

    def serve(self, name, answer):
        """Plays a service. `answer` takes its connection and a call, and gives a signature and a body."""
        bus = open_threaded(self.variables["DBUS_SESSION_BUS_ADDRESS"], enable_fds=True)
        bus.send(message_bus.RequestName(name))
        while bus.receive().header.message_type is not MessageType.method_return:
            pass

        def work():
            with closing(bus), suppress(ConnectionError):
                while call := bus.receive():
                    if call.header.message_type is MessageType.method_call:
                        try:
                            signature, body = answer(bus, call)
                        except DBusErrorResponse as error:
                            bus.send(new_error(call, error.name, "s", error.data))
                            continue
                        bus.send(new_method_return(call, signature, body))

        threading.Thread(target=work, daemon=True).start()

    def remote(self, method, *arguments):
        return self._call(self._session, f"{_MUTTER}.Session", method, *arguments)

    def press(self, *chords):
        for chord in chords:
            keys = [XK.string_to_keysym(_MODIFIERS.get(name, name)) for name in chord.split("+")]
            for key, is_down in [*((key, True) for key in keys), *((key, False) for key in reversed(keys))]:
                self.remote("NotifyKeyboardKeysym", "ub", (key, is_down))

    def click(self, x, y):
        self.remote("NotifyPointerMotionRelative", "dd", (-5000, -5000))
        self.remote("NotifyPointerMotionRelative", "dd", (x, y))
        time.sleep(0.3)
        for is_down in True, False:
            self.remote("NotifyPointerButton", "ib", (0x110, is_down))

    def window_named(self, title):
        return super().window_named(title) if title.startswith("talon-model") else title

    def focus(self, window):
        """Only the user can change windows. A new one gets the focus, and gives it back on closing."""

    def text_editor(self, text):
        """GNOME's own, which is written with GTK 4."""
        path = self.new_file(text)
        return TextEditor(
            self, path, self.start("gnome-text-editor", "--standalone", "--ignore-session", path)
        )

    @cached_property
    def chromium(self):
        return Browser(
            self,
            *("chromium", "--ozone-platform=wayland", "--no-sandbox", "--test-type", "--no-first-run"),
            *(
                "--disable-gpu",
                "--password-store=basic",
                "--disable-background-networking",
                "--disable-popup-blocking",
            ),
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        )

    def stop(self, process):
        self._processes.remove(process)
        os.killpg(process.pid, 9)
        process.wait()

    def close(self):
        self._bus.close()
        super().close()

    def _call(self, path, interface, method, *arguments):
        address = DBusAddress(path, interface.removesuffix(".Session"), interface)
        return self._bus.send_and_get_reply(new_method_call(address, method, *arguments)).body


class Sway(XDesktop):
    """With no screen, no XWayland and no accessibility, so all is done by keys and the clipboard."""

    def __init__(self, folder):
        variables = {"LANG": "C.UTF-8", "GSK_RENDERER": "cairo", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        super().__init__(folder, variables | {"XDG_RUNTIME_DIR": str(folder), "DISPLAY": ""})
        (folder / "config").write_text("xwayland disable")
        as_a_user = []
        if os.getuid() == 0:  # Sway is for ordinary users only.
            os.chown(folder, _NOBODY, _NOBODY)
            as_a_user = ["setpriv", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"]
        headless = "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1"
        self.start(*as_a_user, "env", *headless, "sway", "--config", folder / "config")
        (control,) = wait_until(lambda: list(folder.glob("sway-ipc.*")), START_SECONDS)
        (display,) = wait_until(lambda: list(folder.glob("wayland-?")), START_SECONDS)
        self.variables |= {"SWAYSOCK": str(control), "WAYLAND_DISPLAY": display.name}
        # Windows have the focus only while there is a keyboard.
        self.start("wtype", "-s", "3600000")

    def press(self, *chords):
        for chord in chords:
            modifier, key = chord.split("+")
            self.output("wtype", "-M", modifier, "-k", key, "-m", modifier, "-p", "VoidSymbol")

    def text_editor(self, text):
        path = self.new_file(text)
        return TextEditor(self, path, self.start("mousepad", "--disable-server", path))


class TextEditor:
    def __init__(self, gnome, path, process):
        self._gnome, self.path, self.process = gnome, path, process

    def content(self):
        before = self.path.stat().st_mtime_ns
        self._gnome.press("ctrl+s")
        wait_until(lambda: self.path.stat().st_mtime_ns != before)
        return self.path.read_text("utf-8").removesuffix("\n")

    def close(self):
        self._gnome.stop(self.process)


class Portal:
    """The RemoteDesktop portal as it is documented, played over a session of Mutter's.

    Debian 12's own has no restore token.
    """

    def __init__(self, gnome):
        self.questions, self.allows = 0, True  # how often the user was asked, and their answer
        self._token, self._is_restored = None, False
        self._mutter = DBusRouter(open_threaded(gnome.variables["DBUS_SESSION_BUS_ADDRESS"], True))
        gnome.serve("org.freedesktop.portal.Desktop", self._answer)

    def close(self):
        self._mutter.close()
        self._mutter.conn.close()

    def _answer(self, bus, call):
        method = call.header.fields[HeaderFields.member]
        if not method.startswith(("GetAll", "Create", "Select", "Start", "Notify")):
            raise DBusErrorResponse(
                new_error(call, "org.freedesktop.DBus.Error.UnknownMethod", "s", (method,))
            )
        if method == "GetAll":
            return "a{sv}", ({"version": ("u", 2)},)
        if method in ("CreateSession", "SelectDevices", "Start"):
            request = f"{_PORTAL}/request/1/{call.body[-1]['handle_token'][1]}"
            response = getattr(self, f"_{method.lower()}")(bus, call.body[-1])
            bus.send(
                new_signal(
                    DBusAddress(request, interface="org.freedesktop.portal.Request"),
                    "Response",
                    "ua{sv}",
                    response,
                )
            )
            return "o", (request,)
        return self._ask(method, "ub", call.body[2], bool(call.body[3]))

    def _createsession(self, bus, options):
        root = DBusAddress("/org/gnome/Mutter/RemoteDesktop", _MUTTER, _MUTTER)
        (path,) = self._mutter.send_and_get_reply(new_method_call(root, "CreateSession")).body
        self._session = DBusAddress(path, _MUTTER, f"{_MUTTER}.Session")
        return 0, {"session_handle": ("s", f"{_PORTAL}/session/1")}

    def _selectdevices(self, bus, options):
        self._is_restored = options.get("restore_token") == ("s", self._token) and options[
            "persist_mode"
        ] == ("u", 2)
        return 0, {}

    def _start(self, bus, options):
        self.questions += not self._is_restored
        if not self.allows:
            return 1, {}
        self._ask("Start", "")
        self._token = secrets.token_hex()
        return 0, {"restore_token": ("s", self._token)}

    def _ask(self, method, signature, *arguments):
        reply = self._mutter.send_and_get_reply(new_method_call(self._session, method, signature, arguments))
        if reply.header.message_type is MessageType.error:
            raise DBusErrorResponse(reply)
        return reply.header.fields.get(HeaderFields.signature), reply.body
