"""The resident process that owns the popup and the clipboard, so that `model --desktop` can exit."""

import hmac
import json
import os
import secrets
import signal
import sys
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any

from filelock import FileLock, Timeout

from talon_model.base.errors import UserError
from talon_model.base.files import private_file, write_privately
from talon_model.base.installation import fingerprint
from talon_model.base.job import Job
from talon_model.base.locations import PACKAGE, shipped_folder
from talon_model.hosts.desktop.client import address_file
from talon_model.hosts.desktop.host import DesktopHost
from talon_model.hosts.link import Message
from talon_model.hosts.shared.connection import chunk

# The folders that a helper runs.
_OWN_CODE = ("hosts", "base", os.path.join(shipped_folder("GPT"), "shared"))
# Long enough for a helper on its way out to hand the clipboard over.
_LOCK_SECONDS = 1


class Helper(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, host: DesktopHost) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = host
        self.token = secrets.token_urlsafe(32)
        self._code = fingerprint(*_OWN_CODE)

    def can_serve(self, package: str) -> bool:
        return package == PACKAGE and fingerprint(*_OWN_CODE) == self._code and not self.host.stopped.is_set()

    def accept_for_ever(self) -> None:
        """`serve_forever` would wake twice a second."""
        while True:
            self.handle_request()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Helper

    def do_POST(self) -> None:
        self.close_connection = True
        given = self.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, f"Bearer {self.server.token}".encode()):
            self.send_error(HTTPStatus.UNAUTHORIZED)
            return
        request = json.loads(self.rfile.read(int(self.rfile.readline(), 16) + 2))
        if self.path == "/quit":
            self._accept()
            self.server.host.stop()
            threading.Event().wait()  # The caller learns of our end when the connection closes.
        elif not self.server.can_serve(request["package"]):
            self.send_error(HTTPStatus.CONFLICT)
            self.server.host.stop()
        else:
            self._accept()
            job = Job()
            threading.Thread(target=self._cancel_on_hang_up, args=[job], daemon=True).start()
            result = self.server.host.run(request["opening"], self._send, request["environment"], job)
            self._send({"effect": "result", "result": result})

    def log_message(self, format: str, *arguments: Any) -> None:
        """The log is for faults."""

    def _accept(self) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def _send(self, message: Message) -> None:
        with suppress(OSError):  # The caller has hung up.
            self.connection.sendall(chunk(message))

    def _cancel_on_hang_up(self, job: Job) -> None:
        with suppress(OSError):
            self.connection.recv(1)
        job.cancel()


def _serve(address: Path) -> None:
    host = DesktopHost()
    helper = Helper(host)

    def stop_when_the_display_goes() -> None:
        host.desktop.wait_until_gone()
        host.stop()

    for work in helper.accept_for_ever, stop_when_the_display_goes:
        threading.Thread(target=work, daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *caught: host.stop())
    record = {"port": helper.server_address[1], "token": helper.token, "pid": os.getpid()}
    write_privately(address, json.dumps(record))
    try:
        host.serve()
    finally:
        address.unlink(missing_ok=True)


def main() -> None:
    address = Path(address_file())
    try:
        with FileLock(private_file(address.with_suffix(".lock")), timeout=_LOCK_SECONDS):
            _serve(address)
    except Timeout:
        pass
    except UserError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
