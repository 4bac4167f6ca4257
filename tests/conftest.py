import os
import signal

import pytest

from support.home import Home
from support.model_server import ModelServer

# Scripted replies must be judged alike whether or not that model is in the cache. Its own tests switch it on.
os.environ["TALON_MODEL_ENTAILMENT"] = "off"
# A shell's background job ignores interrupts, and the commands that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share programs and models, so one worker runs them all."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture(autouse=True)
def away_from_the_user(monkeypatch, tmp_path):
    """No test may reach a real provider, or the real home."""
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    monkeypatch.setenv("TALON_MODEL_PROVIDERS", "")
    monkeypatch.setenv("TALON_MODEL_HOME", str(tmp_path / "home"))


@pytest.fixture
def home(tmp_path):
    """A new home, whose default model is `home.server`. Its engine takes a second or two to start."""
    with ModelServer() as server:
        home = Home(tmp_path / "home", server)
        yield home
        home.quit()


@pytest.fixture(scope="session")
def running_home(tmp_path_factory):
    with ModelServer() as server:
        home = Home(tmp_path_factory.mktemp("shared") / "home", server)
        yield home
        home.quit()


@pytest.fixture
def warm(running_home):
    """Like `home`, but its engine is shared between tests, and is put back as new for each."""
    home = running_home
    for own_words in [*home.path.glob("*.yaml"), *home.path.glob("*.talon-list")]:
        own_words.unlink()
    home.configure()
    for phrase in ("cancel", "stop thread", "reset writing", "clear all", "forget history"):
        assert home.say(phrase)["status"] == "done"
    home.server.requests.clear()
    home.server.headers.clear()
    home.server.script("The answer.\n--- META ---\nThe meta.")
    return home


@pytest.fixture
def rig(tmp_path):
    """An engine in this process, whose host edits `rig.field`."""
    from support.engine_rig import running_rig

    with running_rig(tmp_path / "home") as rig:
        yield rig
