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
from talon_model.base.files import private_file, remove, write_privately
from talon_model.base.installation import fingerprint
from talon_model.base.job import Job
from talon_model.base.locations import PACKAGE, shipped_folder, state_folder
from talon_model.hosts.desktop.host import DesktopHost
from talon_model.hosts.link import Message, desktop_helper
from talon_model.hosts.shared.connection import chunk

# The folders that a helper runs.
_OWN_CODE = ("hosts", "base", os.path.join(shipped_folder("GPT"), "shared"))
# Long enough for a helper on its way out to hand the clipboard over.
_LOCK_SECONDS = 1


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = DesktopHost()
        self.token = secrets.token_urlsafe(32)
        self.code = fingerprint(*_OWN_CODE)

    def run(self, address: Path) -> None:
        def stop_when_the_display_goes() -> None:
            self.host.desktop.wait_until_gone()
            self.host.stop()

        # With the usual interval it would wake twice a second.
        threading.Thread(target=self.serve_forever, args=[None], daemon=True).start()
        threading.Thread(target=stop_when_the_display_goes, daemon=True).start()
        signal.signal(signal.SIGTERM, lambda *caught: self.host.stop())
        record = {"port": self.server_address[1], "token": self.token, "pid": os.getpid(), "package": PACKAGE}
        write_privately(address, json.dumps(record))
        try:
            self.host.serve()
        finally:
            remove(address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def do_POST(self) -> None:
        self.close_connection = True
        given = self.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, f"Bearer {self.server.token}".encode()):
            self.send_error(HTTPStatus.UNAUTHORIZED)
            return
        request = json.loads(self.rfile.read(int(self.rfile.readline(), 16) + 2))
        host, job = self.server.host, Job()
        is_current = fingerprint(*_OWN_CODE) == self.server.code and not host.stopped.is_set()
        self.send_response(HTTPStatus.OK if is_current or self.path == "/quit" else HTTPStatus.CONFLICT)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        if self.path == "/quit" or not is_current:
            host.stop()
            return
        threading.Thread(target=self._cancel_on_hang_up, args=[job], daemon=True).start()
        result = host.run(request["opening"], self._send, request["environment"], job)
        self._send({"effect": "result", "result": result})

    def log_message(self, format: str, *arguments: Any) -> None:
        """The log is for faults."""

    def _send(self, message: Message) -> None:
        with suppress(OSError):  # The caller has hung up.
            self.connection.sendall(chunk(message))

    def _cancel_on_hang_up(self, job: Job) -> None:
        with suppress(OSError):
            self.connection.recv(1)
        job.cancel()


if __name__ == "__main__":
    address = Path(state_folder(), desktop_helper().file_name)
    try:
        with FileLock(private_file(address.with_suffix(".lock")), timeout=_LOCK_SECONDS):
            _Server().run(address)
    except Timeout:
        pass
    except UserError as error:
        sys.exit(str(error))
