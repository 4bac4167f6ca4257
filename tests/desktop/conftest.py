import pytest

from support.desktop import desktop, x_server  # noqa: F401
from support.editors import Author, on_desktop
from support.hands import Hands
from support.programs import programs  # noqa: F401


@pytest.fixture
def hands(desktop):  # noqa: F811
    hands = Hands()
    yield hands
    hands.close()


@pytest.fixture(scope="module")
def accessible_hands(programs):  # noqa: F811
    with pytest.MonkeyPatch.context() as patch:
        for name, value in programs.desktop.variables.items():
            patch.setenv(name, value)
        patch.delenv("WAYLAND_DISPLAY", raising=False)
        hands = Hands()
        yield hands
        hands.close()


@pytest.fixture
def author(rig, accessible_hands):
    return Author(rig.engine, on_desktop(accessible_hands))


class Tools:
    """Shell scripts that note how they were called."""

    def __init__(self, folder):
        self.folder = folder
        self._log = folder / "calls"
        self._log.touch()

    def add(self, name, script=""):
        path = self.folder / name
        path.write_text(f'#!/bin/sh\necho "{name} $*" >> "{self._log}"\n{script}\n')
        path.chmod(0o755)

    def calls(self):
        return self._log.read_text().splitlines()


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """A machine with no display, and no programs but those added."""
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in "DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    return Tools(tmp_path)
