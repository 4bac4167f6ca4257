"""The embedded model, as one command sees it."""

import re
import time
from collections.abc import Awaitable, Callable, Generator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from talon_model.base.errors import ModelError
from talon_model.base.extras import MissingExtra, require_extra
from talon_model.base.job import Job
from talon_model.pipeline.chat import ChatRequest, ModelTraits, Skill, estimate_tokens
from talon_model.pipeline.prompt.messages import build_request, sentence_request
from talon_model.pipeline.task import Kind, Task
from talon_model.providers.client.body import Body, Choice
from talon_model.providers.client.chat import Habits, ModelChat
from talon_model.providers.client.exchange import Clients, Emit, Exchange, Relay
from talon_model.providers.client.faults import AGAIN
from talon_model.providers.client.reply import Reply, check_fits
from talon_model.providers.embedded.proofreader import Correction, Findings, Proofreader, Rivals
from talon_model.providers.embedded.runtime import Loaded, NoScreen, Runtime, Wanted

# A small model can repeat itself for ever.
_LONGEST_REPLY = 1024
# Reading a batch of the prompt shows no sign of life, and takes a busy CPU a while.
_LEAST_PATIENCE = 60
_SILENT_BATCHES = 4  # a long sentence is read with no sign of life at all
_SCREEN_RETRY = 900  # seconds; without a network, each try is a long wait
_LONGEST_META = 40  # tokens
_RIVALS = 12  # tokens whose scores are asked for
_FENCE = re.compile(r"^ *(?:```|~~~)", re.MULTILINE)
_CONTROL_TOKEN = re.compile(r"<\|\w+\|>")


class EmbeddedChat(ModelChat):
    def __init__(
        self,
        choice: Choice,
        clients: Clients,
        habits: Habits,
        runtime: Runtime,
        wanted: Wanted,
        findings: Findings,
    ) -> None:
        super().__init__(replace(choice, timeout=max(choice.timeout, _LEAST_PATIENCE)), clients, habits)
        self._runtime = runtime
        self._wanted = wanted
        self._findings = findings

    @property
    def traits(self) -> ModelTraits:
        model, window = self._wanted.model, self._wanted.window
        by_sentence = model.is_ours and time.monotonic() >= self._runtime.retry_screen_at
        return replace(
            super().traits,
            window=window,
            small=True,
            by_sentence=by_sentence,
            poor_at=tuple(Skill) if model.is_ours else (),
        )

    @property
    def description(self) -> str:
        return f"{Path(self._wanted.model.name).name}, embedded on this computer"

    def preview(self, request: ChatRequest) -> str:
        return super().preview(sentence_request(request.to_proofread) if request.to_proofread else request)

    def stream(self, request: ChatRequest, job: Job) -> Generator[str, None, None]:
        _check_readable(request)
        if request.to_proofread and self.traits.by_sentence:
            require_extra("embedded", job)
            try:
                require_extra("screen", job)
                yield from self._clients.run(partial(self._by_sentence, request.to_proofread), job)
                return
            except (MissingExtra, NoScreen) as error:  # either comes before any text
                self._runtime.retry_screen_at = time.monotonic() + _SCREEN_RETRY
                job.notice(f"Proofreading is slower for now. {error}")
        # The server counts exactly, so only a hopeless request is refused without loading the model.
        check_fits(request, self._wanted.window, leeway=2)
        require_extra("embedded", job)
        work = self._in_background if request.background else self._at_once
        yield from self._clients.run(partial(work, request), job)

    def warm(self, job: Job) -> None:
        require_extra("embedded", job)
        by_sentence = self.traits.by_sentence
        request = (
            sentence_request("") if by_sentence else build_request(Task("", kind=Kind.PROOFREAD), self.traits)
        )

        def when_free(work: Callable[[Relay, Loaded], Awaitable[object]]) -> None:
            self._clients.result_of(
                lambda relay: self._runtime.serve_when_free(self._wanted, relay.report, partial(work, relay)),
                job,
            )

        when_free(lambda relay, loaded: self._prepare(loaded, request))
        if by_sentence:
            with suppress(MissingExtra, NoScreen):  # the first proofreading will say so
                require_extra("screen", job)
                when_free(lambda relay, loaded: loaded.ready_screen(relay.report))

    async def _by_sentence(self, text: str, relay: Relay) -> None:
        async def work(loaded: Loaded) -> None:
            screen = await loaded.ready_screen(relay.report)

            async def rivals_in(sentence: str) -> Rivals:
                failure = f"The proofreading screen stopped: {{reason}}. {AGAIN}"
                return list(await screen.carry_out({"sentence": sentence}, relay.report, failure))

            proofreader = Proofreader(rivals_in, partial(self._open_correction, loaded), self._findings)
            async for piece in proofreader.corrected(text, relay.report):
                relay.text(piece)

        await self._runtime.serve(self._wanted, relay.report, work)

    async def _open_correction(self, loaded: Loaded, sentence: str) -> Correction:
        request = sentence_request(sentence)
        await self._prepare(loaded, request)
        self._bodies.append(body := {"messages": self._body(request)["messages"]})
        exchange = Exchange(self._clients, loaded.endpoint, self._choice.timeout * _SILENT_BATCHES)
        prompt = await exchange.call(f"{loaded.endpoint.address.origin}/apply-template", body)
        return _Correction(exchange, prompt["prompt"], estimate_tokens(sentence) * 3 // 2 + 8)

    async def _at_once(self, request: ChatRequest, relay: Relay) -> None:
        await self._runtime.serve(
            self._wanted, relay.report, partial(self._answer, request, relay, relay.text)
        )

    async def _in_background(self, request: ChatRequest, relay: Relay) -> None:
        """Relays the reply only once it is whole, since an interrupted attempt starts over."""

        async def attempt(loaded: Loaded) -> None:
            pieces: list[str] = []
            await self._answer(request, relay, pieces.append, loaded)
            relay.text("".join(pieces))

        await self._runtime.serve_when_free(self._wanted, relay.report, attempt)

    async def _answer(self, request: ChatRequest, relay: Relay, emit: Emit, loaded: Loaded) -> None:
        pieces: list[str] = []

        def keep(piece: str) -> None:
            pieces.append(piece)
            emit(piece)

        await self._prepare(loaded, request)
        exchange = self._exchange(loaded.endpoint, relay)
        reply = await self._ask(exchange, request, keep)
        reply.check(exchange.secrets)
        if request.meta_line and not request.background:
            await self._runtime.unless_needed(
                partial(_continue_into_meta, exchange, self._body(request), "".join(pieces), request, emit)
            )

    async def _prepare(self, loaded: Loaded, request: ChatRequest) -> None:
        unrecorded = Exchange(self._clients, loaded.endpoint, self._choice.timeout)
        await loaded.prefixes.prepare(self._body(request)["messages"][: request.fixed], unrecorded)

    def _body(self, request: ChatRequest) -> Body:
        ours: Body = {"max_tokens": _LONGEST_REPLY, "return_progress": True}
        if request.meta_line:
            ours["stop"] = [request.meta_line]
        if self._choice.table.max_tokens and not request.background:
            # The user's limit replaces ours, so that it can give more room as well as less.
            request = replace(request, max_tokens=None)
        return ours | super()._body(request)

    def _destination(self) -> str:
        return f"the embedded model on this computer ({self._wanted.model.path})"


@dataclass(frozen=True)
class _Correction:
    """The server keeps what it has read, so each question costs only the tokens since the last."""

    exchange: Exchange
    prompt: str
    longest: int  # tokens

    async def next_tokens(self, written: str) -> dict[str, float]:
        reply = await self._complete({"prompt": self.prompt + written, "n_predict": 1, "n_probs": _RIVALS})
        tokens: dict[str, float] = {}
        for step in reply.get("completion_probabilities", ()):
            for rival in step["top_logprobs"]:
                tokens.setdefault(bytes(rival["bytes"]).decode(errors="replace"), rival["logprob"])
        return tokens or {"\ufffd": 0}  # the server scores nothing when it writes part of a character

    async def whole(self) -> str:
        """Empty if it runs on."""
        reply = await self._complete({"prompt": self.prompt, "n_predict": self.longest})
        return str(reply["content"]) if reply["stop_type"] == "eos" else ""

    async def _complete(self, body: Body) -> Body:
        return dict(await self.exchange.call(f"{self.exchange.endpoint.address.origin}/completion", body))


async def _continue_into_meta(
    exchange: Exchange, body: Body, answer: str, request: ChatRequest, emit: Emit
) -> None:
    """Gets a meta from a model that may stop after its answer, or never stop after its meta.

    The answer's request ends at the meta line. The model continues its own reply from just past that line,
    for one short line. It has read all the rest already, so this costs no more than the meta itself.
    """
    if len(_FENCE.findall(answer)) % 2:
        return  # in a fence that was left open, the line and the meta would count as answer
    line = request.meta_line if answer.endswith("\n") else f"\n{request.meta_line}"
    emit(f"{line}\n")
    so_far = {"role": "assistant", "content": f"{answer}{line}\n{request.meta_opening}"}
    continuation = body | {
        "messages": [*body["messages"], so_far],
        "max_tokens": _LONGEST_META,
        "stop": ["\n"],
    }
    pieces: list[str] = []
    reply = Reply()
    with suppress(ModelError):  # the answer is whole, and stands without a meta
        await exchange.chat(continuation, reply, pieces.append)
    if pieces and not reply.cut_off:
        emit(request.meta_opening + "".join(pieces))


def _check_readable(request: ChatRequest) -> None:
    for message in request.messages:
        if message.images:
            raise ModelError("The embedded model cannot see images. Name a model that can in config.toml.")
        if token := _CONTROL_TOKEN.search(message.text):
            raise ModelError(
                f"The text holds {token[0]}, which the embedded model could take for the end of the text. "
                "Leave it out of the selection, or use another model."
            )
