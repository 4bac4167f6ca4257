"""The spoken tour. Its steps are ordinary commands, said to a text box on a page that follows them."""

from dataclasses import replace
from pathlib import Path

from talon_model.base.errors import UserError
from talon_model.base.files import private_file
from talon_model.base.locations import state_folder
from talon_model.engine.call import Call, action, handles
from talon_model.engine.effects import Control
from talon_model.engine.report import Outcome
from talon_model.engine.run import browser, popup
from talon_model.engine.state.pages import TOUR
from talon_model.engine.state.screen import Showing
from talon_model.grammar.command import Command
from talon_model.views.pages import Tour
from talon_model.views.panel import Line, Panel


@action("offer_tour")
def offer_tour(call: Call) -> Outcome:
    if _offered().exists():
        return Outcome()
    private_file(_offered())
    prefix = call.vocabulary.grammar.prefix
    words = f"Say `{prefix} tutorial` to practise in a scratch window. It takes about three minutes."
    panel = Panel(
        "New here?", (Line(words, "note"),), buttons=(f"{prefix} tutorial", f"{prefix} skip tutorial")
    )
    return popup.inform(call, Showing(panel, Tour(())))


@handles("tutorial")
def start_tour(call: Call, command: Command) -> Outcome:
    _end(call)
    opened = browser.open_page(call, TOUR, "the tour")
    call.engine.pages.tour = tour = Tour.begin(is_listening=call.opening.host == "listen")
    return replace(opened, message=f"{opened.message} {tour.prompt(call.vocabulary.grammar.prefix)}")


@handles("skip_step")
def skip_step(call: Call, command: Command) -> Outcome:
    if not call.engine.pages.tour.lesson:
        raise UserError("The tour is not running. Say `model tutorial`.")
    return Outcome(_advance(call), informs=True)


@handles("skip_tutorial")
def skip_tour(call: Call, command: Command) -> Outcome:
    _end(call)
    return Outcome("Say `model tutorial` whenever you want the tour.", informs=True)


@handles("hear_me")
def hear_me(call: Call, command: Command) -> Outcome:
    if call.opening.host not in ("listen", "talon"):
        return Outcome("That was typed. To speak, run `model listen`, or use Talon.", informs=True)
    return Outcome("Yes: the microphone works.", informs=True)


@handles("start_at_login")
def start_at_login(call: Call, command: Command) -> Outcome:
    if call.opening.host != "listen":
        raise UserError("Say that to `model listen`, or run `model install autostart`.")
    call.host.ask(Control(command.name))
    return Outcome("Listening will start when you log in. `model uninstall autostart` ends that.")


def follow(call: Call, outcome: Outcome) -> Outcome:
    """Goes on to the next lesson if the command that has just ended was what this one asks for."""
    lesson, heard = call.engine.pages.tour.lesson, f"{call.result.heard} {call.result.say}"
    if not lesson or call.opening.dry_run or outcome.status != "done":
        return outcome
    # A rewrite that finds nothing to change has been practised all the same.
    if not lesson.is_done_by(heard, has_written=outcome.pasted is not None or call.result.intent == "edit"):
        return outcome
    return replace(outcome, message=f"{outcome.message}\n{_advance(call)}".strip())


def _advance(call: Call) -> str:
    pages = call.engine.pages
    pages.tour = replace(pages.tour, done=pages.tour.done + 1)
    return pages.tour.prompt(call.vocabulary.grammar.prefix)


def _end(call: Call) -> None:
    private_file(_offered())
    call.engine.pages.tour = Tour(())
    if offer := call.screen.subject(Tour):
        call.screen.close(offer)


def _offered() -> Path:
    return Path(state_folder(), "tour-offered")
