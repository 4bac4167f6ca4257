"""The phrases for a held answer, and for its numbered changes."""

from dataclasses import replace

from talon_model.base.errors import UserError
from talon_model.engine.call import Call, handles
from talon_model.engine.commands.again import analyze
from talon_model.engine.report import Outcome
from talon_model.engine.run import popup
from talon_model.engine.run.destinations import changes_document, deliver
from talon_model.engine.run.placement import place
from talon_model.engine.run.popup import HeldAnswer, position_in
from talon_model.engine.run.target import Target
from talon_model.engine.state.screen import Screen
from talon_model.grammar.command import Command
from talon_model.pipeline.document import accepted
from talon_model.pipeline.recipe import Recipe
from talon_model.pipeline.run import Attempt, Material, Output
from talon_model.views.answer_panel import AnswerView

_DESTINATIONS = {
    "paste_held": "paste",
    "chain_held": "chain",
    "copy_held": "clipboard",
    "held_to_context": "context",
    "held_to_query": "query",
    "held_to_thread": "thread",
    "held_to_browser": "browser",
}


@handles(*_DESTINATIONS)
def release(call: Call, command: Command) -> Outcome:
    destination = _DESTINATIONS[command.name]
    meant = call.screen.require(HeldAnswer)
    # The place is noted first: the answer may still be on its way.
    call.editor.target(destination, changes_document(destination))
    held = _whole(call.screen, meant)
    output, run = held.output, held.output.run
    if destination != "browser":
        call.screen.take(held)
    if held.edit and changes_document(destination) and call.editor.holds(held.edit.excerpt):
        return Outcome("Those changes are in the document already.")
    if held.view.rejected:
        text = held.accepted_text
        output = Output(text.strip(), run, fitted=text)
    outcome = deliver(call, output, place(call, Attempt(Recipe(destination=destination), Material()), held))
    if (
        held.view.rejected
        and outcome.pasted
        and (edit := call.editor.edit_of(run))
        and edit.original == held.original
    ):
        # So that a rejected change can still be accepted.
        whole = replace(edit, changes=held.changes, rejected=held.view.rejected)
        call.editor.undo.move(
            edit, done=whole if whole.text_without(whole.rejected) == edit.excerpt.text else edit
        )
    if run:
        if call.opening.wait_for_meta:
            run.ended.wait()
        call.report.describe(run)
    if not run or held.view.rejected:
        call.result.answer = output.text
    if call.result.changes and held.view.rejected:
        call.result.changes = [
            {"old": each.old, "new": each.new} for each in accepted(held.changes, held.view.rejected)
        ]
    return outcome


@handles("show_more")
def show_more(call: Call, command: Command) -> Outcome:
    held = _whole(call.screen, call.screen.require(HeldAnswer))
    if run := held.output.run:
        run.ended.wait()
        call.report.describe(run)
    return popup.change(
        call, held, view=replace(held.view, shows="answer" if held.view.shows == "meta" else "meta")
    )


@handles("analyze_held")
def analyze_held(call: Call, command: Command) -> Outcome:
    return analyze(call, run=_whole(call.screen, call.screen.require(HeldAnswer)).output.run, spoken=Recipe())


@handles("show_changes")
def show_changes(call: Call, command: Command) -> Outcome:
    held = call.screen.subject(HeldAnswer)
    is_held = held and held.output.run and not held.writer
    run = held.output.run if held and is_held else call.runs.last.answered
    if run is None or not run.source:
        raise UserError("There is no edit to compare. Run a prompt on some text first.")
    if run.intent == "tell":
        raise UserError("The last request was a question, so it changed nothing.")
    run.shows_changes = True
    call.report.describe(run)
    if held and is_held:
        return popup.change(call, held, view=replace(held.view, shows="changes"))
    edit = call.editor.edit_of(run) if call.opening.has_editor and not call.opening.in_terminal else None
    view = AnswerView(shows="changes", rejected=edit.rejected if edit else frozenset())
    target = None if edit else Target("paste", call.opening.window, run.attempt.origin)
    return popup.review(
        call,
        HeldAnswer(Output(run.answer, run, run.fitted), view, target, edit=edit, waits_for_user=not edit),
    )


@handles("reject_change", "accept_change")
def choose_change(call: Call, command: Command) -> Outcome:
    with call.editor.turn():
        held = call.screen.require(HeldAnswer)
        number, edit = {position_in(held.changes, command)}, held.edit
        rejected = (
            held.view.rejected - number if command.name == "accept_change" else held.view.rejected | number
        )
        if edit and rejected != edit.rejected:
            call.engine.undo.move(edit, done=(edit := call.editor.revise(edit, rejected)))
        return popup.change(call, held, view=replace(held.view, rejected=rejected), edit=edit)


def _whole(screen: Screen, held: HeldAnswer) -> HeldAnswer:
    if (run := held.output.run) is None or held.writer is None:
        return held
    run.delivered.wait()
    whole = screen.subject(HeldAnswer)
    if whole is None or whole.output is not held.output or whole.writer:
        raise UserError("No whole answer came, so nothing was done. Say `model again`.")
    return whole
