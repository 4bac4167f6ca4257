import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import closing

import numpy as np
import pytest

from support.desktop import XDesktop
from support.microphone import Listening
from support.noises import noise
from support.waiting import wait_until
from talon_model.hosts.doctor import microphone_finding
from talon_model.hosts.listen.feedback import play_notes
from talon_model.hosts.listen.reception import Stream
from talon_model.models import child

NO_LIBRARY = "raise OSError('PortAudio library not found')"
NO_DEVICES = "class PortAudioError(Exception): ...\ndef query_devices(): return []"
ONLY_48_KHZ = """
import array, math, types
class PortAudioError(Exception): ...
default = types.SimpleNamespace(device=[0, 0])
def query_devices():
    return [{"name": "Studio", "index": 0, "max_input_channels": 1, "default_samplerate": 48000.0}]
def check_input_settings(*arguments, **options):
    raise PortAudioError("Invalid sample rate")
def RawInputStream(rate, *arguments, callback, **options):
    tone = array.array("h", (int(16384 * math.sin(math.tau * 440 * n / rate)) for n in range(rate)))
    return types.SimpleNamespace(start=lambda: [callback(tone) for _ in range(3)])
"""


@pytest.fixture
def portaudio(tmp_path, monkeypatch):
    """A machine with apt, no sound server, and the given source for sounddevice."""
    (tmp_path / "apt-get").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    path = os.pathsep.join([str(tmp_path), *sys.path])
    monkeypatch.setattr(child, "module_environment", lambda variables: {**os.environ, "PYTHONPATH": path})
    return (tmp_path / "sounddevice.py").write_text


@pytest.fixture
def here(sound, monkeypatch):
    for name, value in sound.variables.items():
        monkeypatch.setenv(name, value)
    return sound


def examine(microphone=None):
    finding = microphone_finding(microphone)
    return f"{finding.level}: {finding.detail} {finding.remedy}"


def test_doctor_listens_to_the_chosen_microphone_and_prints_nothing(here, tmp_path, capfd):
    here.plug_in("headset")
    noise("hiss", seconds=60).tofile(tmp_path / "hiss")
    player = here.pacat("-d", "headset", tmp_path / "hiss")
    try:
        wait_until(lambda: examine("HEADSET").startswith("ok: Monitor of headset, peaking at -"))
        assert examine().startswith("note: Monitor of desk opens, and is perfectly silent.")
    finally:
        player.kill()
        player.wait()
    assert "'Monitor of headset'" in examine("webcam")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("source", "told"),
    [
        (NO_LIBRARY, "is missing. Install it with `sudo apt-get install libportaudio2`"),
        (NO_DEVICES, "No microphone was found. Plug one in"),
        ("import os; os._exit(134)", "cannot be opened"),
    ],
)
def test_what_is_missing_is_a_note_with_the_next_step(portaudio, source, told):
    portaudio(source)
    assert examine().startswith("note")
    assert told in examine()


def test_a_microphone_of_another_rate_is_resampled(portaudio):
    portaudio(ONLY_48_KHZ)
    blocks = []
    stream = Stream(blocks.append, lambda name: None, pytest.fail)
    threading.Thread(target=stream.run, daemon=True).start()
    wait_until(lambda: sum(map(len, blocks)) >= 16_000)
    stream.stop()
    second = np.concatenate(blocks)[:16_000]
    assert np.abs(np.fft.rfft(second)).argmax() == 440
    assert second.max() == pytest.approx(0.5, abs=0.05)


def test_the_sounds_rise_stay_level_and_fall(here):
    def pitch_change(status):
        with here.pacat(
            "--record", "--latency-msec=20", "-d", "speaker.monitor", stdout=subprocess.PIPE
        ) as tap:
            try:
                tap.stdout.read(4)
                threading.Thread(target=play_notes, args=[status]).start()
                wait_until(lambda: np.abs(np.frombuffer(tap.stdout.read(1024), np.float32)).max() > 0.05)
                notes = np.frombuffer(tap.stdout.read(4 * 3000), np.float32)
            finally:
                tap.kill()
        first, second = (np.abs(np.fft.rfft(note, 1600)).argmax() for note in (notes[:800], notes[-1200:]))
        wait_until(lambda: not here.pactl("list", "short", "sink-inputs"))
        return np.sign(second - first)

    assert [pitch_change(status) for status in ("done", "waiting", "failed")] == [1, 0, -1]


def test_listening_says_what_is_missing(home, sound):
    result = json.loads(home.run("--json", "listen", env=sound.variables).stdout)
    assert (result["status"], result["message"][:19]) == ("failed", "There is no display")


def test_at_login_it_waits_for_the_microphone_and_ends_with_ctrl_c(home, sound, x_server):
    home.configure('[listen]\nmicrophone = "headset"')
    variables = sound.variables | x_server.variables
    assert b"No microphone is called 'headset'" in home.run("listen", env=variables).stderr

    listener = Listening(home, variables | {"TALON_MODEL_AT_LOGIN": "1"})
    try:
        listener.expect("No microphone is called", seconds=600)
        sound.plug_in("headset")
        listener.expect("Listening again, to Monitor of headset")
    finally:
        assert listener.stop(signal.SIGINT) == 0
    wait_until(lambda: not sound.pactl("list", "short", "source-outputs"))


def test_logging_out_ends_it_quietly_and_frees_the_microphone(home, sound, tmp_path):
    with closing(XDesktop.boot(tmp_path)) as session:
        listener = Listening(home, sound.variables | session.variables).until_listening()
    try:
        assert listener.process.wait(30) == 0
    finally:
        listener.stop()
    wait_until(lambda: not sound.pactl("list", "short", "source-outputs"))
