"""One user on each system and host: Talon in its stand-in, and the desktop host over fake libraries."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest

from support.fake_systems import fake_system
from support.talon_rig import running_talon
from talon_model.base.errors import UserError


@pytest.fixture
def user(request, tmp_path):
    """Parametrise it indirectly with a host and a system."""
    host, system = request.param
    if host == "talon":
        home = request.getfixturevalue("running_home")
        with running_talon(home, tmp_path / "user", "1.0", system) as talon:
            yield SimpleNamespace(
                system=system,
                screen=talon.desktop,
                server=home.server,
                say=lambda words: talon.do(f"model {words}"),
                effect=lambda effect, **fields: talon.effect(effect, **fields),
                talon=talon,
            )
        return
    rig = request.getfixturevalue("rig")
    with fake_system(system) as (screen, start_host):

        def effect(effect, id=None, window=None, **fields):
            with patch.object(screen, "window", window or screen.window):
                spoken_in = user.hands.desktop.focused()
            try:
                return user.hands.do(effect, spoken_in, **fields)
            except UserError as error:
                return {"error": str(error)}

        rig.field.reply = lambda message: effect(**message)
        user = SimpleNamespace(
            system=system,
            screen=screen,
            server=rig.server,
            say=lambda words: rig.say(words, window=str(screen.window.id)),
            effect=effect,
            hands=start_host(),
            talon=None,
        )
        yield user
