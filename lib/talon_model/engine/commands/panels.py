"""The phrases that every panel has, and those that stop work."""

from dataclasses import replace

from talon_model.base.errors import UserError
from talon_model.engine.call import Call, handles
from talon_model.engine.report import Outcome
from talon_model.engine.run.drafts import Draft
from talon_model.engine.run.popup import HeldAnswer, Menu
from talon_model.engine.state.screen import CLOSED
from talon_model.grammar.command import Command
from talon_model.pipeline.review import Review


@handles("cancel")
def cancel(call: Call, command: Command) -> Outcome:
    was_running = call.runs.cancel(but=call.job)
    questions = (each for each in call.screen.layers() if isinstance(each, Menu) and each.is_question)
    if waiting := call.screen.subject(Draft) or next((each.subject for each in questions), None):
        call.screen.uncover(call.host, waiting)
    return Outcome("Cancelled." if was_running or waiting else "Nothing is running.")


@handles("discard_held", "discard_request")
def discard(call: Call, command: Command) -> Outcome:
    call.screen.take(subject := call.screen.require(HeldAnswer if command.name == "discard_held" else Draft))
    _stop_work_for(subject)
    return Outcome("Discarded.")


@handles("close_panel", "close_patterns", "close_pattern_menu", "close_suggestions")
def close_panel(call: Call, command: Command) -> Outcome:
    for top in call.screen.layers()[:1]:
        _stop_work_for(top.subject)
        if isinstance(top.subject, Review):
            call.engine.reviews.update(lambda review: replace(review, is_shown=False))
    call.screen.uncover(call.host)
    return Outcome()


@handles("next_page", "previous_page")
def turn_page(call: Call, command: Command) -> Outcome:
    call.screen.turn(call.host, 1 if command.name == "next_page" else -1)
    return Outcome(in_panel=True, informs=True)


@handles("choose", "run_suggestion", "open_item", "drop_numbered", "spell", "finish_request", "use_web")
def answer_menu(call: Call, command: Command) -> Outcome:
    for menu in call.screen.layers():
        if isinstance(menu, Menu) and (step := menu.step_for(command)):
            if menu.is_question:
                call.screen.uncover(call.host, menu.subject)
            return step(call)
    raise UserError(CLOSED)


def _stop_work_for(subject: object) -> None:
    if isinstance(subject, HeldAnswer) and subject.writer:
        subject.writer.cancel()
    elif isinstance(subject, Draft) and subject.loader:
        subject.loader.cancel()
