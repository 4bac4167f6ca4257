"""Finding the engine. This runs on worker threads, so it must not call Talon."""

import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

from .basics import NO_WINDOW, Message
from .shared.connection import model_variables
from .shared.steps import Refusal

_PLUGIN = Path(__file__).parent
# The first run in a checkout installs its dependencies.
_START_SECONDS = 600
_REINSTALL = "Run `model install talon` in a terminal."


class Engine:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._address: Message | None = None

    def address(self, stale: Message | None = None) -> Message:
        """The `port` and `token`. Without a newer one than `stale`, it starts or upgrades the engine."""
        with self._lock:
            if self._address is None or self._address is stale:
                self._address = _ask_status()
            return self._address


def with_surroundings(opening: Message) -> Message:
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
