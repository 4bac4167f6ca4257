"""An e-mail written and repaired through a virtual microphone in a browser, with no key and no model."""

import re

import pytest
from rapidfuzz.distance import Levenshtein

from support.home import Home
from support.microphone import Listening
from support.model_server import ModelServer
from support.waiting import wait_until

FORM = '<input id="subject"><div id="letter" contenteditable></div>'
DRAFT = [
    "Thank you for the letter. I am very happy with the plan.",
    "New paragraph. We can meet on Tuesday morning. The price is a little high.",
    "New paragraph. Please bring the blue folder. It is raining here.",
]
REPAIRS = [
    "Delete the last sentence.",
    "Change Tuesday to Friday.",
    "Delete the word very.",
    "Insert kind before letter.",
    "Replace a little with rather.",
    "Put a comma after please.",
    "Capitalize plan.",
    "Swap letter and folder.",
    "Model undo.",
    "Put brackets around blue.",
    "Make morning bold.",
    "Move the last paragraph up.",
    "Go to the end.",
]
EMAIL = [
    "Thank you for the kind letter. I am happy with the Plan.",
    "Please, bring the (blue) folder.",
    "We can meet on Friday morning. The price is rather high.",
]
_PATIENCE_SECONDS = 120


@pytest.fixture
def home(tmp_path, programs, sound):
    with ModelServer() as server:
        home = Home(tmp_path / "home", server)
        home.env |= programs.desktop.variables | sound.variables
        yield home
        home.quit()


def test_an_email_is_written_and_repaired_by_voice_alone(home, programs, sound):
    def say(phrase):
        sound.speak(phrase)
        ending = listener.expect("Done|Waiting|Failed", _PATIENCE_SECONDS)
        assert ending.startswith("Done"), "\n".join([*listener.lines, browser.run("letter.innerHTML")])

    listener = Listening(home)
    try:
        listener.until_listening()
        browser = programs.chromium.show(FORM)
        say("model dictate")
        say("The meeting.")
        say("model next field")
        wait_until(lambda: browser.run("document.activeElement.id") == "letter", _PATIENCE_SECONDS)
        for phrase in DRAFT + REPAIRS:
            say(phrase)
        say("model previous field")
        wait_until(lambda: browser.run("document.activeElement.id") == "subject", _PATIENCE_SECONDS)
        say("Change meeting to visit.")
        # On a busy machine a phrase may be heard as two, and each later ending is then an earlier phrase's.
        wait_until(lambda: "visit" in browser.run("subject.value"), _PATIENCE_SECONDS)
    finally:
        listener.stop()

    paragraphs = re.split(r"\n+", browser.run("letter.innerText").replace("\xa0", " ").strip())
    story = "\n".join([*listener.lines, browser.run("subject.value"), browser.run("letter.innerHTML")])
    assert re.fullmatch(r"\w+ visit\.?", browser.run("subject.value")), story
    assert len(paragraphs) == 3, story
    # The recogniser may mishear a word that no repair touches.
    assert Levenshtein.distance(" ".join(paragraphs).split(), " ".join(EMAIL).split()) <= 1, story
    assert re.search(r"<(b|strong)>morning</", browser.run("letter.innerHTML")), story
    assert home.server.requests == []
