"""The one embedded model in memory: loaded on demand, shared in turns, and unloaded when idle.

Everything here but the loading itself runs on the clients' event loop.
"""

import asyncio
import hashlib
import os
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from talon_model.base.errors import ModelError, UserError
from talon_model.base.files import private_folder
from talon_model.base.job import Job, Progress
from talon_model.base.locations import cache_folder
from talon_model.models.child import Child
from talon_model.providers.client.body import Body
from talon_model.providers.client.endpoint import Address, ApiKey, Endpoint
from talon_model.providers.client.exchange import ServerExchange
from talon_model.providers.client.faults import AGAIN, ServerDown
from talon_model.providers.embedded.catalog import ModelFile

Report = Callable[[Progress], None]

# Threads that spin while they wait for each other crawl as soon as another program takes a core.
_BRIEF_SPINNING = {"GOMP_SPINCOUNT": "3000"}
_MOST_PREFIXES = 12


@dataclass(frozen=True)
class Wanted:
    model: ModelFile
    window: int
    idle_seconds: float = field(compare=False)
    variables: Mapping[str, str] = field(compare=False, repr=False)  # the caller's proxy, for a download


@dataclass
class Loaded:
    wanted: Wanted
    child: Child
    endpoint: Endpoint
    prefixes: "Prefixes"


class Runtime:
    def __init__(self) -> None:
        self._loaded: Loaded | None = None
        self._turn = asyncio.Lock()
        self._commands = 0  # running or waiting
        self._background: asyncio.Future[object] | None = None
        self._unloading: asyncio.Task[None] | None = None

    @property
    def loaded(self) -> str | None:
        loaded = self._loaded
        return loaded.wanted.model.name if loaded and loaded.child.running else None

    async def serve(self, wanted: Wanted, report: Report, work: Callable[[Loaded], Awaitable[None]]) -> None:
        """Runs a user's command, ahead of any background work."""
        self._commands += 1
        try:
            if self._background:
                self._background.cancel()
            async with self._taking_turn(wanted):
                await work(await self._load(wanted, report))
        finally:
            self._commands -= 1

    async def serve_when_free(
        self, wanted: Wanted, report: Report, work: Callable[[Loaded], Awaitable[object]]
    ) -> None:
        """Runs background work, from its start again each time a command interrupts it."""
        while True:
            async with self._taking_turn(wanted):
                if self._commands:
                    continue  # to the back of the queue
                loaded = await self._load(wanted, report)
                if not self._commands and await self._interruptibly(work(loaded)):
                    return

    async def unless_needed(self, work: Callable[[], Awaitable[None]]) -> None:
        """Within a command's turn, runs work that is dropped as soon as another command wants the model."""
        if self._commands == 1:
            await self._interruptibly(work())

    async def _interruptibly(self, work: Awaitable[object]) -> bool:
        """Whether the work was finished before a command came."""
        self._background = attempt = asyncio.ensure_future(work)
        try:
            await asyncio.wait([attempt])
        finally:
            attempt.cancel()
            self._background = None
        if not attempt.cancelled():
            attempt.result()
        return not attempt.cancelled()

    async def unload(self) -> None:
        loaded, self._loaded = self._loaded, None
        if loaded:
            await asyncio.to_thread(loaded.child.close)

    @asynccontextmanager
    async def _taking_turn(self, wanted: Wanted) -> AsyncIterator[None]:
        async with self._turn:
            if self._unloading:
                self._unloading.cancel()
            try:
                yield
            except ServerDown as error:
                await self.unload()
                raise ModelError(
                    "The embedded model crashed or hung, perhaps for lack of memory. "
                    f"It will be restarted. {AGAIN}"
                ) from error
            finally:
                self._unloading = asyncio.create_task(self._unload_after(wanted.idle_seconds))

    async def _unload_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        await self.unload()

    async def _load(self, wanted: Wanted, report: Report) -> Loaded:
        if not (self._loaded and self._loaded.wanted == wanted and self._loaded.child.running):
            await self.unload()
            child, job = Child(f"{__package__}.server", _BRIEF_SPINNING), Job(report)
            try:
                self._loaded = await asyncio.to_thread(_start, child, wanted, job)
            except BaseException:
                job.cancel()
                child.kill()
                raise
        return self._loaded


def _start(child: Child, wanted: Wanted, job: Job) -> Loaded:
    model, key = wanted.model, secrets.token_urlsafe()
    try:
        model.obtain(job, wanted.variables)
        job.report(Progress(f"Loading {Path(model.name).name}"))
        prefixes = Prefixes(model.path)
        url = child.call("start", model.path, wanted.window, prefixes.folder, key, model.is_ours, job=job)
    except ChildProcessError as error:
        raise ModelError(
            f"{model.path} could not be loaded: {error}. Check that it is a whole GGUF chat model and fits "
            "in memory. A downloaded one is fetched again if you delete it."
        ) from error
    except UserError as error:
        raise ModelError(str(error)) from error
    endpoint = Endpoint(Address.parse(f"{url}/v1", "The embedded model's address"), ApiKey(value=key))
    return Loaded(wanted, child, endpoint, prefixes)


class Prefixes:
    """The model's state after our fixed instructions and examples, on disk. None of the user's text is in it.

    A CPU takes seconds to read them, and milliseconds to load that state.
    """

    def __init__(self, model: Path) -> None:
        self.folder = private_folder(Path(cache_folder(), "prefixes"))
        status = model.stat()
        self._model = (str(model), status.st_size, status.st_mtime_ns)
        self._current: list[Body] = []

    async def prepare(self, messages: list[Body], exchange: ServerExchange) -> None:
        """Leaves the model having read `messages`."""
        known, self._current = self._current, []
        if messages and messages != known:
            name = hashlib.sha256(repr((self._model, messages)).encode()).hexdigest()[:32]
            if not ((self.folder / name).is_file() and await _slot("restore", name, exchange)):
                await self._read(messages, exchange)
                await self._save(name, exchange)
        self._current = messages

    async def _read(self, messages: list[Body], exchange: ServerExchange) -> None:
        opening = [*messages, {"role": "user", "content": ""}]
        await exchange.chat({"messages": opening, "max_tokens": 1, "stream": True, "return_progress": True})

    async def _save(self, name: str, exchange: ServerExchange) -> None:
        """A state that cannot be saved costs only time, so that is no error."""
        draft = f"{name}-{os.getpid()}"
        saved = await _slot("save", draft, exchange)
        with suppress(OSError):
            if saved:
                (self.folder / draft).replace(self.folder / name)
            for old in sorted(self.folder.iterdir(), key=os.path.getmtime)[:-_MOST_PREFIXES]:
                old.unlink()


async def _slot(action: str, filename: str, exchange: ServerExchange) -> bool:
    url = f"{exchange.endpoint.address.origin}/slots/0?action={action}"
    with suppress(ModelError):  # such as for a file that another version of llama.cpp wrote
        await exchange.call(url, {"filename": filename})
        return True
    return False
