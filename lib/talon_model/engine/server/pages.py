"""The routes of the pages. docs/pages.md says what protects them."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from talon_model.base.errors import UserError
from talon_model.base.job import Job
from talon_model.engine.run.browser import EXPIRED, Gone, listed_runs, note_now, source_of, subject_of
from talon_model.engine.run.setup import SetupSteps
from talon_model.engine.state.engine import Engine
from talon_model.engine.state.pages import HELP, NEWEST, NOTE, SCRATCH, SETTINGS, TOUR, Visit
from talon_model.notes.opening import NoteLinks
from talon_model.pipeline.run import Output
from talon_model.settings.loading import Settings, load_settings
from talon_model.views.guide import HelpSearch
from talon_model.views.markup import render_note
from talon_model.views.pages import Frame, content_security_policy

_LONGEST_FORM = 10_000  # bytes
_META_SECONDS = 0.2  # a meta that is this close is worth waiting for, since the page would jump

_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
_LOOPBACK = f"{int.from_bytes(bytes([127, 0, 0, 1]), sys.byteorder):08X}"
_ROOT = 0


class PageRoutes:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._pages, self._history = engine, engine.pages, engine.runs.history
        self._help = HelpSearch(engine.notes.embed)

    def pulse(self, request: Request) -> Response:
        """Takes no key and tells none, so an open tab may ask whoever has the port."""
        proofs = self._pages.proofs(request.query_params.get("challenge", ""))
        pulse = {"proofs": proofs, "revision": self._revision(load_settings())}
        return JSONResponse(pulse, headers=_headers())

    def page(self, request: Request) -> Response:
        visit = Visit(request.path_params["name"], dict(request.query_params))
        if refusal := self._refusal(request, visit.name):
            return refusal
        if visit.name == NEWEST and (last := self._engine.runs.last.answered):
            name = self._pages.publish(Output(last.answer, last))
            return RedirectResponse(self._pages.path(name), 303, _headers())
        settings = load_settings()
        frame = Frame(settings.vocabulary.grammar.prefix, self._pages.path, self._revision(settings))
        try:
            html = self._render(visit, frame, settings)
        except UserError as error:
            return _response(frame.notice(str(error)), 404 if isinstance(error, Gone) else 500)
        if "x-in-background" not in request.headers:
            self._pages.visit(visit)
        if visit.name == SCRATCH:  # It is all our own, with a script of its own.
            script = html.partition("<script>")[2].partition("</script>")[0]
            return HTMLResponse(html, headers=_headers(script))
        return _response(html)

    def expired(self, request: Request) -> Response:
        return _response(Frame().notice(EXPIRED), 404)

    async def change_settings(self, request: Request) -> Response:
        if refusal := await to_thread.run_sync(self._refusal, request, SETTINGS):
            return refusal
        if request.headers.get("origin") != f"http://{request.headers['host']}":
            return _response(Frame().notice("Only the settings page itself can change the settings."), 403)
        if (body := await body_within(request, _LONGEST_FORM)) is None:
            too_long = "That text is too long. Copy the key or the name alone."
            self._pages.advance_setup(news=too_long, failed=True)
            return Response(status_code=413)
        form, setup = dict(parse_qsl(body.decode(errors="replace"))), self._setup()
        value = form.get("value", "")
        steps: dict[str, Callable[[], object]] = {
            "provider": lambda: setup.choose_provider(value),
            "key": lambda: setup.store_key(form.get("provider", ""), value),
            "test": setup.test_default,
            "model": lambda: setup.use_listed(value),
            "own": lambda: setup.use_own(value),
            "notes": lambda: setup.add_notes(value),
            "drop-notes": lambda: setup.remove_notes(Path(value)),
        }
        if form.get("step") not in steps:
            return Response(status_code=400)
        with suppress(UserError):  # the page shows it, as the set-up's news
            await to_thread.run_sync(steps[form["step"]])
        return Response(status_code=204)

    def _refusal(self, request: Request, name: str) -> Response | None:
        if not self._pages.admits(request.path_params["key"], name):
            return self.expired(request)
        if not (request.client and is_own_user(request.client.port, request.scope["server"][1])):
            return _response(Frame().notice("This page belongs to another user of this computer."), 403)
        return None

    def _revision(self, settings: Settings) -> str:
        return self._pages.revision(settings, self._history.revision, len(self._help.vectors))

    def _learn_help(self, settings: Settings) -> None:
        self._engine.notes.prepare_embedding().result()
        self._help.learn(settings.vocabulary)

    def _setup(self) -> SetupSteps:
        engine = self._engine
        return SetupSteps(engine.keys.caller(), Job(), self._pages, engine.files, engine.models, engine.notes)

    def _render(self, visit: Visit, frame: Frame, settings: Settings) -> str:
        query, shows_meta = visit.query.get("q", ""), settings.config.show_meta.browser
        if visit.name == HELP:
            if query.strip():
                threading.Thread(target=self._learn_help, args=(settings,), daemon=True).start()
            return frame.help(settings.vocabulary, query, self._help.find(query, settings.vocabulary))
        if visit.name == SETTINGS:
            return frame.render("settings.html", view=self._setup().view())
        if visit.name == TOUR:
            return frame.render("tour.html", tour=self._pages.tour)
        if visit.name == SCRATCH and self._pages.scratch:
            return self._pages.scratch
        if visit.lists_history:
            runs, has_more = listed_runs(self._history, visit)
            return frame.history(runs, query, has_more, shows_meta, settings.config.history)
        if visit.name == NOTE:
            if (path := visit.query.get("path", "")) not in self._engine.notes.open_notes():
                raise Gone("That note is no longer among your notes.")
            return self._note(Path(path), frame, settings)
        subject = subject_of(visit, self._pages, self._history)
        if isinstance(subject, Path):
            return self._note(subject, frame, settings)
        if "source" in visit.query:
            return self._note(Path(source_of(subject, visit.query["source"])["path"]), frame, settings)
        is_pending = bool(subject.run and not subject.run.ended.wait(_META_SECONDS))
        if subject.run and subject.is_meta:
            return frame.render("meta.html", run=subject.run, is_pending=is_pending)
        return frame.recap(subject, visit.query.get("entry", ""), shows_meta, is_pending)

    def _note(self, path: Path, frame: Frame, settings: Settings) -> str:
        links = NoteLinks(self._engine.notes.open_notes())

        def address(target: str) -> str:
            other = links.follow(path, target)
            return f"{self._pages.path(NOTE)}?{urlencode({'path': other})}" if other else ""

        return frame.render("note.html", note=path, rendered=render_note(note_now(path, settings), address))


async def body_within(request: Request, limit: int) -> bytes | None:
    if int(request.headers.get("content-length", 0)) > limit:
        return None
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            return None
    return bytes(body)


def _headers(script: str = "") -> dict[str, str]:
    return {
        "Content-Security-Policy": content_security_policy(script),
        "Referrer-Policy": "no-referrer",  # the address holds a key
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
        "Cross-Origin-Resource-Policy": "same-origin",
    }


def _response(html: str, status: int = 200) -> Response:
    return HTMLResponse(html.encode("utf-8", "replace"), status, _headers())


def is_own_user(peer_port: int, own_port: int) -> bool:
    """True where the system cannot tell.

    On Linux every user can read a browser's command line, and so a page's address.
    """
    if sys.platform != "linux":
        return True
    peer, own = f"{_LOOPBACK}:{peer_port:04X}", f"{_LOOPBACK}:{own_port:04X}"
    for local, remote, user, inode in _sockets():
        if local.endswith(peer) and remote.endswith(own):
            # A socket that has been closed has no inode, and is listed as root's.
            return inode != 0 and user in (os.getuid(), _ROOT)
    # Either it has hung up, and our end has gone too, or it is outside this kernel, as Windows is for WSL.
    ours = [remote for local, remote, _, _ in _sockets() if local == own]
    return peer in ours or not ours


def _sockets() -> list[tuple[str, str, int, int]]:
    tables = [table for table in _TABLES if os.access(table, os.R_OK)]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return [(row[1], row[2], int(row[7]), int(row[9])) for row in rows]
