"""An e-mail written through a virtual microphone into a real editor, with no key pressed."""

import re

import pytest
from rapidfuzz.distance import Levenshtein

from support.home import Home
from support.microphone import Listening
from support.model_server import ModelServer
from support.voices import silence, speech
from support.waiting import wait_until
from talon_model.dictation.spelling import alternatives

NUMBERS = "one", "two", "three", "four", "five", "six"
POLISHED = "Please let me know your decision soon."
EMAIL = f"""Dear Michael, thank you for your letter.

We can look at the boat on Friday morning. The sail is in very good condition.

{POLISHED}"""
_PATIENCE_SECONDS = 120


@pytest.fixture
def home(tmp_path, programs, sound):
    with ModelServer() as server:
        home = Home(tmp_path / "home", server)
        home.env |= programs.desktop.variables | sound.variables
        yield home
        home.quit()


def words(text):
    return re.findall(r"\w+", text.lower())


def test_an_email_is_dictated_corrected_and_edited(home, programs, sound):
    def say(phrase, outcome="Done"):
        sound.speak(phrase)
        ending = listener.expect("Done|Waiting|Failed", _PATIENCE_SECONDS)
        assert ending.startswith(outcome), "\n".join([*listener.lines, editor.text()])

    def shows(state):
        wait_until(lambda: programs.desktop.window_named(f"talon-model indicator: {state}"), 60)

    listener = Listening(home)
    try:
        listener.until_listening()
        editor = programs.desktop.mousepad("", select=False)
        say("model dictate")
        shows("dictating")
        say("Dear Michael, thank you for your letter.")
        say("New paragraph. We can look at the boat on Tuesday, no sorry, Wednesday morning.")
        say("Bring an umbrella.")
        say("scratch that")
        say("The sale is in very good condition.")
        assert re.search(r"sale|sail", listener.heard[-1]), listener.lines
        written = re.search(r"sale|sail", listener.heard[-1])[0]  # They sound the same.
        meant = "sail" if written == "sale" else "sale"
        say(f"correct {written}", "Waiting")
        say(f"choose {NUMBERS[alternatives(written, []).index(meant)]}")
        say("model sleep")
        sound.speak("This is private.")
        sound.play(silence(1))
        say("model wake")
        say("New paragraph. Please let me know about your decision soon.")
        say("stop dictating")
        shows("(heard|listening)")
        sound.speak("Nobody should write this down.")
        sound.play(silence(2))
        home.server.script(POLISHED)
        say("model fix grammar")
        assert "decision" in home.sent
        say("model replace Wednesday with Friday")
        home.run("quit")
        assert listener.process.wait(60) == 0
    finally:
        listener.stop()

    text = editor.text()
    first, second, third = text.split("\n\n")
    assert first.startswith("Dear ")
    assert {"friday", meant} <= set(words(second))
    assert third == POLISHED
    assert not {"tuesday", "sorry", "wednesday", "umbrella", "private", "nobody"} & set(words(text))
    assert Levenshtein.distance(words(text), words(EMAIL)) <= 3, text


def test_what_is_done_in_a_pause_is_mended_or_taken_back_when_the_speech_goes_on(home, programs, sound):
    def say(first, second, pause=1.0, endings=1):
        sound.play(speech(first), silence(pause), speech(second), silence(0.3))
        for _ in range(endings):
            assert listener.expect("Done|Waiting|Failed", _PATIENCE_SECONDS).startswith("Done"), (
                listener.lines
            )

    listener = Listening(home)
    try:
        listener.until_listening()
        editor = programs.desktop.mousepad("", select=False)
        sound.speak("model dictate")
        listener.expect("Done", _PATIENCE_SECONDS)
        say("I would like to send the", "report to my manager on Monday.", endings=2)
        assert editor.text() == "I would like to send the report to my manager on Monday."
        say("model replace Monday with Friday", "morning")
        assert words(editor.text())[-4:] == ["manager", "on", "friday", "morning"]
        sound.speak("model undo")
        listener.expect("Done", _PATIENCE_SECONDS)
        assert editor.text().endswith(" manager on Monday.")
    finally:
        listener.stop()
