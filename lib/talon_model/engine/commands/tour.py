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
from talon_model.engine.state.pages import TOUR, Tour
from talon_model.engine.state.screen import Showing
from talon_model.grammar.command import Command
from talon_model.views.guide import FIRST_STEPS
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
    return popup.inform(call, Showing(panel, Tour()))


@handles("tutorial")
def start_tour(call: Call, command: Command) -> Outcome:
    _end(call)
    opened = browser.open_page(call, TOUR, "the tour")
    is_listening = call.opening.host == "listen"
    lessons = [each for each in FIRST_STEPS["lessons"] if is_listening or not each.get("only_when_listening")]
    return replace(opened, message=f"{opened.message} {_teach(call, Tour(tuple(lessons)))}")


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
    has_written = (outcome.pasted is not None or call.result.intent == "edit") and "undo" not in heard
    is_done = lesson["key_word"] in heard if "key_word" in lesson else has_written
    return replace(outcome, message=f"{outcome.message}\n{_advance(call)}".strip()) if is_done else outcome


def _advance(call: Call) -> str:
    return _teach(call, replace(call.engine.pages.tour, done=call.engine.pages.tour.done + 1))


def _teach(call: Call, tour: Tour) -> str:
    call.engine.pages.tour, prefix = tour, call.vocabulary.grammar.prefix
    if tour.lesson is None:
        return f"That was the tour. In any program, `{prefix} what can I say` has more."
    return f"{tour.lesson['title']}: say `{prefix} {tour.lesson['say']}`."


def _end(call: Call) -> None:
    private_file(_offered())
    call.engine.pages.tour = Tour()
    if offer := call.screen.subject(Tour):
        call.screen.close(offer)


def _offered() -> Path:
    return Path(state_folder(), "tour-offered")
