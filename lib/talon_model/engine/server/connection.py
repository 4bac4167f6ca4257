"""Carries a command's two streams of JSON lines between its connection and its thread."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from talon_model.engine.call import Call
from talon_model.engine.dispatch import serve
from talon_model.engine.host import Action, Host, Message, Opening
from talon_model.engine.state.engine import Engine

# Room for a large clipboard image, and for the longest source with every character escaped.
_LONGEST_LINE = 64_000_000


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
