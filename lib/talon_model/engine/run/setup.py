"""The steps of setting up, which the settings page and its phrases share."""

import os
import re
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from itertools import accumulate
from pathlib import Path
from typing import Concatenate, ParamSpec
from urllib.parse import urlsplit
from urllib.request import url2pathname

from talon_model.base.errors import UserError
from talon_model.base.job import Job
from talon_model.base.messages import preview
from talon_model.engine.run.answers import notes_in_force
from talon_model.engine.state.pages import Pages
from talon_model.language.numbers import SMALL, with_numbers
from talon_model.language.sounds import sound_of
from talon_model.notes.ingest.scanning import GRAPH_SETTINGS, VAULT_SETTINGS, Folders
from talon_model.notes.library import NotesLibrary
from talon_model.pipeline.chat import ChatRequest, Message, complete
from talon_model.providers import discovery
from talon_model.providers.choice import Caller, choose
from talon_model.providers.discovery import LOCAL_SERVERS, PROVIDERS, Provider
from talon_model.providers.models import Models
from talon_model.settings.config import EMBEDDED, Config, ModelConfig
from talon_model.settings.loading import load_settings
from talon_model.settings.user_files import UserFiles
from talon_model.views.pages import SettingsView

PROVIDERS_VARIABLE = "TALON_MODEL_PROVIDERS"

_SERVER_FIELDS = {"base_url", "api_key_env", "api_key_header"}
_LONGEST_PATH = 1000
_Arguments = ParamSpec("_Arguments")


@dataclass(frozen=True)
class ModelOffer:
    """A model that could become the default."""

    model: str
    name: str  # of its table in config.toml
    table: Mapping[str, str] | None = None  # what that table needs, unless it is there already


def providers_in_force(config: Config) -> dict[str, Provider]:
    """A table named after a provider says where that is. The variable also says which ones there are."""
    providers = dict(PROVIDERS)
    if (listed := os.environ.get(PROVIDERS_VARIABLE)) is not None:
        urls = {name: url for name, _, url in (entry.partition("=") for entry in listed.split())}
        if unknown := sorted(urls.keys() - PROVIDERS.keys()):
            raise UserError(f"{PROVIDERS_VARIABLE} names '{unknown[0]}'. Use {', '.join(PROVIDERS)}.")
        providers = {
            name: replace(each, base_url=urls.get(name) or each.base_url)
            for name, each in PROVIDERS.items()
            if name in (*urls, EMBEDDED)
        }
    for name, table in config.models.items():
        if name in PROVIDERS and name != EMBEDDED and table.base_url:
            variable = table.api_key_env or PROVIDERS[name].key_variable
            providers[name] = replace(PROVIDERS[name], base_url=table.base_url, key_variable=variable)
    return providers


def offer_from(provider: Provider, model: str, config: Config) -> ModelOffer:
    return _offer(provider.table(model), model, config, provider.name)


def offer_beside(table: ModelConfig, model: str, config: Config) -> ModelOffer:
    """Another model on the same server."""
    server = table.model_dump(include=_SERVER_FIELDS, exclude_none=True)
    return _offer({**server, "model": model}, model, config, model)


def make_default(offer: ModelOffer, files: UserFiles) -> None:
    for key, value in (offer.table or {}).items():
        files.set_config(("models", offer.name, key), value)
    files.set_config("default_model", offer.name)


def _offer(fields: dict[str, str], model: str, config: Config, preferred_name: str) -> ModelOffer:
    """A table that names a model is never changed, since it may be the user's own work."""
    for name, table in config.models.items():
        if all(getattr(table, key) == fields.get(key) for key in ("base_url", "model", "gguf")):
            return ModelOffer(model, name)
    own = config.models.get(preferred_name)
    if own is None or (own.base_url == fields.get("base_url") and not (own.model or own.gguf)):
        return ModelOffer(model, preferred_name, fields)
    names = (f"{model}-{number}" if number > 1 else model for number in range(1, len(config.models) + 2))
    return ModelOffer(model, next(name for name in names if name not in config.models), fields)


def _step(
    work: Callable[Concatenate["SetupSteps", _Arguments], str],
) -> Callable[Concatenate["SetupSteps", _Arguments], str]:
    """An open settings page shows how each step ended, whether it was spoken or clicked."""

    @wraps(work)
    def reported(setup: "SetupSteps", /, *arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> str:
        try:
            news = work(setup, *arguments, **keywords)
        except UserError as error:
            setup.pages.advance_setup(news=str(error), failed=True)
            raise
        setup.pages.advance_setup(news=news, failed=False)
        return news

    return reported


@dataclass
class SetupSteps:
    caller: Caller
    job: Job
    pages: Pages
    files: UserFiles
    models: Models
    notes: NotesLibrary

    @property
    def config(self) -> Config:
        return load_settings().config

    @property
    def provider(self) -> Provider | None:
        """The one being set up, or else the default model's."""
        providers = providers_in_force(self.config)
        return providers.get(self.pages.setup.provider) or self._default_provider()

    def description(self) -> str:
        load_settings().require_usable(None)
        return self.models.chat(None, self.config, self.caller).description

    def view(self) -> SettingsView:
        if self.pages.setup.running is None:
            self.find_local_servers()
        try:
            current, is_usable = self.description(), True
        except UserError as error:
            current, is_usable = str(error), False
        provider, progress = self.provider, self.pages.setup
        return SettingsView(
            current,
            is_usable,
            {each: self.remark_on(each) for each in providers_in_force(self.config).values()},
            provider,
            discovery.key_source(provider, self.caller) if provider and provider.needs_key else "",
            progress.listed if provider and provider.name == progress.provider else (),
            {name: table.model or table.gguf or name for name, table in self.config.models.items()},
            self.config.default_model or "",
            Folders(self.config.notes).chosen(),
            progress,
        )

    def remark_on(self, provider: Provider) -> str:
        if provider.name in (self.pages.setup.running or ()):
            return "running"
        if _is_local_server(provider):
            return "not running"
        if not provider.needs_key:
            return "offline"
        return "needs a key" if self.lacks_key(provider) else "with a key"

    def find_local_servers(self) -> dict[Provider, list[str]]:
        found = discovery.running_local_servers(
            filter(_is_local_server, providers_in_force(self.config).values())
        )
        self.pages.advance_setup(running=frozenset(provider.name for provider in found))
        return found

    def lacks_key(self, provider: Provider) -> bool:
        return provider.needs_key and not discovery.key_source(provider, self.caller)

    @_step
    def choose_provider(self, name: str) -> str:
        provider = self._take_up(name)
        if self.lacks_key(provider):
            return f"{provider.title} needs a key. Copy yours, and say `model store key`."
        return self._list_models(provider)

    @_step
    def store_key(self, name: str, key: str) -> str:
        provider = self._take_up(name)
        before = self._default_provider()
        discovery.store_key(provider, key, self.config, self.caller)
        # With no default model, a key under OpenAI's name would send every request to OpenAI itself.
        if before and not before.base_url and self._default_provider() not in (before, provider):
            self.files.set_config("default_model", EMBEDDED)
        stored = f"{provider.title} accepted the key, and it is in the system keyring."
        if discovery.key_source(provider, self.caller) == "environment":
            return f"{stored} But {provider.key_variable} is set, and comes first. Unset it to use this key."
        return f"{stored} {self._list_models(provider)}"

    @_step
    def test(self) -> str:
        """The model in use, and also any other provider that is being set up."""
        if (provider := self.provider) is None or provider == self._default_provider():
            return self.test_default()
        if provider.needs_key:
            discovery.check_key(provider, self.config, self.caller)
        try:
            in_use = self.test_default()
        except UserError as error:  # which may be why another is being set up
            in_use = f"The model in use failed: {error}"
        return f"{in_use} {provider.title} answers. {self._list_models(provider)}"

    @_step
    def test_default(self) -> str:
        description = self.description()
        if choose(None, self.config, self.caller).endpoint is None:
            return f"There is no connection to test: the model is {description}."
        started, request = time.monotonic(), ChatRequest((Message("user", "Say OK."),), reasoning=False)
        complete(self.models.chat(None, self.config, self.caller), request, self.job)
        return f"{description} answered in {time.monotonic() - started:.1f} seconds."

    @_step
    def use_listed(self, model: str) -> str:
        if (provider := self.provider) is None:
            raise UserError("Choose a provider first.")
        if model not in self.pages.setup.listed:
            raise UserError(
                f"{provider.title} lists no model '{preview(model, 60)}'. Pick one from its list."
            )
        return self.use(offer_from(provider, model, self.config))

    @_step
    def use_own(self, name: str) -> str:
        if name not in self.config.models:
            raise UserError(f"config.toml has no [models.{preview(name, 60)}].")
        return self.use(ModelOffer(name, name))

    @_step
    def use(self, offer: ModelOffer) -> str:
        load_settings().require_usable(offer.name)
        make_default(offer, self.files)
        if self._default_provider() != self.provider:
            self.pages.advance_setup(provider="", listed=())
        description = self.models.chat(offer.name, self.config, self.caller).description
        if choose(None, self.config, self.caller).name != offer.name:
            return (
                f"The default is now {description}, but a Talon setting comes first. "
                "Remove user.model_default, user.openai_model and user.model_endpoint from your .talon files."
            )
        return f"Now using {description}."

    @_step
    def add_notes(self, text: str) -> str:
        if (folder := folder_named(text)) is None:
            # It is not quoted, since the clipboard may still hold the key.
            raise UserError("That is not the path of a folder. Copy the folder's path, and try again.")
        return notes_in_force(self.notes, load_settings()).add_folder(folder, self.job).summary

    @_step
    def remove_notes(self, folder: Path) -> str:
        notes_in_force(self.notes, load_settings()).remove_folder(folder)
        return f"{folder} is no longer searched. Its files are untouched."

    def _list_models(self, provider: Provider) -> str:
        listed = tuple(discovery.list_models(provider, self.config, self.caller))
        self.pages.advance_setup(provider=provider.name, listed=listed)
        if not listed:
            raise UserError(f"{provider.title} lists no chat model. Add one there, and choose it again.")
        return f"Choose a model from {provider.title}." if provider.base_url else "Choose a size."

    def _take_up(self, name: str) -> Provider:
        if (provider := providers_in_force(self.config).get(name)) is None:
            raise UserError(f"There is no provider '{preview(name, 40)}'. Say `model settings`.")
        self.pages.advance_setup(provider=name, listed=())
        return provider

    def _default_provider(self) -> Provider | None:
        try:
            endpoint = choose(None, self.config, self.caller).endpoint
        except UserError:
            return None  # `description` tells why
        url = endpoint.address.url("") if endpoint else ""
        providers = providers_in_force(self.config).values()
        return next((each for each in providers if each.base_url.rstrip("/") == url.rstrip("/")), None)


def folder_named(text: str) -> Path | None:
    """A path as it is typed, or as a file manager copies it."""
    name = text.strip().strip("\"'")
    if not name or len(name) > _LONGEST_PATH:
        return None
    name = url2pathname(urlsplit(name).path) if name.startswith("file:/") else os.path.expanduser(name)
    return folder if os.path.isdir(folder := Path.home() / name) else None


def likely_note_folders() -> list[Path]:
    """Obsidian's vaults, Logseq's graphs and the usual names, in the home folder or just below it."""
    parents = [Path.home(), *(Path.home() / name for name in ("Documents", "Dropbox", "OneDrive"))]
    return [
        folder
        for parent in parents
        for folder in sorted(parent.glob("[!.]*"))
        if (os.path.isdir(folder) and folder.name.casefold() in ("notes", "org", "documents"))
        or any(os.path.exists(folder / mark) for mark in (VAULT_SETTINGS.parent, GRAPH_SETTINGS))
    ]


def _is_local_server(provider: Provider) -> bool:
    return provider.name in (each.name for each in LOCAL_SERVERS)


_IDLE = ("the", "my", "model", "point", "dot", "dash", "please", "instead", "latest")
_LONGEST = 200  # characters
_LONGEST_NAME = 3  # words, where they are not numbers; "Claude as the sender's name" is no model


def is_named(words: str, name: str) -> bool:
    return not _spellings(words).isdisjoint("".join(_parts(each)) for each in (name, name.rpartition("/")[2]))


def is_partly_named(words: str, name: str) -> bool:
    """By some whole parts in a row, as "sonnet" or "four o mini", or by the sound of its first one."""
    parts, spellings = _parts(name), _spellings(words)
    runs = {run for start in range(len(parts)) for run in accumulate(parts[start:])}
    if any(len(each) > 2 for each in spellings & runs):
        return True
    said, own = _parts(min(spellings, default="")), _parts(name.rpartition("/")[2])
    sounds_alike = bool(said and own) and len(said[0]) > 3 and sound_of(said[0]) == sound_of(own[0])
    return sounds_alike and "".join(own[1:]).startswith("".join(said[1:]))


def names_a_family(words: str, names: Iterable[str]) -> bool:
    """Whether the words are surely meant for a model, such as "gpt nine", even if there is no such one."""
    families = {parts[0] for name in names if (parts := _parts(name.rpartition("/")[2]))}
    starts = {re.split(r"\d", each)[0] for each in _spellings(words)}
    if len(said := _parts(words)) <= _LONGEST_NAME:
        starts.update(said[:1])
    return not families.isdisjoint(starts)


def _parts(name: str) -> list[str]:
    return [part for part in re.findall(r"\d+|[^\W\d_]+", name.casefold()) if part not in _IDLE]


def _spellings(words: str) -> set[str]:
    """ "Twenty seven b" is 27b, and "two point zero" is 2.0, so numbers are read in both ways."""
    if len(words) > _LONGEST:
        return set()
    said = re.findall(r"\d+|[^\W\d_]+", words.casefold())
    one_by_one = [str(SMALL.get(word, word)) for word in said]
    together = [each if isinstance(each, str) else f"{float(each):g}" for each in with_numbers(said)]
    return {
        "".join(oh if part == "oh" else part for part in _parts(" ".join(reading)))
        for reading in (one_by_one, together)
        for oh in "o0"
    } - {""}
