"""`model check talon` and `check desktop`: real commands on a scratch page, and a report of how they fared.

The page judges its own fields, and gives the verdict in its title. Nothing of the user's is read.
"""

import json
import platform
import secrets
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from talon_model import __version__
from talon_model.base.errors import HostError, UserError
from talon_model.base.files import write_privately
from talon_model.base.locations import state_folder
from talon_model.engine.call import Call, handles, say
from talon_model.engine.effects import Effect, Press, Read, ReadDocument
from talon_model.engine.report import Outcome
from talon_model.engine.run import browser, popup
from talon_model.engine.state.screen import Showing
from talon_model.grammar.command import Command
from talon_model.views.panel import Line, Panel


class Trial(NamedTuple):
    name: str
    before: str  # the field's HTML. Its caret is at the end
    phrase: str
    after: str


TRIALS = (
    Trial("An empty field", "", "type Hello", "Hello"),
    Trial(
        "Several paragraphs",
        "<p>Dear Ada,</p><p>Café 🙂 today?</p><p>Thanks for teh notes.</p>",
        "replace teh with the",
        "<p>Dear Ada,</p><p>Café 🙂 today?</p><p>Thanks for the notes.</p>",
    ),
    Trial(
        "Formatted text",
        "<p>Hello <b>wrold</b> and <i>moon</i> again.</p>",
        "replace wrold with world",
        "<p>Hello <b>world</b> and <i>moon</i> again.</p>",
    ),
)

_HEADING = "Leave the keyboard alone until a panel shows the result. Then close this page."
# Browsers differ in the markup that an edit leaves, so only words, bold and italics are compared.
_SCRIPT = r"""
const words = (node) => node.innerText.split(/\s+/).filter(Boolean).join(" ");
const look = (node) => JSON.stringify(
    [words(node), ...["b,strong", "i,em"].map((tags) => [...node.querySelectorAll(tags)].map(words).join(""))]
);
const add = (innerHTML) =>
    document.body.appendChild(Object.assign(document.createElement("div"), {innerHTML}));
const fields = trials.map(([, before, , after], number) => {
    const field = add(before), wanted = add(after);
    const states = {[look(field)]: "before", [look(wanted)]: "after"};
    wanted.remove();
    field.contentEditable = true;
    field.state = () => `${number} ${states[look(field)] ?? "other"}`;
    field.onfocus = () => {
        getSelection().selectAllChildren(field.lastElementChild ?? field);
        getSelection().collapseToEnd();
        field.onfocus = null;
    };
    return field;
});
fields[0].focus();
setInterval(() => document.title = `${title} ${document.activeElement.state?.()}`, 50);
"""


class SelfTest(Effect, kind="self_test"):
    step: int


class AwaitWindow(Effect, kind="await_window"):
    title: str


class Check(NamedTuple):
    name: str
    status: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.status}: {self.name}. {self.detail}".strip()


@handles("check_talon")
def check_talon(call: Call, command: Command) -> Outcome:
    if not call.opening.has_editor:
        raise UserError("Say this to Talon, or add --desktop. In a terminal, `model doctor` checks the rest.")
    checks: list[Check] = []
    try:
        checks.extend(_hosts_own_checks(call))
        checks.extend(_checks_on_a_page(call))
    except HostError as error:
        checks.append(Check("Going on", "failed", str(error)))
    path = Path(state_folder(), "talon-check.txt")
    heading = f"talon-model {__version__}, {call.opening.host}, {platform.platform()}"
    write_privately(path, "\n".join([heading, *map(str, checks), ""]))
    counts = Counter(each.status for each in checks)
    summary = ", ".join(f"{count} {status}" for status, count in counts.items())
    faults = [each for each in checks if each.status != "ok"]
    lines = [Line(str(each), "alert" if each.status == "failed" else "note") for each in faults]
    footer = (Line(f"To report a bug, attach {path}", "note"),)
    return popup.inform(call, Showing(Panel("Check", (Line(f"{summary}."), *lines), footer=footer)))


def _hosts_own_checks(call: Call) -> Iterator[Check]:
    step = 0
    while call.opening.host == "talon" and (texts := call.host.ask(SelfTest(step)).texts):
        yield Check(*texts)
        step += 1


def _checks_on_a_page(call: Call) -> Iterator[Check]:
    title = f"Scratch {secrets.token_hex(4)}"
    script = f"const title = {json.dumps(title)}, trials = {json.dumps(TRIALS)};{_SCRIPT}"
    style = "div { border: solid gray; margin: 1em; min-height: 2em }"
    head = f'<!doctype html><meta charset="utf-8"><style>{style}</style>'
    browser.open_scratch(call, f'{head}<body spellcheck="false"><h1>{_HEADING}</h1><script>{script}</script>')
    for number, trial in enumerate(TRIALS):
        call.job.check()
        if number:
            call.host.ask(Press("tab"))
        _turn_to(call, f"{title} {number} before")
        yield _try(call, trial, f"{title} {number}")
        # Whatever became of the field, keys go on only while the page is in front.
        _turn_to(call, f"{title} {number}")
    yield _read_page(call)


def _turn_to(call: Call, title: str) -> None:
    """From now on the command is about that window."""
    opening = call.opening
    opening.window, opening.application = call.host.ask(AwaitWindow(title)).texts
    opening.in_terminal = opening.in_code_editor = opening.is_markdown = False


def _try(call: Call, trial: Trial, title: str) -> Check:
    way = "in place" if call.host.ask(ReadDocument("all")).document else "by keys"
    for phrase, state in (trial.phrase, "after"), ("undo", "before"):
        try:
            # A call of its own, since one remembers the field that it has read.
            if (outcome := say(Call(call.engine, call.host), phrase)).status != "done":
                raise UserError(outcome.message)
            _turn_to(call, f"{title} {state}")
        except UserError as error:
            return Check(trial.name, "failed", f"'{phrase}' {way}, in {call.opening.application}: {error}")
    return Check(trial.name, "ok", f"Edited {way}, in {call.opening.application}.")


def _read_page(call: Call) -> Check:
    name = "Reading the page"
    try:
        is_read = _HEADING in call.host.ask(Read("page")).text
    except HostError as error:
        return Check(name, "skipped", str(error))
    return Check(name, "ok") if is_read else Check(name, "failed", "Its heading was not in the text.")
