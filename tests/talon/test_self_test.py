"""`model check talon`, with a stand-in for the browser and its scratch page."""

import re
import webbrowser
from urllib.request import ProxyHandler, build_opener

import pytest

from support.field_quirks import QUIRKS
from support.talon_stand_in.accessibility import Part
from support.talon_stand_in.desktop import RichWindow
from talon_model.engine.commands.check_talon import TRIALS


class ScratchPage(RichWindow):
    """Tab goes to the next field, and the title has the page's verdict on it."""

    def load(self, page):
        self.name = re.search('title = "(.*?)"', page)[1]
        heading = re.search("<h1>(.*)</h1>", page)[1]
        self.around = [Part(AXRole="AXStaticText", AXValue=heading, control_type="Text", name=heading)]
        self._turn_to(0)

    @property
    def title(self):
        return f"{self.name} {self.number} {self.states.get(self.html, 'other')}"

    @title.setter
    def title(self, title):
        pass

    def _turn_to(self, number):
        self.number, self.field_name, self.states = number, f"field {number}", {}
        for state in "after", "before":
            self.show(getattr(TRIALS[number], state) + "«»")
            self.states[self.html] = state

    def _obey(self, key):
        if key == "tab":
            self._turn_to(self.number + 1)
        super()._obey(key)


@pytest.fixture
def page(talon, monkeypatch):
    page = ScratchPage(talon.desktop, "Firefox")

    def open_page(url):
        with build_opener(ProxyHandler({})).open(url) as response:
            page.load(response.read().decode())
        talon.desktop.windows.append(page)
        page.focus()
        return True

    monkeypatch.setattr(webbrowser, "open", open_page)
    return page


def check(talon, home):
    talon.desktop.clipboard = {"text": "private"}
    talon.do("model check talon")
    report = (home.path / "talon-check.txt").read_text("utf-8")
    assert (
        talon.desktop.clipboard == {"text": "private"}
        and "private" not in report
        and "cat" not in report.split()
    )
    assert "talon-check.txt" in talon.shown().replace("\n", "")
    return report


@pytest.mark.parametrize("talon", [["1.0", "mac"], ["0.4", "windows"]], indirect=True, ids="".join)
def test_everything_is_tried_on_the_scratch_page(talon, home, editor, page):
    report = check(talon, home)
    assert re.findall("^(ok|failed|skipped):", report, re.MULTILINE) == ["ok"] * 11, report
    assert editor.keys == [] and "Several paragraphs. Edited in place" in report


@pytest.mark.parametrize("talon", [["1.0", "mac"]], indirect=True, ids="".join)
def test_the_report_says_which_fields_are_left_to_keys(talon, home, page):
    vars(page).update(QUIRKS["offsets skip paragraph breaks"].traits)
    report = check(talon, home)
    assert (
        "ok: Several paragraphs. Edited by keys" in report and "ok: Formatted text. Edited in place" in report
    )


def test_what_is_broken_is_named_and_the_rest_is_still_tried(talon, home, page):
    page._paste = lambda formats: page.type(formats.get("text", ""), [()] * len(formats.get("text", "")))
    del talon.api.fs.watch
    report = check(talon, home)
    assert "failed: Noticing a saved file" in talon.shown() and "'watch'" in report
    assert "ok: Several paragraphs" in report and "failed: Formatted text" in report


def test_without_the_scratch_page_no_key_is_pressed(talon, home, editor, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda url: True)
    assert "not in front" in check(talon, home)
    assert editor.keys == []
