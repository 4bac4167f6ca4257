"""Past runs, by voice and in the browser."""

from functools import partial
from urllib.parse import urljoin

from talon_model.base.errors import UserError
from talon_model.engine.call import Call, handles
from talon_model.engine.report import Outcome
from talon_model.engine.run import browser, intake, popup
from talon_model.engine.run.browser import listed_runs, source_of, subject_of
from talon_model.engine.run.destinations import deliver
from talon_model.engine.run.popup import HeldAnswer, Menu, position_in
from talon_model.engine.run.target import Target
from talon_model.engine.state.pages import HISTORY
from talon_model.grammar.command import Command
from talon_model.pipeline.run import Output, Run
from talon_model.views.answer_panel import AnswerView
from talon_model.views.popups import history_panel

_IN_PANEL = 20


class Listed(tuple[Run, ...]):
    """The runs that the history panel numbers."""


@handles("history")
def show_history(call: Call, command: Command) -> Outcome:
    if last := call.runs.last.answered:
        last.ended.wait()
    if not (listed := Listed(call.runs.history.newest(_IN_PANEL))):
        off = "" if call.settings.config.history else " It is switched off in config.toml."
        return Outcome(f"The history is empty.{off}", informs=True)
    call.runs.note("listed", "\n".join(run.label for run in listed), "History")
    reopen = [partial(_reopen, run=run) for run in listed]
    return popup.inform(
        call, Menu(history_panel(listed, popup.shows_meta(call)), listed, choices=reopen, items=reopen)
    )


def _reopen(call: Call, run: Run) -> Outcome:
    call.report.describe(run)
    call.result.route = None  # nothing was asked now
    call.runs.note("opened", f"the past run `{run.say}`")
    return popup.review(
        call, HeldAnswer(Output(run.answer, run), AnswerView(run.concern), waits_for_user=False)
    )


@handles("paste_past", "rerun_past")
def use_past(call: Call, command: Command) -> Outcome:
    listed = call.screen.require(Listed)
    run = listed[position_in(listed, command)]
    call.screen.uncover(call.host, listed)
    if command.name == "paste_past":
        call.report.describe(run)
        return deliver(call, Output(run.answer, run), call.editor.target("paste"))
    if not (run.source or run.attempt.recipe.request):
        raise UserError("That run was on an image, which the history does not keep. Copy it again.")
    return intake.rerun(call, run.attempt)


@handles("history_page", "search_history")
def open_history(call: Call, command: Command) -> Outcome:
    return browser.open_page(call, HISTORY, "the history", q=browser.search_words(command.text))


@handles("open_entry")
def open_entry(call: Call, command: Command) -> Outcome:
    if not (listed := listed_runs(call.runs.history, call.engine.pages.in_view.history)[0]):
        raise UserError("The history page lists no run. Say `model history to browser`.")
    run = listed[position_in(listed, command)]
    return browser.open_page(call, HISTORY, f"the past run `{run.say}`", entry=str(run.history_id))


@handles("show_older")
def show_older(call: Call, command: Command) -> Outcome:
    visit = call.engine.pages.in_view.history
    listed, has_more = listed_runs(call.runs.history, visit)
    if not has_more:
        raise UserError("There are no older runs.")
    query = visit.query | {"before": str(listed[-1].history_id)}
    return browser.open_page(call, HISTORY, "the history", **query)


@handles("copy_answer", "copy_original")
def copy_from_recap(call: Call, command: Command) -> Outcome:
    output = _recap_in_view(call)
    answer, original = output.text, ""
    if run := output.run:
        answer = run.meta if output.is_meta else run.answer
        original = run.source
    if command.name == "copy_original" and not original:
        raise UserError("That answer was not made from a text, so it has no original.")
    return deliver(call, Output(answer if command.name == "copy_answer" else original), Target("clipboard"))


@handles("open_source")
def open_source(call: Call, command: Command) -> Outcome:
    return browser.open_note(call, source_of(_recap_in_view(call), command.value("modelNumber")))


@handles("open_link")
def open_link(call: Call, command: Command) -> Outcome:
    if not (links := call.engine.pages.links):
        raise UserError("No note with links is in view. For a source, say `model open source one`.")
    link = urljoin(call.engine.pages.origin, links[position_in(links, command)])
    return browser.open_url(call, link, "the link")


def _recap_in_view(call: Call) -> Output:
    """The one that was last looked at, unless there has been an answer since."""
    visit, last = call.engine.pages.in_view.recap, call.runs.last.answered
    if visit and not (last and last.started > visit.at):
        subject = subject_of(visit, call.engine.pages, call.runs.history)
        if isinstance(subject, Output):
            return subject
    if last is None:
        raise UserError("There is no answer yet. Say `model history to browser`, and open one.")
    return Output(last.answer, last)


@handles("forget_history")
def forget_history(call: Call, command: Command) -> Outcome:
    call.engine.forget()
    return Outcome(
        "The history, the remembered clarifications, the context, the thread and the defaults are erased."
    )
