"""A long report reviewed by voice in Writer, and a message answered on a webmail page."""

import re

import pytest

from support.home import Home
from support.microphone import Listening, SoundServer
from support.model_server import ModelServer
from support.programs import programs  # noqa: F401
from support.waiting import wait_until

SECTIONS = 24  # two to a page
PROSE = (
    "The drivers left on time, the vans were clean, and the customers had nothing to complain about. "
    "We shall carry on in the same way until the spring, when the new warehouse opens by the river. "
) * 3
NOTE = (
    '<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>'
    "<text:note-body><text:p>From the annual survey.</text:p></text:note-body></text:note>"
)
TABLE = '<table:table xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0">{}</table:table>'.format(
    '<table:table-column table:number-columns-repeated="2"/>'
    + "".join(
        f"<table:table-row><table:table-cell><p>{name}</p></table:table-cell>"
        f"<table:table-cell><p>{cost}</p></table:table-cell></table:table-row>"
        for name, cost in (("Fuel", 400), ("Tyres", 90))
    )
)
WEBMAIL = """<textarea></textarea><nav><a href=#>Inbox</a> <a href=#>Drafts</a></nav>
<main><h1>Friday</h1><p>Can you confirm the venue, and will you bring the projector? Priya</p></main>
<input type=password value=hunter2>"""
_PATIENCE_SECONDS = 240


def report():
    sections = [
        f"<p>Depot {number} <b>recieved</b> its orders in the north{NOTE if number % 8 == 2 else ''}.</p>"
        + f"<p>{PROSE}</p>" * 3
        for number in range(1, SECTIONS + 1)
    ]
    return "".join([*sections[:5], TABLE, *sections[5:]])


def proofread(body):
    """It also changes one figure, which is then left for the user to decide."""
    source = re.search(r"<source>\n(.*)\n</source>", body["messages"][-1]["content"], re.DOTALL)[1]
    return {
        "content": source.replace("recieved", "received").replace("Tyres\n90", "Tyres\n95"),
        "piece": 4000,
    }


@pytest.fixture
def home(tmp_path, programs):  # noqa: F811
    with ModelServer() as server:
        home = Home(tmp_path / "home", server)
        home.env |= programs.desktop.variables
        yield home
        home.quit()


@pytest.fixture
def sound(home):
    server = SoundServer()
    home.env |= server.variables
    yield server
    server.close()


def test_a_twelve_page_report_is_reviewed_by_voice(home, programs, sound):  # noqa: F811
    def say(phrase):
        sound.speak(phrase)
        ending = listener.expect("Done|Waiting|Failed", _PATIENCE_SECONDS)
        assert ending.startswith("Done"), "\n".join(listener.lines)

    home.server.script(proofread)
    listener = Listening(home)
    try:
        listener.until_listening()
        writer = programs.writer.edit(report())
        before = writer.content()
        say("model proofread the whole document")
        say("next change")
        say("reject")
        say("go to change two")
        say("reject")
        # On a busy machine a phrase may be heard as two, and the last ending is then an earlier phrase's.
        wait_until(lambda: "Depot 2 <b>recieved" in writer.content(), _PATIENCE_SECONDS)
    finally:
        listener.stop()
    assert before.count("From the annual survey.") == 3
    assert "<td><p>90</p></td>" in before
    corrected = before.replace("recieved", "received")
    assert writer.content() == corrected.replace("Depot 2 <b>received", "Depot 2 <b>recieved")


def test_a_message_on_a_webmail_page_is_answered(home, programs):  # noqa: F811
    home.server.script("Yes to both, Priya.")
    browser = programs.chromium.show(WEBMAIL)

    def sees_the_message():  # a browser builds its tree only once it is asked for one
        return "projector" in home.say("what is she asking me", None, "--desktop", "--dry-run")["message"]

    wait_until(sees_the_message, _PATIENCE_SECONDS)
    assert home.say("reply saying yes to both", None, "--desktop")["status"] == "done"
    assert browser.content() == "Yes to both, Priya."
    assert "will you bring the projector?" in home.sent
    assert "hunter2" not in home.sent
    assert "Drafts" not in home.sent
