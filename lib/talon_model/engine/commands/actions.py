"""What a host can ask of the engine itself, without a phrase. docs/hosts.md lists the arguments."""

from contextlib import suppress

from talon_model.base.errors import UserError
from talon_model.editing.reading import read_edit
from talon_model.engine.call import Call, action
from talon_model.engine.report import Outcome
from talon_model.engine.run import popup
from talon_model.intent.reader import IntentReader
from talon_model.language.lexicon import is_english


@action("status")
def status(call: Call, lend_keys: bool = False) -> Outcome:
    # An HTTP client cannot be asked for a key, so the host that gives it our address is asked now.
    for model in call.settings.config.models.values():
        if model.api_key_env and lend_keys:
            call.variable(model.api_key_env)
    call.report.extra |= {"loaded": call.engine.models.loaded, "tags": sorted(call.live_tags)}
    return Outcome()


@action("words")
def words(call: Call) -> Outcome:
    """The words themselves follow every command from Talon, if they have changed."""
    call.screen.adopt(call.host)
    return Outcome()


@action("offer")
def offer_readings(call: Call, phrases: list[str]) -> Outcome:
    return popup.offer(call, phrases)


@action("warm")
def warm(call: Call) -> Outcome:
    IntentReader().read("undo that")
    is_english("warm")
    read_edit("delete it")
    if not call.engine.entailer.is_ready:
        call.engine.entailer.prepare()
    with suppress(UserError):  # the first real command reports it
        call.chat(None).warm(call.job)
    return Outcome()
