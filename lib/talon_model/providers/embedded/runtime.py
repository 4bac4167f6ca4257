"""The one embedded model in memory: loaded on demand, shared in turns, and unloaded when idle.

Everything here runs on the clients' event loop.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from talon_model.base.errors import ModelError
from talon_model.base.job import Progress
from talon_model.providers.client.endpoint import Address, Endpoint, Key
from talon_model.providers.client.faults import AGAIN, ServerDown
from talon_model.providers.embedded.catalog import ModelFile, screen_model
from talon_model.providers.embedded.child import Child
from talon_model.providers.embedded.prefixes import Prefixes

Report = Callable[[Progress], None]

# Threads that spin while they wait for each other crawl as soon as another program takes a core.
_BRIEF_SPINNING = {"GOMP_SPINCOUNT": "3000"}


class NoScreen(ModelError):
    """The screen cannot be downloaded or loaded. The model works without it."""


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
    prefixes: Prefixes
    screen: Child | None = None

    async def ready_screen(self, report: Report) -> Child:
        """It is loaded for the first proofreading, and unloaded with the model."""
        if not (self.screen and self.screen.running):
            try:
                self.screen = await _start_screen(self.wanted, report)
            except ModelError as error:
                raise NoScreen(str(error)) from error
        return self.screen


class Runtime:
    def __init__(self) -> None:
        self.retry_screen_at = 0.0  # by the monotonic clock, after it could not be had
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
            await asyncio.gather(*(child.stop() for child in (loaded.child, loaded.screen) if child))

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
            if not wanted.model.path.is_file():
                await _obtain(wanted.model, wanted.variables, report)
            self._loaded = await _start(wanted, report)
        return self._loaded


async def _obtain(model: ModelFile, variables: Mapping[str, str], report: Report) -> None:
    child = await Child.start(f"{__package__}.obtain", variables)
    await child.carry_out(
        {"name": model.name}, report, f"{model.name} could not be set up: {{reason}}. {AGAIN}"
    )
    await child.stop()


async def _start_screen(wanted: Wanted, report: Report) -> Child:
    model = screen_model()
    if not model.path.is_file():
        await _obtain(model, wanted.variables, report)
    child = await Child.start(f"{__package__}.screen", {})
    failure = f"{model.path} could not be loaded: {{reason}}. It is fetched again if you delete it."
    await child.carry_out({"path": str(model.path)}, report, failure)
    return child


async def _start(wanted: Wanted, report: Report) -> Loaded:
    model, key = wanted.model, secrets.token_urlsafe()
    report(Progress(f"Loading {Path(model.name).name}"))
    prefixes = Prefixes(model.path)
    child = await Child.start(f"{__package__}.server", _BRIEF_SPINNING)
    orders = {"path": str(model.path), "window": wanted.window, "prefixes": str(prefixes.folder), "key": key}
    orders["read_whole"] = model.is_ours  # the user's own may be larger than the memory
    failure = (
        f"{model.path} could not be loaded: {{reason}}. Check that it is a whole GGUF chat model and fits in "
        "memory. A downloaded one is fetched again if you delete it."
    )
    url = await child.carry_out(orders, report, failure)
    endpoint = Endpoint(Address.parse(f"{url}/v1", "The embedded model's address"), Key(value=key))
    return Loaded(wanted, child, endpoint, prefixes)
