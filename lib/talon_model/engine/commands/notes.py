"""Searching, adding and indexing notes."""

from pathlib import Path

from talon_model.base.messages import preview
from talon_model.engine.call import Call, action, handles
from talon_model.engine.report import Outcome
from talon_model.engine.run import browser, popup
from talon_model.engine.run.answers import as_contexts, notes_in_force, nothing_found
from talon_model.engine.run.destinations import deliver
from talon_model.engine.run.popup import Menu
from talon_model.engine.run.target import Target
from talon_model.grammar.command import Command
from talon_model.notes.withdrawal import noting
from talon_model.pipeline.run import Output
from talon_model.views.panel import Panel, numbered


@handles("search_notes")
def search_notes(call: Call, command: Command) -> Outcome:
    passages = notes_in_force(call.engine.notes, call.settings).search(command.text)
    call.result.contexts = contexts = as_contexts(passages)
    if not passages:
        return Outcome(nothing_found(call.engine.notes), informs=True)
    labels = [f"{Path(each.path).name}: {preview(each.text)}" for each in passages]
    call.runs.note("listed", "\n".join(labels), "Notes found")
    call.state.update(lambda memory: noting(memory, "\n".join(labels), contexts))
    opening = browser.source_openers(contexts)
    panel = Panel("Notes found", numbered(labels, "open"), buttons=("open one", "close panel"))
    return popup.inform(call, Menu(panel, choices=opening, items=opening, labels=labels))


@handles("remember")
def remember(call: Call, command: Command) -> Outcome:
    return deliver(call, Output(command.text), Target("notes"))


@action("index")
def index(call: Call, folder: str | None = None) -> Outcome:
    report = notes_in_force(call.engine.notes, call.settings).add_folder(
        Path(folder) if folder else None, call.job
    )
    return Outcome(report.summary, informs=True)
