"""Running the system's own tools and its browser, without lending them our pipes or our terminal."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Literal

from talon_model.base.errors import HostError
from talon_model.base.processes import NO_WINDOW

Session = Literal["windows", "macos", "wayland", "x11"]

NO_DISPLAY = (
    "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Run this inside a desktop session."
)
_TOOL_SECONDS = 10
_TEXT_BROWSERS = {"browsh", "elinks", "links", "links2", "lynx", "w3m", "www-browser"}
_LINUX_OPENERS = ("xdg-open", "x-www-browser", "firefox", "chromium", "chromium-browser", "google-chrome")
# An opener that is going to fail does so at once. One that is still running is the browser itself.
_FAILURE_SECONDS = 0.5


def session(environment: Mapping[str, str] = os.environ) -> Session | None:
    native: dict[str, Session] = {"win32": "windows", "darwin": "macos"}
    if sys.platform in native:
        return native[sys.platform]
    if environment.get("WAYLAND_DISPLAY"):
        return "wayland"
    return "x11" if environment.get("DISPLAY") else None


def launch(
    command: Sequence[str],
    given: bytes = b"",
    environment: Mapping[str, str] | None = None,
    output: int = subprocess.DEVNULL,
) -> "subprocess.Popen[bytes]":
    """Starts a program that may outlive us, with `given` on its standard input."""
    process = _start(command, output, environment)
    assert process.stdin
    try:
        with process.stdin:
            process.stdin.write(given)
    except BrokenPipeError:
        pass  # It has ended already, and its exit status says how.
    return process


def exit_status(process: "subprocess.Popen[bytes]", seconds: float) -> int | None:
    """None if it is still running after `seconds`."""
    try:
        return process.wait(seconds)
    except subprocess.TimeoutExpired:
        return None


def output_of(command: Sequence[str], given: bytes = b"") -> bytes:
    with _start(command, subprocess.PIPE, None) as process:
        try:
            output, complaint = process.communicate(given, _TOOL_SECONDS)
        except subprocess.TimeoutExpired as error:
            process.kill()
            raise HostError(f"{command[0]} did not answer. Check that it works by itself.") from error
    if process.returncode:
        reason = complaint.decode(errors="replace").strip() or f"exit status {process.returncode}"
        raise HostError(f"{command[0]} failed: {reason.rstrip('.')}. Check that it works by itself.")
    return output


def _start(
    command: Sequence[str], output: int, environment: Mapping[str, str] | None
) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            env=environment,
            start_new_session=sys.platform != "win32",
            creationflags=NO_WINDOW,
        )
    except FileNotFoundError as error:
        raise HostError(f"{command[0]} is missing. Install it, or put it on the PATH.") from error
    except OSError as error:
        raise HostError(f"{command[0]} cannot be run: {error.strerror}. Check its permissions.") from error


def open_url(url: str, environment: Mapping[str, str] = os.environ) -> None:
    """`webbrowser` would wait for the browser, lend it our pipes, or start a text browser."""
    for command in browser_commands(environment):
        process = launch([word.replace("%s", url) for word in command], environment=environment)
        if not exit_status(process, _FAILURE_SECONDS):
            return
    raise HostError(f"No browser could be started. Set BROWSER to one, or open {url} yourself.")


def browser_commands(environment: Mapping[str, str] = os.environ) -> list[list[str]]:
    """The installed ones, best first, with `%s` for the address."""
    path = environment.get("PATH")
    chosen = [_split(entry, path) for entry in environment.get("BROWSER", "").split(os.pathsep)]
    commands = []
    for name, *arguments in filter(None, chosen + _usual_openers(environment)):
        if os.path.basename(name) not in _TEXT_BROWSERS and (program := shutil.which(name, path=path)):
            has_address = any("%s" in word for word in arguments)
            commands.append([program, *arguments] if has_address else [program, *arguments, "%s"])
    return commands


def _split(entry: str, path: str | None) -> list[str]:
    if shutil.which(entry, path=path):
        return [entry]
    try:
        words = shlex.split(entry, posix=sys.platform != "win32")
    except ValueError as error:
        raise HostError(f"BROWSER holds an unclosed quotation mark: {entry}. Correct it.") from error
    return [word.strip('"') for word in words if word != "&"]


def _usual_openers(environment: Mapping[str, str]) -> list[list[str]]:
    match session(environment):
        case "windows":
            return [["rundll32", "url.dll,FileProtocolHandler"]]
        case "macos":
            return [["open"]]
        case None:
            return [["wslview"]]
        case _:
            return [[name] for name in ("wslview", *_LINUX_OPENERS)]
