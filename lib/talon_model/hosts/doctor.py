"""`model doctor`: what works, and how to mend what does not."""

import math
import os
import sys
from array import array
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from talon_model.base.errors import HostError
from talon_model.base.extras import EXTRAS, has_extra, install_command
from talon_model.base.health import Finding
from talon_model.base.locations import as_others_see, config_folder, state_folder
from talon_model.hosts.desktop.display import NO_TKINTER
from talon_model.hosts.install import talon as talon_install
from talon_model.hosts.listen.microphone import FULL_SCALE, Microphone
from talon_model.hosts.os import read_clipboard
from talon_model.hosts.os.current_desktop import open_desktop
from talon_model.hosts.os.desktop import Desktop
from talon_model.hosts.os.programs import browser_commands
from talon_model.hosts.os.voice import speaking_command
from talon_model.hosts.shared.steps import Refusal
from talon_model.notes.library import NotesLibrary
from talon_model.providers import discovery as model_health
from talon_model.providers.choice import this_process
from talon_model.settings.loading import CONFIG_FILE, Settings, load_settings
from talon_model.store import history

_SESSION_NAMES = {"x11": "X11", "wayland": "Wayland", "macos": "macOS", "windows": "Windows"}
_TRIAL_BLOCKS = 8


def examine() -> tuple[str, dict[str, Any]]:
    """The report, and the fields of its JSON form."""
    settings = load_settings()
    findings = [
        *_config_findings(settings),
        *history.findings(Path(state_folder(), "history.db"), settings.config.history),
        *model_health.findings(settings.config, this_process()),
        *desktop_findings(),
        *talon_install.findings(),
        microphone_finding(settings.config.listen.microphone),
        *NotesLibrary().findings(),
        *map(_extra_finding, EXTRAS),
    ]
    lines = []
    for finding in findings:
        lines.append(f"{finding.level:<5} {finding.subject}: {finding.detail}")
        lines += [f"      {finding.remedy}"] if finding.remedy else []
    status = "failed" if any(finding.level == "fail" for finding in findings) else "done"
    return "\n".join(lines), {"status": status, "findings": [asdict(finding) for finding in findings]}


def _config_findings(settings: Settings) -> list[Finding]:
    path = Path(as_others_see(os.path.join(config_folder(), CONFIG_FILE)))
    if settings.problems:
        return [Finding("config", "fail", problem) for problem in settings.problems]
    detail = f"{path} is sound." if path.exists() else f"The defaults. Settings go in {path}."
    return [Finding("config", "ok", detail)]


def _extra_finding(name: str) -> Finding:
    subject, purpose = f"extra {name}", EXTRAS[name].purpose
    if has_extra(name):
        return Finding(subject, "ok", f"The packages for {purpose} are installed.")
    detail = f"The packages for {purpose} are added on first use."
    return Finding(subject, "note", detail, f"To add them now, run: {install_command(name)}")


def microphone_finding(wanted: str | None) -> Finding:
    def level() -> str:
        with closing(Microphone(wanted or "")) as microphone:
            samples = array("h", b"".join(microphone.read() for _ in range(_TRIAL_BLOCKS)))
        if peak := max(map(abs, samples), default=0):
            return f"{microphone.name}, peaking at {20 * math.log10(peak / FULL_SCALE):.0f} dB"
        remedy = "If it does not hear you, check that it is not muted and that this program may use it."
        raise HostError(f"{microphone.name} opens, and is perfectly silent. {remedy}")

    return _finding("microphone", level)


def desktop_findings() -> list[Finding]:
    """None of this is needed in a terminal, so nothing fails."""
    checks: dict[str, Callable[[], str]] = {
        "display": lambda: _with_desktop(_display),
        "clipboard": _clipboard,
        "keys": lambda: _with_desktop(lambda desktop: desktop.check_keys()),
        "accessibility": lambda: _with_desktop(lambda desktop: desktop.accessibility().check()),
        "popup": _popup,
        "browser": _browser,
        "speech": lambda: speaking_command()[0],
    }
    found = [_finding(subject, check) for subject, check in checks.items()]
    return found + _mac_permissions() if sys.platform == "darwin" else found


def _mac_permissions() -> list[Finding]:
    """System Settings shows one page at a time, so that of the first missing one is opened."""
    from talon_model.hosts.os.macos.permissions import PERMISSIONS

    if (missing := [each for each in PERMISSIONS if each.is_missing()]) and sys.stdout.isatty():
        missing[0].open_page()
    return [
        Finding(f"permission {each.name}", "note", f"{each.without_it}.", each.remedy) for each in missing
    ] or [Finding("permissions", "ok", "None is missing.")]


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, "ok", check())
    except (HostError, Refusal) as error:
        cause, _, remedy = str(error).partition(". ")
        return Finding(subject, "note", f"{cause}.", remedy)


def _with_desktop(check: Callable[[Desktop], str]) -> str:
    with closing(open_desktop()) as desktop:
        return check(desktop)


def _display(desktop: Desktop) -> str:
    if not desktop.focused().id and desktop.session == "wayland":
        raise HostError(
            "The focused window is not known, since it offers no accessibility. "
            "Install at-spi2-core, and restart its program."
        )
    return _SESSION_NAMES[desktop.session]


def _clipboard() -> str:
    read_clipboard()
    return "can be read"


def _popup() -> str:
    if sys.platform == "darwin":
        return "AppKit"
    try:
        import tkinter
    except ImportError as error:
        raise HostError(NO_TKINTER) from error
    if os.environ.get("WAYLAND_DISPLAY") and not os.environ.get("DISPLAY"):
        raise HostError("Tk cannot draw on Wayland alone. Enable XWayland.")
    return f"Tk {tkinter.TkVersion}"


def _browser() -> str:
    if commands := browser_commands():
        return commands[0][0]
    raise HostError("No browser was found. Install one, or set BROWSER.")
