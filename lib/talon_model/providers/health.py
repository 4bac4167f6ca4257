"""What `model doctor` says about the model and its key."""

from talon_model.base.errors import UserError
from talon_model.base.health import Finding
from talon_model.providers.choice import Caller, choose
from talon_model.providers.client.body import ChosenModel
from talon_model.providers.client.endpoint import OPENAI, Endpoint
from talon_model.providers.client.faults import Rejected
from talon_model.providers.client.listing import most_fitting
from talon_model.providers.discovery import listing_of
from talon_model.providers.embedded.catalog import embedded_model
from talon_model.settings.config import Config


def findings(config: Config, caller: Caller) -> list[Finding]:
    found = _check("model", None, config, caller)
    if config.clarify_model and config.clarify_model != config.default_model:
        found += _check("clarify model", config.clarify_model, config, caller)
    return found


def _check(subject: str, name: str | None, config: Config, caller: Caller) -> list[Finding]:
    try:
        choice = choose(name, config, caller)
        if choice.endpoint is None:
            return [_embedded(subject, choice), Finding("key", "ok", "the embedded model needs none")]
    except UserError as error:
        return [Finding(subject, "fail", str(error))]
    key = _key(choice.endpoint)
    named = Finding(subject, "ok", f"{choice.model} at {choice.endpoint.address.server}")
    # Only a server that the user named is contacted.
    if key.level == "fail" or choice.endpoint.address is OPENAI:
        return [named, key]
    return [_contact(named, choice.model, choice.endpoint), key]


def _embedded(subject: str, choice: ChosenModel) -> Finding:
    model = embedded_model(choice.table)
    if model.path.is_file():
        return Finding(subject, "ok", f"embedded, {model.path} ({model.path.stat().st_size / 1e9:.1f} GB)")
    size = model.download_size and f" ({model.download_size})"
    remedy = f"The first command that needs it downloads it{size}."
    return Finding(subject, "note", f"the embedded model {model.name} is not downloaded yet", remedy)


def _key(endpoint: Endpoint) -> Finding:
    key = endpoint.key
    try:
        found = key.find()
    except UserError as error:
        return Finding("key", "fail", str(error).removesuffix(key.remedy).strip(), key.remedy)
    if found:
        return Finding("key", "ok", f"{key.variable}, from the {'environment' if key.value else 'keyring'}")
    if endpoint.address.is_loopback:
        return Finding("key", "ok", "none is set, and a local server seldom needs one")
    return Finding("key", "note", "none is set", key.remedy)


def _contact(named: Finding, model: str, endpoint: Endpoint) -> Finding:
    try:
        listing = listing_of(endpoint)
    except Rejected:
        return named  # it answered, but not every server lists its models
    except UserError as error:
        return Finding(named.subject, "fail", str(error))
    others = ", ".join(most_fitting(listing, model)[:3])
    if listing.get(model):
        remedy = others and f"Move to another, such as {others}."
        return Finding(named.subject, "note", f"{named.detail}, which retires it on {listing[model]}", remedy)
    if others and not any(model.removeprefix("models/") in name for name in listing):
        remedy = f"If requests fail, check the name. The nearest that it lists: {others}."
        return Finding(named.subject, "note", f"{named.detail}, which does not list it", remedy)
    return named
