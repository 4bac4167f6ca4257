"""The browser, the voice and `doctor`, with small scripts in place of the programs."""

import os
import signal

import pytest

from support.waiting import wait_until
from talon_model.base.errors import HostError
from talon_model.hosts import os as system
from talon_model.hosts.doctor import desktop_findings
from talon_model.hosts.os.voice import words_being_spoken

URL = "http://127.0.0.1:1/recap?a=1&b=$HOME"


def test_the_first_browser_that_works_gets_the_address_and_is_not_waited_for(tools):
    tools.add("lynx")
    tools.add("broken", "exit 3")
    tools.add("my browser", 'echo $$ > "$0.pid"; exec /bin/sleep 60')
    entries = ["absent", "lynx", "broken --new-tab %s", str(tools.folder / "my browser")]
    system.open_url(URL, os.environ | {"BROWSER": os.pathsep.join(entries)})
    os.kill(int((tools.folder / "my browser.pid").read_text()), signal.SIGTERM)
    assert tools.calls() == [f"broken --new-tab {URL}", f"my browser {URL}"]


def test_without_a_display_no_opener_can_start_a_text_browser(tools):
    tools.add("xdg-open")
    with pytest.raises(HostError, match="Set BROWSER") as refusal:
        system.open_url(URL)
    assert URL in str(refusal.value)
    system.open_url(URL, os.environ | {"DISPLAY": ":unused"})
    assert tools.calls() == [f"xdg-open {URL}"]


def test_speech_goes_on_in_the_background_until_it_is_stopped(tools):
    tools.add("espeak-ng", '/bin/cat > "$0.heard"; exec /bin/sleep 60')
    system.speak("--help é")
    heard = tools.folder / "espeak-ng.heard"
    wait_until(lambda: heard.exists() and heard.read_text() == "--help é")
    assert words_being_spoken() is not None
    system.stop_speaking()
    assert words_being_spoken() is None


def test_what_is_missing_is_named(tools):
    with pytest.raises(HostError, match="espeak-ng"):
        system.speak("text")
    with pytest.raises(HostError, match="no display"):
        system.write_clipboard("text")
    missing = {
        finding.subject for finding in desktop_findings() if finding.level == "note" and finding.remedy
    }
    assert missing >= {"display", "clipboard", "keys", "browser", "speech"}


def test_doctor_finds_a_working_desktop_sound(desktop):
    sound = {finding.subject for finding in desktop_findings() if finding.level == "ok"}
    assert sound >= {"display", "clipboard", "keys", "popup"}
