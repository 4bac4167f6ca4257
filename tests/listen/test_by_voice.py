"""From a virtual microphone to a real editor."""

import json
import signal
import threading

import pytest

from support.home import Home, fetch
from support.microphone import Listening, SoundServer
from support.model_server import ModelServer
from support.noises import noise
from support.system import require
from support.voices import silence, speech
from support.waiting import wait_until

WRONG, RIGHT = "their going too the store", "They're going to the store."
META = "Fixed two homophones."
REPLY = f"{RIGHT}\n--- META ---\n{META}"


class User:
    def __init__(self, home, sound, listener):
        self.home, self.server, self.sound, self.listener = home, home.server, sound, listener

    def say(self, phrase, outcome="Done"):
        self.sound.speak(phrase)
        return self.listener.expect(outcome)


@pytest.fixture(scope="module")
def resident(tmp_path_factory, x_server):
    sound = SoundServer()
    with ModelServer() as server:
        home = Home(tmp_path_factory.mktemp("listening") / "home", server)
        home.env |= x_server.variables | sound.variables
        listener = Listening(home)
        try:
            yield User(home, sound, listener.until_listening())
        finally:
            status = listener.stop()
            home.quit()
            sound.close()
    assert status == 0


@pytest.fixture
def user(resident, desktop):
    resident.home.configure()
    for phrase in "cancel", "close panel":
        resident.home.say(phrase)
    resident.sound.pactl("set-default-sink", "speaker")
    resident.server.requests.clear()
    resident.server.script(REPLY)
    resident.listener.forget()
    return resident


def shows(desktop, state):
    return wait_until(lambda: desktop.window_named(f"talon-model indicator: {state}"), 60)


def test_a_selection_is_fixed_and_its_recap_read_and_left(user, desktop):
    editor = desktop.mousepad(WRONG)
    user.say("model fix grammar")
    assert desktop.xdotool("getwindowfocus") == editor.window
    assert editor.text() == RIGHT

    user.say("model meta to browser")
    url = wait_until(lambda: user.home.opened.exists() and user.home.opened.read_text().split())[-1]
    assert META in fetch(url)[1]

    keys = desktop.xterm()  # in place of the browser, since it shows which keys it gets
    user.say("model scroll down")
    wait_until(lambda: keys.read_bytes() == b"\x1b[6~")
    user.say("model return")
    assert desktop.xdotool("getwindowfocus") == editor.window


def test_a_confirmation_ignores_noise_and_talk_and_is_answered_by_voice(user, desktop):
    editor = desktop.mousepad(WRONG)
    user.say("model fix grammar to window", "Waiting")
    user.sound.play(noise("hiss", seconds=1), silence(0.8), noise("cough", seconds=1.5))
    user.sound.play(silence(1), speech("select all"), silence(2))
    user.say("paste response")
    assert editor.text() == RIGHT
    assert user.listener.heard == ["model fix grammar to window", "paste response"]


def test_a_clarifying_question_is_answered_by_voice(user, desktop):
    options = [{"id": "a", "label": "A poem"}, {"id": "b", "label": "A shopping list"}]
    question = {"id": "q", "prompt": "What should I make?", "options": options}
    user.server.script(json.dumps({"needs_clarification": True, "questions": [question]}), "Eggs and milk")
    editor = desktop.mousepad("", select=False)
    user.say("model please make something", "Waiting")
    user.say("choose two")
    assert "A: A shopping list" in user.home.sent
    assert editor.text() == "Eggs and milk"


def test_commands_spoken_in_a_row_act_in_order_and_undo_spares_later_words(user, desktop):
    editor = desktop.mousepad(WRONG, select=False)
    user.sound.speak("model select all", "model fix grammar")
    user.listener.expect("Done: model fix grammar")
    assert editor.text() == RIGHT

    desktop.xdotool("type", " Three more words")
    user.say("model undo", "Waiting")
    assert user.home.say("paste response")["pasted"] == WRONG
    user.say("model undo", "Waiting|Failed")
    assert editor.text() == f"{RIGHT} Three more words"


def test_dictation_replaces_a_line_and_outlasts_a_pause(user, desktop):
    editor = desktop.mousepad("first\nsecond", select=False)
    user.say("model select line")
    user.sound.play(speech("model type good morning"), silence(0.7), speech("to all of you"))
    user.listener.expect("Done")
    assert editor.text().lower().replace(",", "").replace(".", "") == "good morning to all of you\nsecond"


def test_asleep_it_obeys_only_the_phrase_that_wakes(user, desktop):
    shows(desktop, "listening")
    user.say("model sleep")
    shows(desktop, "asleep")
    user.sound.speak("model select all", "the new model is nice", "model wake")
    user.listener.expect("Done")
    shows(desktop, "(heard model wake|listening)")  # The words show only for some seconds.
    assert user.listener.heard == ["model sleep", "model wake"]


def test_cancel_is_heard_while_the_model_is_writing(user, desktop):
    user.server.script({"content": REPLY, "gate": threading.Event()})
    user.server.abandoned.clear()
    editor = desktop.mousepad(WRONG)
    user.say("model fix grammar", "Heard")
    shows(desktop, "working model fix grammar")
    user.say("model cancel", "Done: model cancel")
    assert user.server.abandoned.wait(15)
    assert editor.text() == WRONG


def test_it_does_not_obey_its_own_voice_and_stops_when_told(user, desktop):
    require("espeak-ng")
    user.sound.pactl("set-default-sink", "desk")
    # A line of dashes is read as a pause, which sets the command apart as an utterance.
    desktop.mousepad("Model select all." + "\n\n-\n\n" * 3 + "And so the story goes on. " * 60)
    user.say("model pass this to speech")
    shows(desktop, "speaking")
    (voice,) = wait_until(lambda: user.sound.pactl("list", "short", "sink-inputs").splitlines())
    user.sound.play(silence(2.5))
    # A loudspeaker is further from the microphone than the user's mouth is.
    user.sound.pactl("set-sink-input-volume", voice.split()[0], "0.1")
    user.say("stop speaking")
    wait_until(lambda: not user.sound.pactl("list", "short", "sink-inputs"))
    assert user.listener.heard == ["model pass this to speech", "stop speaking"]


def test_a_changed_or_dead_microphone_is_announced_and_reopened(user, desktop):
    user.sound.plug_in("headset")
    user.sound.pactl("set-default-source", "headset.monitor")
    user.listener.expect("The microphone has changed")
    user.listener.expect("Listening again, to Monitor of headset")

    user.sound.process.send_signal(signal.SIGSTOP)  # as after a system sleep: no error, and no sound
    try:
        user.listener.expect("The microphone 'Monitor of headset' has stopped")
        shows(desktop, "no microphone")
    finally:
        user.sound.stop()
        user.sound.start()
    user.listener.expect("Listening again, to Monitor of desk")
    user.say("model cancel")
    assert user.listener.heard == ["model cancel"]


def test_an_answer_that_another_process_reads_aloud_is_not_obeyed_either(user, desktop):
    require("espeak-ng")
    user.sound.pactl("set-default-sink", "desk")
    user.home.say("pass this to speech", "Listen." + "\n\n-\n\n" * 4 + "Model cancel.")
    wait_until(lambda: user.sound.pactl("list", "short", "sink-inputs"), 60)
    wait_until(lambda: not user.sound.pactl("list", "short", "sink-inputs"), 60)
    shows(desktop, "listening")
    user.say("model clear context")
    assert user.listener.heard == ["model clear context"]


def test_a_second_listener_is_refused(user):
    finished = user.home.run("listen")
    assert finished.returncode == 1
    assert f"end process {user.listener.process.pid} " in finished.stderr.decode()
