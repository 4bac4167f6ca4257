"""`model doctor`: what works, and how to mend what does not."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from talon_model.base.extras import EXTRAS, has_extra, install_command
from talon_model.base.health import Finding
from talon_model.base.locations import as_others_see, config_folder, state_folder
from talon_model.hosts.desktop import health as desktop_health
from talon_model.hosts.install import talon as talon_install
from talon_model.hosts.listen import microphone as listen_health
from talon_model.notes.library import NotesLibrary
from talon_model.providers import discovery as model_health
from talon_model.providers.choice import this_process
from talon_model.settings.loading import CONFIG_FILE, Settings, load_settings
from talon_model.store import history


def examine() -> tuple[str, dict[str, Any]]:
    """The report, and the fields of its JSON form."""
    settings = load_settings()
    findings = [
        *_config_findings(settings),
        *history.findings(Path(state_folder(), "history.db"), settings.config.history),
        *model_health.findings(settings.config, this_process()),
        *desktop_health.findings(),
        *talon_install.findings(),
        *listen_health.findings(settings.config),
        *NotesLibrary().findings(),
        *_extra_findings(),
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
    return [
        Finding(
            "config", "ok", f"{path} is sound." if path.exists() else f"The defaults. Settings go in {path}."
        )
    ]


def _extra_findings() -> list[Finding]:
    def finding(name: str) -> Finding:
        subject, purpose = f"extra {name}", EXTRAS[name].purpose
        if has_extra(name):
            return Finding(subject, "ok", f"The packages for {purpose} are installed.")
        detail = f"The packages for {purpose} are added on first use."
        return Finding(subject, "note", detail, f"To add them now, run: {install_command(name)}")

    return [finding(name) for name in EXTRAS]
