"""`model check talon`: has the plugin try Talon's interfaces on a scratch page, and writes up the results."""

import secrets
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from talon_model import __version__
from talon_model.base.errors import HostError, UserError
from talon_model.base.files import write_privately
from talon_model.base.locations import state_folder
from talon_model.engine.call import Call, handles
from talon_model.engine.effects import Effect
from talon_model.engine.report import Outcome
from talon_model.engine.run import browser, popup
from talon_model.engine.state.screen import Showing
from talon_model.grammar.command import Command
from talon_model.views.panel import Line, Panel

_PAGE = """<!doctype html><meta charset="utf-8"><title>{title}</title>
<h1>Checking Talon</h1><p>Leave the keyboard alone until a panel shows the result. Then close this page.</p>
<div contenteditable autofocus spellcheck="false">{title} 🙂 café, hello <b>wrold</b> again.</div>"""


class SelfTest(Effect, kind="self_test"):
    step: int
    title: str  # of the only window that may get keys


class Check(NamedTuple):
    name: str
    status: str
    detail: str

    def __str__(self) -> str:
        return f"{self.status}: {self.name}. {self.detail}".strip()


@handles("check_talon")
def check_talon(call: Call, command: Command) -> Outcome:
    if call.opening.host != "talon":
        raise UserError("Say this to Talon. Here, `model doctor` checks the plugin's files.")
    title = f"Scratch {secrets.token_hex(4)}"
    browser.open_scratch(call, _PAGE.format(title=title))
    checks: list[Check] = []
    try:
        while texts := call.host.ask(SelfTest(len(checks), title)).texts:
            checks.append(Check(*texts))
            call.job.check()
    except HostError as error:
        checks.append(Check(f"Step {len(checks) + 1}", "failed", str(error)))
    path = Path(state_folder(), "talon-check.txt")
    write_privately(path, "\n".join([f"talon-model {__version__}", *map(str, checks), ""]))
    counts = ", ".join(
        f"{count} {status}" for status, count in Counter(each.status for each in checks).items()
    )
    faults = [
        Line(str(each), "alert" if each.status == "failed" else "note")
        for each in checks
        if each.status != "ok"
    ]
    footer = (Line(f"To report a bug, attach {path}", "note"),)
    return popup.inform(call, Showing(Panel("Talon check", (Line(f"{counts}."), *faults), footer=footer)))
