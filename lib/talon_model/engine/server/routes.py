"""The public routes of docs/http.md."""

import json
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from talon_model.base.errors import UserError
from talon_model.base.job import Job
from talon_model.clarify.asking import find_questions
from talon_model.engine.run.answers import PASSAGES_PER_ANSWER, as_contexts, notes_in_force
from talon_model.engine.run.drafts import background_for
from talon_model.engine.state.engine import Engine, log
from talon_model.notes.answer import AnswerSynthesizer
from talon_model.pipeline.chat import Chat
from talon_model.pipeline.sources import require_text
from talon_model.pipeline.thread import Thread
from talon_model.settings.loading import Settings, load_settings

CURRENT_THREAD = "current"
_CLARIFICATIONS_A_MINUTE = 30
_LONGEST_BODY = 16_000_000  # bytes: room for the longest source, escaped
_MODEL_CALLS_AT_ONCE = 32

Body = dict[str, Any]


class _BadRequest(Exception):
    pass


class Routes:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._clarified_at: deque[float] = deque(maxlen=_CLARIFICATIONS_A_MINUTE)
        # Calls that wait for a model have threads of their own, so that they hold up no search and no page.
        self._model_threads = CapacityLimiter(_MODEL_CALLS_AT_ONCE)

    async def clarify_intent(self, request: Request) -> Response:
        now, recent = time.monotonic(), self._clarified_at
        if len(recent) == recent.maxlen and (wait := recent[0] + 60 - now) > 0:
            error = f"At most {_CLARIFICATIONS_A_MINUTE} requests a minute. Try again shortly."
            return JSONResponse({"error": error}, 429, {"Retry-After": str(int(wait) + 1)})
        recent.append(now)
        is_current = request.path_params["conversation_id"] == CURRENT_THREAD
        return await self._respond(
            request, lambda body, settings: self._clarify(body, settings, is_current), self._model_threads
        )

    async def search(self, request: Request) -> Response:
        return await self._respond(request, self._search)

    async def ask(self, request: Request) -> Response:
        return await self._respond(request, self._ask, self._model_threads)

    async def _respond(
        self, request: Request, work: Callable[[Body, Settings], Body], threads: CapacityLimiter | None = None
    ) -> Response:
        def respond(raw: bytes) -> Body:
            try:
                body = json.loads(raw)
            except (ValueError, RecursionError) as error:
                raise _BadRequest(f"The body is not JSON: {error}") from error
            if not isinstance(body, dict):
                raise _BadRequest("The body must be a JSON object.")
            return work(body, load_settings())

        if (raw := await body_within(request, _LONGEST_BODY)) is None:
            error_text = f"The body is too long: the limit is {_LONGEST_BODY:,} bytes."
            return JSONResponse({"error": error_text}, 413)
        try:
            return JSONResponse(await to_thread.run_sync(respond, raw, limiter=threads))
        except (_BadRequest, UserError) as error:
            return JSONResponse({"error": str(error)}, 400 if isinstance(error, _BadRequest) else 500)

    def _chat(self, name: str | None, settings: Settings) -> Chat:
        settings.require_usable(name)
        return self._engine.models.chat(name, settings.config, self._engine.keys.caller())

    def _clarify(self, body: Body, settings: Settings, is_current: bool) -> Body:
        self._engine.withdraw_private_answers()
        thread = self._engine.state.memory.thread.taken_up() if is_current else Thread()
        text, forced = _text(body, "messageText"), body.get("forceClarify") or False
        if not isinstance(forced, bool):
            raise _BadRequest("forceClarify must be true or false.")
        try:
            chat = self._chat(thread.clarify_model or settings.config.clarify_model, settings)
            background, _ = background_for(text, thread, self._engine)
            questions = find_questions(text, background, chat, Job(), forced=forced)
        except UserError as error:
            log.warning("Clarifying failed: %s", type(error).__name__)
            questions = ()
        return {"needs_clarification": bool(questions), "questions": [each.as_json() for each in questions]}

    def _search(self, body: Body, settings: Settings) -> Body:
        query = _text(body, "q", "query")
        return {
            "success": True,
            "query": query,
            "contexts": as_contexts(notes_in_force(self._engine.notes, settings).search(query)),
        }

    def _ask(self, body: Body, settings: Settings) -> Body:
        query = _text(body, "q", "query")
        passages = notes_in_force(self._engine.notes, settings).search(query, PASSAGES_PER_ANSWER)
        chat = self._chat(None, settings) if passages else None
        answer = AnswerSynthesizer(chat).summarize(query, passages)
        return {"success": True, "query": query, "answer": answer, "contexts": as_contexts(passages)}


async def body_within(request: Request, limit: int) -> bytes | None:
    if int(request.headers.get("content-length", 0)) > limit:
        return None
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            return None
    return bytes(body)


def _text(body: Body, *names: str) -> str:
    text = next(filter(None, map(body.get, names)), None)
    if not isinstance(text, str) or not text.strip():
        raise _BadRequest(f"Give the text as {' or '.join(map(repr, names))}.")
    try:
        require_text(text)
    except UserError as error:
        raise _BadRequest(str(error)) from error
    return text
