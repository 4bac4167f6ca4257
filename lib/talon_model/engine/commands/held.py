"""The phrases for a held answer."""

from dataclasses import replace

from talon_model.base.errors import UserError
from talon_model.engine.call import Call, handles
from talon_model.engine.commands.again import analyze
from talon_model.engine.report import Outcome
from talon_model.engine.run import popup
from talon_model.engine.run.destinations import changes_document, deliver
from talon_model.engine.run.placement import place
from talon_model.engine.run.popup import HeldAnswer
from talon_model.engine.run.reviews import paste_accepted
from talon_model.engine.state.screen import Screen
from talon_model.grammar.command import Command
from talon_model.pipeline.recipe import Recipe
from talon_model.pipeline.run import Attempt, Material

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
    if command.name == "paste_held" and (finished := _finish_interrupted(call)):
        return finished
    meant = call.screen.require(HeldAnswer)
    # The place is noted first: the answer may still be on its way.
    call.editor.target(destination, changes_document(destination))
    held = _whole(call.screen, meant)
    output, run = held.output, held.output.run
    if held.edit and changes_document(destination) and call.editor.has_field_of(held.edit):
        return Outcome("Those changes are in the document already.")
    if destination != "browser":
        call.screen.take(held)
    target = place(call, Attempt(Recipe(destination=destination), Material()), held)
    outcome = paste_accepted(call, held, target) if held.view.rejected else deliver(call, output, target)
    if run is None:
        call.result.answer = output.text
        return outcome
    if call.opening.wait_for_meta:
        run.ended.wait()
    call.report.describe(run)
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


def _finish_interrupted(call: Call) -> Outcome | None:
    """None unless an edit was cut short, and no other answer has come since."""
    turn, held = call.engine.undo.turn, call.screen.subject(HeldAnswer)
    if not turn.acquire(blocking=False):
        return None  # the edit is still being made
    try:
        edit, run = call.editor.unfinished, held.output.run if held else None
        if edit is None or (held and edit.run != (run.started if run else None)):
            return None
        finished = call.editor.finish()
    finally:
        turn.release()
    if held:
        call.screen.close(held)
    return Outcome(finished.message, pasted=finished.text)


def _whole(screen: Screen, held: HeldAnswer) -> HeldAnswer:
    if (run := held.output.run) is None or held.writer is None:
        return held
    run.delivered.wait()
    whole = screen.subject(HeldAnswer)
    if whole is None or whole.output is not held.output or whole.writer:
        raise UserError("No whole answer came, so nothing was done. Say `model again`.")
    return whole
