"""The phrases that every panel has, and those that stop work."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote_plus

from talon_model.engine.call import Call, Step, handles
from talon_model.engine.commands.recipes import Begun
from talon_model.engine.report import Outcome
from talon_model.engine.run import browser
from talon_model.engine.run.answers import WebOffer
from talon_model.engine.run.drafts import Draft
from talon_model.engine.run.popup import Dilemma, HeldAnswer, Menu, position_in
from talon_model.grammar.command import Command
from talon_model.pipeline.review import Review


@handles("cancel")
def cancel(call: Call, command: Command) -> Outcome:
    was_running = call.runs.cancel(but=call.job)
    if waiting := call.screen.subject(Draft) or call.screen.subject(Begun) or call.screen.subject(Dilemma):
        call.screen.close(waiting)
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


@handles("choose", "run_suggestion", "open_item")
def choose(call: Call, command: Command) -> Outcome:
    menus = [layer for layer in call.screen.layers() if isinstance(layer, Menu)]
    lists = (menu.items if command.name == "open_item" else menu.choices for menu in menus)
    steps: Sequence[Step] = next(filter(None, lists), ())
    return steps[position_in(steps, command)](call)


@handles("use_web")
def use_web(call: Call, command: Command) -> Outcome:
    call.screen.take(question := call.screen.require(WebOffer))
    url = call.settings.config.web_search.replace("{query}", quote_plus(question))
    return browser.open_url(call, url, f"a web search for '{question}'")


def _stop_work_for(subject: object) -> None:
    if isinstance(subject, HeldAnswer) and subject.writer:
        subject.writer.cancel()
    elif isinstance(subject, Draft) and subject.loader:
        subject.loader.cancel()
