"""Opening pages in the user's browser, and finding what an address stands for."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from talon_model.base.errors import HostError, UserError
from talon_model.base.messages import preview
from talon_model.engine.call import Call, Step
from talon_model.engine.effects import Browse
from talon_model.engine.report import Outcome
from talon_model.engine.state.pages import HISTORY, NEWEST, SCRATCH, Pages, Visit
from talon_model.notes.opening import addresses_of
from talon_model.pipeline.run import Output, Run
from talon_model.store.history import History

IN_THE_BROWSER = " in the browser"
EXPIRED = "This page has expired. Say `model history to browser`."
_PER_PAGE = 50  # the grammar's numbers end at sixty


class Gone(UserError):
    """What an address stood for does not exist."""


def open_url(call: Call, url: str, what: str) -> Outcome:
    try:
        call.host.ask(Browse(url))
    except HostError as error:
        return Outcome(f"{error} The page is at {url}", url=url, informs=True)
    call.runs.note("opened", what + IN_THE_BROWSER)
    return Outcome(f"Opened {what}.", url=url)


def open_page(call: Call, name: str, what: str, **query: str) -> Outcome:
    pages, query = call.engine.pages, {name: value for name, value in query.items() if value}
    pages.visit(Visit(name, query))
    return open_url(call, f"{pages.origin}{pages.path(name)}?{urlencode(query)}".rstrip("?"), what)


def open_scratch(call: Call, html: str) -> Outcome:
    call.engine.pages.scratch = html
    return open_page(call, SCRATCH, "a scratch page")


def open_recap(call: Call, output: Output) -> Outcome:
    if (run := output.run) is None:
        return open_page(call, _publish(call, output), "the text")
    what = "the model's interpretation" if output.is_meta else "the recap"
    return open_page(call, _publish(call, output), f"{what} of `{run.say}`")


def open_note(call: Call, context: dict[str, Any]) -> Outcome:
    """In its own program, or else as a page of ours."""
    path, page = Path(context["path"]), context.get("page")
    for url in addresses_of(path, page, context.get("heading", "")):
        with suppress(HostError):  # nothing handles that kind of address, so the next is tried
            call.host.ask(Browse(url))
            call.runs.note("opened", f"the note {path.name}")
            where = f" It is on page {page}." if page else ""
            return Outcome(f"Opened {path.name}.{where}", url=url)
    return open_page(call, _publish(call, path), f"the note {path.name}")


def source_openers(contexts: Sequence[dict[str, Any]]) -> list[Step]:
    return [partial(open_note, context=each) for each in contexts]


def _publish(call: Call, subject: Output | Path) -> str:
    """The name of its page, which lasts as long as the history does."""
    run = subject.run if isinstance(subject, Output) else None
    with call.runs.recording(call.job) as is_kept:
        if run and not is_kept:
            run.history_id = None  # the new history may give that number to another run
        name = call.engine.pages.publish(subject)
        if is_kept and call.settings.config.history:
            try:
                if run:
                    call.runs.history.update(run)
                else:
                    call.runs.history.add_page(name, subject)
            except UserError as error:
                call.report.notice(f"This page will not outlast a restart. {error}")
    return name


def search_words(spoken: str) -> str:
    """ "Search history for okapi" is not a search for "for", and a recogniser adds a full stop."""
    return re.sub(r"^(?:for|about) (?=\S)", "", preview(spoken).rstrip(".?!…"), flags=re.IGNORECASE)


def subject_of(visit: Visit, pages: Pages, history: History) -> Output | Path:
    name = f"run-{visit.query.get('entry')}" if visit.name == HISTORY else visit.name
    kind, _, number = name.partition("-")
    subject = pages.held(name) or history.page(name)
    if isinstance(subject, Output) and subject.run and "recap" in visit.query:  # the link on a meta's page
        return Output(subject.run.answer, subject.run)
    if subject:
        return subject
    if name == NEWEST:
        raise Gone("There is no answer yet. Select some text, and say `model fix grammar`.")
    if kind not in ("run", "meta"):
        raise Gone(EXPIRED)
    if (run := history.entry(_number(number))) is None:
        raise Gone("The history has no such entry. It may have made room for newer ones.")
    return Output(run.answer, run, is_meta=kind == "meta" and "recap" not in visit.query)


def source_of(output: Output, number: str) -> dict[str, Any]:
    sources = output.run.contexts if output.run else []
    if not 0 < _number(number) <= len(sources):
        raise Gone(f"There is no such source: this answer has {len(sources) or 'none'}.")
    return sources[_number(number) - 1]


def listed_runs(history: History, visit: Visit) -> tuple[list[Run], bool]:
    """Those on a page of the history, and whether there are older ones."""
    found = history.newest(_PER_PAGE + 1, visit.query.get("q", ""), _number(visit.query.get("before", "")))
    return found[:_PER_PAGE], len(found) > _PER_PAGE


def _number(text: str) -> int:
    """0, which nothing is numbered, for any other text."""
    return int(text) if text.isdecimal() and len(text) < 16 else 0
