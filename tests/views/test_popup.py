"""The desktop host's popup."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from support.desktop import desktop, x_server  # noqa: F401
from support.system import require
from talon_model.hosts.desktop.screen import card
from talon_model.hosts.desktop.screen.popup import Popup, Toast
from talon_model.hosts.os.desktop import Area
from talon_model.views.panel import Line, Panel, draw_page

SCREEN = Area(1000, 0, 1280, 800)
MEASURE = """
from talon_model.hosts.desktop.screen.tk import TkSurface
card = TkSurface().card("test")
print([card.unit, int(card.appearance.is_dark)])
"""


class PaperCard(card.Card):
    def size_of(self, text, face, wrap=0):
        return 8 * len(text), 16

    def _system_appearance(self):
        return card.Appearance(10, is_dark=False)

    def _paint(self, shapes):
        self.text = "\n".join(shape.text for shape in shapes if isinstance(shape, card.Caption))

    def _appear(self, place):
        self.place = place

    name = hide = None


@pytest.fixture
def paper():
    paper = PaperCard()
    paper.surface = SimpleNamespace(card=lambda title: paper, main_screen=SCREEN)
    return paper


def test_phrases_have_no_backticks_and_an_answer_keeps_its_own(paper):
    footer = (Line("Say `paste response` or `discard response`.", "note"), Line("Or `model undo`."))
    panel = Panel("Response", (Line("Run `ls`."),), footer=footer)
    Popup(paper.surface, print).draw(draw_page(panel, 0, 14, 0).drawing, SCREEN)
    assert "Run `ls`. Say “paste response” or “discard response”. Or “model undo”." in " ".join(
        paper.text.split()
    )
    Toast(paper.surface).show_waiting("job", SCREEN)
    assert paper.text == "Working. “model cancel” stops it."


@pytest.mark.parametrize("y", range(0, 800, 100))
def test_the_popup_keeps_clear_of_the_carets_line(paper, y):
    drawing = draw_page(Panel("Response", (Line("text\n" * 6),)), 0, 60, 0).drawing
    Popup(paper.surface, print).draw(drawing, SCREEN, Area(2000, y, 1, 20))
    assert y + 20 < paper.place.y or y > paper.place.y + paper.place.height


def luminance(colour):
    parts = [part / 255 for part in bytes.fromhex(colour[1:])]
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("is_dark", [True, False])
def test_both_themes_have_enough_contrast(paper, is_dark):
    paper.appearance = card.Appearance(10, is_dark)
    pairs = [card.REMOVED, card.ADDED, card.DOUBT, (card.MUTED, card.BACKGROUND)]
    pairs += [(card.TEXT, behind) for behind in (card.BACKGROUND, card.RAISED, card.HOVERED, card.PROMINENT)]
    for pair in pairs:
        darker, lighter = sorted(luminance(paper.themed(colour)) for colour in pair)
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_the_systems_text_size_and_theme_are_followed(desktop, tmp_path):  # noqa: F811
    require("gsettings")
    keyfile = tmp_path / "glib-2.0/settings/keyfile"
    keyfile.parent.mkdir(parents=True)
    variables = desktop.variables | {
        "GSETTINGS_BACKEND": "keyfile",
        "XDG_CONFIG_HOME": str(tmp_path),
        "GTK_THEME": "",
    }

    def measured(chosen):
        keyfile.write_text(f"[org/gnome/desktop/interface]\n{chosen}\n")
        return json.loads(
            subprocess.check_output([sys.executable, "-c", MEASURE], env=os.environ | variables)
        )

    usual, is_dark = measured("color-scheme='default'")
    assert not is_dark
    assert measured("color-scheme='prefer-dark'\ntext-scaling-factor=2.0") == [
        pytest.approx(2 * usual, 0.15),
        1,
    ]
    assert measured("font-name='Sans 22'") == [pytest.approx(2 * usual, 0.15), 0]
