"""The HTTP server: who may call it, a host's conversation, and when it stops."""

import asyncio
import gc
import hmac
import json
import socket
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from types import FrameType

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from talon_model.base.installation import fingerprint
from talon_model.engine.call import Call
from talon_model.engine.dispatch import serve
from talon_model.engine.host import Action, Host, Message, Opening
from talon_model.engine.server.pages import PageRoutes
from talon_model.engine.server.routes import Routes
from talon_model.engine.state.engine import Engine
from talon_model.settings.loading import load_settings

_CONVERSATIONS = ("/command", "/status")

# Room for a large clipboard image, and for the longest source with every character escaped.
_LONGEST_LINE = 64_000_000


class _Server(uvicorn.Server):
    """Sleeps until it is stopped. Uvicorn's own loop wakes ten times a second."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.stopping = asyncio.Event()

    async def main_loop(self) -> None:
        if not self.should_exit:
            await self.stopping.wait()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.should_exit = True
        asyncio.get_running_loop().call_soon_threadsafe(self.stopping.set)


class _Application:
    def __init__(self, port: int, token: str, built_from: int) -> None:
        self.engine = Engine(f"http://127.0.0.1:{port}")
        self._hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
        self._authorization = f"Bearer {token}".encode()
        self._built_from = built_from
        routes, pages = Routes(self.engine), PageRoutes(self.engine)
        self._routes = Starlette(
            routes=[
                Route("/page/pulse", pages.pulse),
                Route("/page/{key}/settings", pages.change_settings, methods=["POST"]),
                Route("/page/{key}/{name}", pages.page),
                Route("/page/{anything:path}", pages.expired),
                Route("/clarify_intent/{conversation_id}", routes.clarify_intent, methods=["POST"]),
                Route("/protocol/ask", routes.ask, methods=["POST"]),
                Route("/protocol/search", routes.search, methods=["POST"]),
            ]
        )
        self.server = _Server(
            uvicorn.Config(
                self,
                interface="asgi3",
                lifespan="off",
                ws="none",
                http="h11",
                proxy_headers=False,
                log_config=None,
                access_log=False,
                timeout_graceful_shutdown=1,
            )
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refusal := self._refusal(scope):
            await refusal(scope, receive, send)
        elif scope["path"] == "/quit" and scope["method"] == "POST":
            self._stop()
            await JSONResponse({})(scope, receive, send)
        elif scope["path"] in _CONVERSATIONS:
            await converse(self.engine, scope, receive, send)
        else:
            await self._routes(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        # A web page can point its own name at this machine, but it cannot forge this header.
        if headers.get("host") not in self._hosts:
            return JSONResponse({"error": "The Host header must name 127.0.0.1 and the engine's port."}, 403)
        given = headers.get("authorization", "").encode("latin-1")
        if not scope["path"].startswith("/page/") and not hmac.compare_digest(given, self._authorization):
            error = "Send 'Authorization: Bearer TOKEN' with the token of `model status --json`."
            return JSONResponse({"error": error}, 401, {"WWW-Authenticate": "Bearer"})
        if scope["path"] in _CONVERSATIONS and (
            self.server.stopping.is_set() or fingerprint() != self._built_from
        ):
            self._stop()
            return JSONResponse({"error": "The engine was upgraded, and is making way for a new one."}, 409)
        return None

    def _stop(self) -> None:
        self.engine.interrupt()
        self.server.stopping.set()


def serve_until_stopped(listener: socket.socket, token: str, built_from: int) -> None:
    application = _Application(listener.getsockname()[1], token, built_from)
    load_settings()
    # Spares every later collection a walk over the libraries' objects, which would stall a command.
    gc.freeze()
    try:
        application.server.run([listener])
    finally:
        application.engine.close()


async def converse(engine: Engine, scope: Scope, receive: Receive, send: Send) -> None:
    incoming = _messages(receive)
    try:
        opening = Opening.model_validate(await anext(incoming))
    except (ValueError, StopAsyncIteration):
        await JSONResponse({"error": "The first line must be a host's opening message."}, 400)(
            scope, receive, send
        )
        return
    if scope["path"] == "/status":
        opening.action = Action(name="status")
    loop = asyncio.get_running_loop()
    outgoing: asyncio.Queue[bytes | None] = asyncio.Queue()

    def post(message: Message | None) -> None:
        line = None if message is None else json.dumps(message).encode() + b"\n"
        with suppress(RuntimeError):  # the loop has closed: the engine is stopping
            loop.call_soon_threadsafe(outgoing.put_nowait, line)

    call = Call(engine, Host(opening, post))
    await send({"type": "http.response.start", "status": 200, "headers": []})
    threading.Thread(target=serve, args=(call,), daemon=True).start()
    listening = asyncio.create_task(_listen(incoming, call))
    try:
        while line := await outgoing.get():
            await send({"type": "http.response.body", "body": line, "more_body": True})
        await send({"type": "http.response.body"})
    finally:
        listening.cancel()


async def _listen(incoming: AsyncIterator[Message], call: Call) -> None:
    with suppress(ValueError):  # a host that sends nonsense is taken to have gone
        async for reply in incoming:
            call.host.receive(reply)
    call.host.hang_up()
    if not call.report.concluded:
        await asyncio.to_thread(call.job.cancel)


async def _messages(receive: Receive) -> AsyncIterator[Message]:
    pending = bytearray()
    while (event := await receive())["type"] == "http.request":
        pending += event["body"]
        if b"\n" in event["body"]:
            *lines, pending = pending.split(b"\n")
            for line in lines:
                yield dict(json.loads(line))
        if len(pending) > _LONGEST_LINE:
            raise ValueError("the line is too long")
