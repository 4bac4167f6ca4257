"""Setting up by voice, and choosing the default model."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from talon_model.base.errors import HostError, UserError
from talon_model.base.messages import preview
from talon_model.engine.call import Call, Step, carry_out, handles
from talon_model.engine.commands import everyday
from talon_model.engine.effects import Read
from talon_model.engine.report import Outcome
from talon_model.engine.run import browser, intake, popup
from talon_model.engine.run.popup import CHOICE_BUTTONS, saying
from talon_model.engine.run.setup import (
    ModelOffer,
    SetupSteps,
    folder_named,
    is_named,
    is_partly_named,
    likely_note_folders,
    make_default,
    names_a_family,
    offer_beside,
    offer_from,
    providers_in_force,
)
from talon_model.engine.state.pages import SETTINGS
from talon_model.grammar.command import Command
from talon_model.grammar.rules import PREFIX
from talon_model.notes.ingest.scanning import Folders
from talon_model.pipeline.run import Attempt
from talon_model.providers.choice import choose
from talon_model.providers.client.faults import ModelGone
from talon_model.providers.discovery import PROVIDERS, Provider, list_models, models_in_reach
from talon_model.settings.config import EMBEDDED
from talon_model.settings.loading import Settings, load_settings
from talon_model.views.panel import Line, Panel

_MOST_CHOICES = 40
# No request starts with these, so "use llama" never rewrites the text, even where there is no Llama.
_FAMILIES = ("gpt", "chatgpt", "claude", "llama", "gemma", "mistral", "qwen", "phi", "deepseek", "grok")


class SetupMenu:
    """The subject of these panels. A step that fails leaves its panel open, to be chosen again."""


def _setup(call: Call) -> SetupSteps:
    engine = call.engine
    return SetupSteps(call.caller, call.job, engine.pages, engine.files, engine.models, engine.notes)


def _menu(call: Call, title: str, remark: str, entries: Sequence[tuple[str, Step]]) -> Outcome:
    panel = Panel(title, (), header=(Line(remark),), buttons=CHOICE_BUTTONS)
    return popup.menu(call, panel, entries[:_MOST_CHOICES], SetupMenu())


def _close(call: Call, news: str) -> Outcome:
    if any(isinstance(top.subject, SetupMenu) for top in call.screen.layers()[:1]):
        call.screen.uncover(call.host)
    return Outcome(news, informs=True)


@handles("settings")
def open_settings(call: Call, command: Command) -> Outcome:
    running = _setup(call).find_local_servers()
    call.engine.pages.advance_setup(provider="", listed=(), news="")
    view = _setup(call).view()
    found = "".join(f" {provider.title} is running." for provider in running)
    entries: list[tuple[str, Step]] = [
        ("Choose a provider", _list_providers),
        ("Store the key from the clipboard", saying("store key")),
        ("Test the connection", saying("test connection")),
        ("Choose a model", saying("list models")),
        ("Add a notes folder", saying("add notes folder")),
    ]
    opened = browser.open_page(call, SETTINGS, "the settings")
    in_use = f"Using {view.current}." if view.is_usable else view.current
    menu = _menu(call, "Settings", in_use + found, entries)
    return replace(opened if opened.informs else menu, url=opened.url)


@handles("which_model")
def which_model(call: Call, command: Command) -> Outcome:
    return Outcome(f"Using {_setup(call).description()}.", informs=True)


@handles("store_key")
def store_key(call: Call, command: Command) -> Outcome:
    """A key is tested by sending it, so whose it is must have been said."""
    keyed = {name: each for name, each in providers_in_force(_setup(call).config).items() if each.needs_key}
    if (provider := keyed.get(call.engine.pages.setup.provider)) and _setup(call).lacks_key(provider):
        return _store_key_of(call, provider=provider)
    if not keyed:
        raise UserError("None of the providers needs a key.")
    entries = [(each.title, partial(_store_key_of, provider=each)) for each in keyed.values()]
    return _menu(call, "Whose key is it?", "It will be sent there, to be tested.", entries)


@handles("test_connection")
def test_connection(call: Call, command: Command) -> Outcome:
    return Outcome(_setup(call).test(), informs=True)


@handles("list_models")
def list_provider_models(call: Call, command: Command) -> Outcome:
    if provider := _setup(call).provider:
        return _choose_provider(call, provider=provider)
    if not (offers := _beside_default(_setup(call))):
        raise UserError("The server lists no chat model. Say `model settings` to choose a provider.")
    return _offer(call, f"Using {_setup(call).description()}.", offers)


@handles("add_notes_folder")
def list_note_folders(call: Call, command: Command) -> Outcome:
    copied = None
    with suppress(HostError):  # there may be no clipboard, and the usual folders do without it
        copied = folder_named(call.host.ask(Read("clipboard")).text)
    if not (folders := list(dict.fromkeys(filter(None, [copied, *likely_note_folders()])))):
        raise UserError("Copy the path of the folder, and say `model add notes folder`.")
    entries = [(str(folder), partial(_add_notes, folder=folder)) for folder in folders]
    remark = "For another, copy its path and say `model add notes folder`."
    return _menu(call, "Notes folder", remark, entries)


@handles("remove_notes_folder")
def list_folders_to_remove(call: Call, command: Command) -> Outcome:
    if not (folders := Folders(call.settings.config.notes).chosen()):
        raise UserError("You have no notes folder. Say `model add notes folder`.")
    entries = [(str(folder), partial(_remove_notes, folder=folder)) for folder in folders]
    return _menu(call, "Remove a notes folder", "Its files stay as they are.", entries)


@handles("use_model", rehearses=True)
def use_model(call: Call, command: Command) -> Outcome:
    words, setup = command.text, _setup(call)
    is_surely_a_model = bool(call.result.say)  # everyday words were read as this command
    if not is_surely_a_model and (answered := everyday.answer_panel(call, f"use {words}")):
        return answered
    known, providers = _at_hand(setup, call.settings), providers_in_force(call.settings.config).values()
    provider = next((each for each in providers if is_named(words, each.title)), None)
    if not (provider or call.opening.dry_run or any(is_named(words, name) for name, _ in known)):
        known += [(offer.model, offer) for offer in _listed(setup)]
    named, near = (_matching(words, known, test) for test in (is_named, is_partly_named))
    is_surely_a_model |= names_a_family(words, [*_FAMILIES, *PROVIDERS.keys() - {EMBEDDED}])
    if not (named or provider or near or is_surely_a_model):
        return _as_request(call, command=command)
    if call.opening.dry_run:
        call.result.say = call.result.say or command.heard
        return Outcome(f"Dry run: it would make '{preview(words, 60)}' the default model.", informs=True)
    if named or (not provider and len(near) == 1 and names_a_family(words, [near[0].model])):
        return _use(call, offer=(named or near)[0])
    if provider:
        return _choose_provider(call, provider=provider)
    if near:
        return replace(_offer(call, f"Which one is '{preview(words, 60)}'?", near), status="waiting")
    raise _no_such_model(words)


def offer_other_models(call: Call, gone: ModelGone) -> Outcome:
    """The command has still failed, but one phrase mends the setting and runs it again."""
    attempt = call.runs.last.attempt if call.result.recipe else None
    config, spoken = call.settings.config, attempt.recipe.model if attempt else ""
    tables = [name for name, table in config.models.items() if (table.model or name) == gone.model]
    in_use = choose(spoken or None, config, call.caller)
    if not gone.offered or not (tables or in_use.model == gone.model):
        return Outcome(str(gone), "failed")
    # A model that is not the one in use is the one that asks the clarifying questions.
    table = in_use.name if in_use.model == gone.model else tables[0]
    steps: list[Step] = [
        partial(_mend, table=table, model=model, attempt=attempt)
        if table in config.models
        else partial(_switch, offer=offer_beside(in_use.table, model, config), attempt=attempt)
        for model in gone.offered
    ]
    reason = str(gone).partition(" Choose one")[0]
    panel = Panel("Choose another model", (), (Line(reason, "alert"),), buttons=("choose one", "close panel"))
    shown = popup.choice(call, panel, list(zip(gone.offered, steps, strict=True)))
    return replace(shown, message=f"{gone} Say `choose` and its number.", status="failed", informs=False)


def _mend(call: Call, table: str, model: str, attempt: Attempt | None) -> Outcome:
    call.engine.files.set_config(("models", table, "model"), model)
    return _run_again(call, model, attempt)


def _switch(call: Call, offer: ModelOffer, attempt: Attempt | None) -> Outcome:
    """The model had no table. One that was picked by its own word leaves the default as it is."""
    if attempt and attempt.recipe.model:
        return intake.rerun(call, replace(attempt, recipe=replace(attempt.recipe, model=offer.model)))
    make_default(offer, call.engine.files)
    if attempt:
        attempt = replace(attempt, recipe=replace(attempt.recipe, model=offer.name))
    return _run_again(call, offer.model, attempt)


def _run_again(call: Call, model: str, attempt: Attempt | None) -> Outcome:
    call.settings = load_settings()
    if attempt is None:
        return Outcome(f"Now using {model}.", informs=True)
    call.report.notice(f"Now using {model}.")
    return intake.rerun(call, attempt)


def _as_request(call: Call, command: Command) -> Outcome:
    """ "Use simpler words"."""
    if everyday.read(call, f"use {command.text}").say.startswith(f"{PREFIX} use "):
        raise _no_such_model(command.text)
    said = call.vocabulary.grammar.match_everyday(f"{command.parts[0].words} use {command.text}")
    assert said
    return carry_out(call, said)


def _no_such_model(words: str) -> UserError:
    return UserError(
        f"No model called '{preview(words, 60)}' is in reach. "
        "Say `model list models`, or `model settings` to add a provider."
    )


def _matching(
    words: str, known: Sequence[tuple[str, ModelOffer]], test: Callable[[str, str], bool]
) -> list[ModelOffer]:
    """Each model once, from where it was first found."""
    offers: dict[str, ModelOffer] = {}
    for name, offer in known:
        if test(words, name):
            offers.setdefault(offer.model, offer)
    return list(offers.values())


def _at_hand(setup: SetupSteps, settings: Settings) -> list[tuple[str, ModelOffer]]:
    """The models that are known without asking a server, under each of their names."""
    config, embedded = settings.config, PROVIDERS[EMBEDDED]
    offers = []
    if provider := providers_in_force(config).get(setup.pages.setup.provider):
        offers += [(model, offer_from(provider, model, config)) for model in setup.pages.setup.listed]
    for name, table in config.models.items():
        if table.model or table.gguf or name not in PROVIDERS:  # otherwise it only says where a provider is
            offer = ModelOffer(table.model or table.gguf or name, name)
            offers += [(each, offer) for each in (name, table.spoken, offer.model) if each]
    offers += [(name, ModelOffer(EMBEDDED, EMBEDDED)) for name in (EMBEDDED, "embedded")]
    offers += [
        (model, offer_from(embedded, model, config)) for model in list_models(embedded, config, setup.caller)
    ]
    with suppress(UserError):  # choosing another model is how a broken default is mended
        if (default := choose(None, config, setup.caller)).endpoint:
            words = settings.vocabulary.lists[PREFIX].items()
            bare = [(word, model) for word, model in words if model not in (PREFIX, *config.models)]
            offers += [(word, offer_beside(default.table, model, config)) for word, model in bare]
    return offers


def _listed(setup: SetupSteps) -> list[ModelOffer]:
    offers = []
    with suppress(UserError):  # the words may be no model's, and a request then meets the same fault
        offers += _beside_default(setup)
    for provider, models in setup.find_local_servers().items():
        offers += [offer_from(provider, model, setup.config) for model in models]
    return offers


def _beside_default(setup: SetupSteps) -> list[ModelOffer]:
    load_settings().require_usable(None)
    config = setup.config
    default = choose(None, config, setup.caller)
    models = models_in_reach(None, config, setup.caller) if default.endpoint else []
    return [offer_beside(default.table, model, config) for model in models]


def _list_providers(call: Call) -> Outcome:
    setup = _setup(call)
    entries = [
        (f"{each.title} ({setup.remark_on(each)})", partial(_choose_provider, provider=each))
        for each in providers_in_force(setup.config).values()
    ]
    return _menu(call, "Provider", "Who should answer?", entries)


def _choose_provider(call: Call, provider: Provider) -> Outcome:
    return _offer_listed(call, _setup(call).choose_provider(provider.name))


def _store_key_of(call: Call, provider: Provider) -> Outcome:
    return _offer_listed(call, _setup(call).store_key(provider.name, call.host.ask(Read("clipboard")).text))


def _offer_listed(call: Call, news: str) -> Outcome:
    provider, config = _setup(call).provider, _setup(call).config
    if provider and (listed := call.engine.pages.setup.listed):
        return _offer(call, news, [offer_from(provider, model, config) for model in listed[:_MOST_CHOICES]])
    return _menu(call, "Key", news, [("Store the key from the clipboard", saying("store key"))])


def _offer(call: Call, remark: str, offers: Sequence[ModelOffer]) -> Outcome:
    return _menu(call, "Model", remark, [(offer.model, partial(_use, offer=offer)) for offer in offers])


def _use(call: Call, offer: ModelOffer) -> Outcome:
    return _close(call, _setup(call).use(offer))


def _add_notes(call: Call, folder: Path) -> Outcome:
    return _close(call, _setup(call).add_notes(str(folder)))


def _remove_notes(call: Call, folder: Path) -> Outcome:
    return _close(call, _setup(call).remove_notes(folder))
