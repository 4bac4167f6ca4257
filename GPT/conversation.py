"""One command's connection to the engine, as docs/hosts.md describes it.

Its threads must not call Talon: they fill `inbox`, and `wake` the host to drain it.
"""

import _thread
import base64
import json
import os
import shutil
import subprocess
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any
from urllib.parse import urlsplit

from .basics import NO_WINDOW, Message
from .shared.connection import ENGINE_GONE, IF_EDITING, Connection, model_variables
from .shared.steps import Refusal

_PLUGIN = Path(__file__).parent
# The first run in a checkout installs its dependencies.
_START_SECONDS = 600
_REINSTALL = "Run `model install talon` in a terminal."
ENDED = "ended"  # the last effect in every inbox

_HEAD_START_SECONDS = 0.5
_BROWSER_SECONDS = 2


class EngineFinder:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._address: Message | None = None

    def address(self, stale: Message | None = None) -> Message:
        """The `port` and `token`. Without a newer one than `stale`, it starts or upgrades the engine."""
        with self._lock:
            if self._address is None or self._address is stale:
                self._address = _ask_status()
            return self._address


def _with_surroundings(opening: Message) -> Message:
    """Adds to a first message what is read from the environment and the disk."""
    settings = dict(opening.get("settings", {}))
    own = _PLUGIN.parent
    for folder in (own, own.parent, own.parent / "talon-ai-tools"):
        if (folder / "models.json").is_file():
            settings.setdefault("models_json", str(folder / "models.json"))
    return {**opening, "variables": model_variables(), "settings": settings}


def _ask_status() -> Message:
    command, variables = _launcher()
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")
    }
    try:
        finished = subprocess.run(
            [*command, "status", "--json"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=variables | inherited | {"PYTHONUTF8": "1"},
            timeout=_START_SECONDS,
            creationflags=NO_WINDOW,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal(f"The `model` command could not be run: {error}. {_REINSTALL}") from error
    try:
        status: Message = json.loads(finished.stdout)
    except ValueError:
        status = {}
    if "token" not in status:
        cause = status.get("message") or finished.stderr.strip().rpartition("\n")[2]
        raise Refusal(f"{cause or 'The engine did not start.'} Run `model doctor` in a terminal.")
    return {**status, "port": urlsplit(status["url"]).port}


def _launcher() -> tuple[list[str], dict[str, str]]:
    """Talon started from a dock or at login has neither the shell's PATH nor its variables."""
    record = _PLUGIN / "installed.json"
    if record.exists():
        try:
            installed = json.loads(record.read_bytes())
            return installed["command"], installed["variables"]
        except (OSError, ValueError, KeyError) as error:
            raise Refusal(f"{record} is damaged. {_REINSTALL}") from error
    in_checkout = _PLUGIN.resolve().parent / ("model.cmd" if sys.platform == "win32" else "model")
    command = str(in_checkout) if in_checkout.is_file() else shutil.which("model")
    if command is None:
        raise Refusal(f"The `model` command was not found. {_REINSTALL}")
    return [command], {}


class EngineConversation:
    def __init__(
        self,
        engine: EngineFinder,
        opening: Message,
        focus: Any,
        notices: Any,
        after: "EngineConversation | None",
        wake: Callable[[], None],
    ) -> None:
        self.wake = wake
        self.focus = focus
        self.inbox: SimpleQueue[Message] = SimpleQueue()
        self.result: Message | None = None  # set by the host, once it has seen every earlier effect
        self.notices = notices
        self.engine_token = ""
        self._outbox: SimpleQueue[Message | None] = SimpleQueue()
        self._greeted_at: Future[float] = Future()
        self._underway = threading.Event()
        self._after = after
        # `Thread.start` would wait until the thread had been scheduled, which on a busy machine takes 10 ms.
        _thread.start_new_thread(self._run, (engine, opening))

    def reply(self, effect: Message, **fields: Any) -> None:
        self._outbox.put({"id": effect["id"], **fields})

    def wait_for_head_start(self, seconds: float) -> None:
        """Keeps `clear context` ahead of what follows it, without making that wait for a model."""
        self._underway.wait(self._greeted_at.result() + seconds - time.monotonic())

    def _run(self, engine: EngineFinder, opening: Message) -> None:
        cause = f"{ENGINE_GONE} {IF_EDITING}"
        try:
            if self._after:
                is_urgent = opening.get("call", {}).get("name") == "cancel"
                self._after.wait_for_head_start(0 if is_urgent else _HEAD_START_SECONDS)
                self._after = None
            connection = self._connect(engine, _with_surroundings(opening))
            self._greeted_at.set_result(time.monotonic())
            threading.Thread(target=self._write, args=(connection,), name="talon-model", daemon=True).start()
            with connection:
                for effect in connection:
                    self._receive(effect)
        except Refusal as refusal:
            cause = str(refusal)
        except OSError as error:
            print(f"talon-model: the connection to the engine ended: {error.__cause__ or error!r}")
        finally:
            if not self._greeted_at.done():
                self._greeted_at.set_result(0)
            self._underway.set()
            self._outbox.put(None)
            self.inbox.put({"effect": ENDED, "cause": cause})
            self.wake()

    def _connect(self, engine: EngineFinder, opening: Message) -> Connection:
        address = None
        for _ in range(3):
            address = engine.address(stale=address)
            self.engine_token = address["token"]
            try:
                return Connection(address, "/command", opening)
            except TimeoutError as error:
                raise Refusal(f"The engine does not answer. End process {address.get('pid')}.") from error
            except OSError as error:
                fault = error
        raise Refusal(f"The engine cannot be reached: {fault}. Run `model doctor` in a terminal.")

    def _receive(self, effect: Message) -> None:
        if effect["effect"] in ("result", "progress"):
            self._underway.set()
        if effect["effect"] == "browser":
            self.reply(effect, **_open_browser(effect["url"]))
        elif effect["effect"] == "read" and effect["source"] == "variable":
            self.reply(effect, text=os.environ.get(effect["name"], ""))
        else:
            self.inbox.put(effect)
            self.wake()

    def _write(self, connection: Connection) -> None:
        # The reading thread reports a broken connection.
        with suppress(OSError):
            while message := self._outbox.get():
                if "image" in message:
                    message["image"] = f"data:image/png;base64,{base64.b64encode(message['image']).decode()}"
                connection.send(message)


def _open_browser(url: str) -> Message:
    """With some browsers `webbrowser.open` returns only when they quit, so only a quick failure counts."""
    opened: Future[bool] = Future()
    threading.Thread(target=lambda: opened.set_result(webbrowser.open(url)), daemon=True).start()
    with suppress(TimeoutError):
        if not opened.result(_BROWSER_SECONDS):
            return {"error": f"No browser could be started. Open {url} yourself."}
    return {}
