"""Reading aloud, with whichever synthesiser the system has.

The synthesiser may outlive the process that started it, and a listener must know when it speaks. So its
output is a file in the state folder, which stays locked for exactly as long as it runs.
"""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from talon_model.base.errors import HostError
from talon_model.base.files import private_file
from talon_model.base.locations import state_folder
from talon_model.hosts.os.programs import exit_status, launch, output_of
from talon_model.hosts.shared.applications import synthesiser
from talon_model.hosts.shared.steps import Refusal

if sys.platform != "win32":
    import fcntl

_FAILURE_SECONDS, _STOPPING_SECONDS = 0.1, 2
_IN_USE = PermissionError if sys.platform == "win32" else BlockingIOError


def speaking_command(environment: Mapping[str, str] = os.environ) -> list[str]:
    try:
        return synthesiser(environment.get("PATH"))
    except Refusal as refusal:
        raise HostError(str(refusal)) from refusal


def speak(text: str, environment: Mapping[str, str] = os.environ) -> None:
    """Returns at once, and takes the place of whatever was being said."""
    command = speaking_command(environment)
    stop_speaking()
    with private_file(_record()).open("a", encoding="utf-8") as record:
        if sys.platform != "win32":
            fcntl.flock(record, fcntl.LOCK_EX)
        record.truncate(0)
        speaker = launch(command, text.encode(errors="replace"), environment, record.fileno())
        # Only a listener needs the words, and it wipes them afterwards.
        words = text if _record().with_name("listen.pid").exists() else ""
        record.write(f"\n{json.dumps({'pid': speaker.pid, 'program': command[0], 'words': words})}\n")
    if exit_status(speaker, _FAILURE_SECONDS):
        raise HostError(f"{command[0]} could not speak. Check that this machine can play sound.")
    threading.Thread(target=speaker.wait, daemon=True).start()


def words_being_spoken() -> str | None:
    speaker = _speaker()
    return None if speaker is None else str(speaker.get("words", ""))


def stop_speaking() -> None:
    if not (speaker := _speaker()):
        return
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            os.kill(speaker["pid"], signal.SIGTERM)
        else:
            os.killpg(speaker["pid"], signal.SIGKILL)
    # spd-say is only the client of a server, which would speak on.
    if speaker["program"].endswith("spd-say"):
        output_of([speaker["program"], "--cancel"])
    deadline = time.monotonic() + _STOPPING_SECONDS
    while _speaker() == speaker and time.monotonic() < deadline:
        time.sleep(0.01)


def _record() -> Path:
    return Path(state_folder(), "speaking")


def _speaker() -> dict[str, Any] | None:
    """Empty for the moment in which one starts."""
    lines: list[str] = []
    try:
        with _record().open("r+", encoding="utf-8", errors="replace") as record:
            lines = record.readlines()
            if sys.platform != "win32":
                fcntl.flock(record, fcntl.LOCK_SH | fcntl.LOCK_NB)
                if lines:
                    record.truncate(0)
                return None
        _record().unlink()  # Windows refuses while the synthesiser has it open.
    except _IN_USE:
        return next(
            (json.loads(line) for line in lines if line.startswith('{"pid"') and line[-1] == "\n"), {}
        )
    except (FileNotFoundError, NotADirectoryError):
        pass
    return None
