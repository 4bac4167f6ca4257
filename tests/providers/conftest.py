import pytest

from support.model_server import ModelServer
from talon_model.providers.choice import Caller
from talon_model.providers.models import Models
from talon_model.settings.config import Config


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("TALON_MODEL_HOME", str(tmp_path))


@pytest.fixture(autouse=True)
def stored_keys(monkeypatch):
    """A keyring in memory."""
    keys = {}
    monkeypatch.setattr("keyring.get_password", lambda service, name: keys.get(name))
    monkeypatch.setattr("keyring.set_password", lambda service, name, key: keys.update({name: key}))
    monkeypatch.setattr("talon_model.providers.client.endpoint._unreadable", set())
    return keys


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def models():
    models = Models()
    yield models
    models.close()


@pytest.fixture
def chat_with(models, server):
    """A chat with `[models.work]`, which is on the scripted server."""

    def chat_with(*, variables=None, config=None, **table):
        variables = variables or {}
        tables = {"work": {"base_url": server.url, "model": "some-model", **table}}
        config = Config(default_model="work", models=tables, **config or {})
        return models.chat(None, config, Caller(variables, {}, lambda name: variables.get(name, "")))

    return chat_with
