"""The engine's one way to a model."""

import atexit
from dataclasses import replace
from functools import cache

from talon_model.providers.choice import Caller, choose, this_process
from talon_model.providers.client.chat import Habits, ModelChat, ServerChat
from talon_model.providers.client.exchange import Clients
from talon_model.providers.embedded.catalog import embedded_model
from talon_model.providers.embedded.chat import EmbeddedChat
from talon_model.providers.embedded.proofreader import Findings
from talon_model.providers.embedded.runtime import Runtime, Wanted
from talon_model.settings.config import Config
from talon_model.settings.loading import load_settings

_WINDOW = 4096


class Models:
    """Keeps connections and the embedded model warm between commands. Any thread may use it."""

    def __init__(self) -> None:
        self._clients = Clients()
        self._runtime = Runtime()
        self._findings: dict[str, Findings] = {}  # by model
        self._habits: dict[tuple[object, ...], Habits] = {}

    def chat(self, name: str | None, config: Config, caller: Caller, model: str = "") -> ModelChat:
        """Loads nothing and contacts no server. `name` is None for the default.

        `model` is another id to ask the same server for.
        """
        choice = choose(name, config, caller)
        if model:
            choice = replace(choice, table=choice.table.model_copy(update={"model": model}))
        endpoint, table = choice.endpoint, choice.table
        # A server may have refused only a value, so a changed table starts afresh.
        identity = (choice.name, endpoint and endpoint.address, repr(table))
        habits = self._habits.setdefault(identity, Habits())
        if endpoint:
            return ServerChat(choice, self._clients, habits, endpoint)
        file = embedded_model(table)
        wanted = Wanted(file, table.context_tokens or _WINDOW, config.unload_after_seconds, caller.variables)
        if not config.history:
            self.forget()
        findings = self._findings.setdefault(file.name, Findings()) if config.history else Findings()
        return EmbeddedChat(choice, self._clients, habits, self._runtime, wanted, findings)

    def forget(self) -> None:
        """Drops the sentences that are remembered from proofreading."""
        self._findings = {}

    @property
    def loaded(self) -> str | None:
        """The name of the embedded model that is in memory."""
        return self._runtime.loaded

    def close(self) -> None:
        self._clients.close(self._runtime.unload)


def default_chat() -> ModelChat:
    """For a program that uses the package without the engine."""
    settings = load_settings()
    settings.require_usable(None)
    return _models().chat(None, settings.config, this_process())


@cache
def _models() -> Models:
    models = Models()
    atexit.register(models.close)
    return models
