"""All that the listener tells the user: in the indicator, in the terminal, and by sound."""

import textwrap
import threading
from contextlib import closing, suppress
from typing import Literal

import numpy as np

from talon_model.hosts.desktop.host import DesktopHost
from talon_model.hosts.desktop.screen import card
from talon_model.hosts.link import Message
from talon_model.hosts.listen import portaudio
from talon_model.hosts.os.desktop import Area
from talon_model.hosts.terminal.display import TerminalDisplay
from talon_model.models.child import Child
from talon_model.settings.loading import load_settings

State = Literal[
    "starting", "asleep", "listening", "dictating", "heard", "working", "speaking", "no microphone"
]
_COLOURS = {
    "starting": card.MUTED,
    "asleep": card.BORDER,
    "listening": "#6fd08c",
    "dictating": "#d2a8ff",
    "heard": card.ACCENT,
    "working": card.ALERT,
    "speaking": card.ACCENT,
    "no microphone": "#ff7b72",
}
_LONGEST_WORDS = 200
_HERTZ = {"done": (880, 1320), "waiting": (990, 990), "failed": (660, 440)}  # rising, level, falling
_NOTE_SECONDS = 0.11
_AMPLITUDE = 6000


class Feedback:
    """Any thread may use it. With `is_logged`, standard error is a system log, so it gets no dictation."""

    def __init__(self, host: DesktopHost, terminal: TerminalDisplay, is_logged: bool) -> None:
        self._host, self._terminal, self._is_logged = host, terminal, is_logged
        self._lock = threading.Lock()
        self._shown: tuple[State, str] | None = None
        self._progress_label = ""
        if surface := host.display.surface:
            self._card = surface.card("talon-model indicator")
        else:
            self.say(host.display.missing)

    def indicate(self, state: State, words: str = "") -> None:
        with self._lock:
            if (surface := self._host.display.surface) and self._shown != (state, words):
                self._shown, screen = (state, words), self._host.desktop.active_screen()
                surface.call(lambda: self._draw(state, words, screen or surface.main_screen))

    def say(self, text: str) -> None:
        with self._lock:
            self._terminal.say(text)

    def announce(self, text: str) -> None:
        self.say(text)
        self._host.display.tell(text)

    def alert(self, text: str) -> None:
        self.say(text)
        self._host.display.tell(text, is_alert=True)
        self._sound("failed")

    def heard(self, words: str) -> None:
        if not self._is_logged:
            self.say(f"Heard: {words}")

    def ended(self, words: str, result: Message) -> None:
        """The desktop host has shown the message already."""
        status = "failed" if result["status"] == "not_understood" else result["status"]
        if not self._is_logged:
            self.say(f"{status.capitalize()}: {words if status == 'done' else result['message']}")
        self._sound(status)

    def progress(self, progress: Message) -> None:
        with self._lock:
            self._terminal.progress(progress)
            # Where no bar can be drawn, a download must still not pass in silence.
            if not self._terminal.is_live and progress["label"] != self._progress_label:
                self._terminal.say(progress["label"])
            self._progress_label = progress["label"]

    def _draw(self, state: str, words: str, screen: Area) -> None:
        self._card.clear()
        unit = self._card.unit
        words, top = textwrap.shorten(words, _LONGEST_WORDS, placeholder=" …"), unit * 2 // 5
        dot = unit * 3 // 5
        self._card.plate(Area(unit * 7 // 10, top + unit // 5, dot, dot), _COLOURS[state], radius=dot)
        right, bottom = self._card.write(unit * 17 // 10, top, state.capitalize(), card.BOLD, card.TEXT)
        if words:
            right, bottom = self._card.write(right + unit // 2, top, words, card.PLAIN, card.TEXT, 22 * unit)
        self._card.name(f"talon-model indicator: {state} {words}".rstrip())
        self._card.show(right + unit * 2 // 3, bottom + top, screen, across=0, down=1)

    @staticmethod
    def _sound(status: str) -> None:
        if load_settings().config.listen.sounds:
            threading.Thread(target=play_notes, args=[status], daemon=True).start()


def play_notes(status: str) -> None:
    """A machine that has no loudspeaker stays silent."""
    time = np.arange(round(_NOTE_SECONDS * portaudio.RATE)) / portaudio.RATE
    notes = [np.sin(2 * np.pi * hertz * time) * np.hanning(len(time)) for hertz in _HERTZ[status]]
    # Some outputs drop what is still in their buffer when they close.
    samples = _AMPLITUDE * np.pad(np.concatenate(notes), (0, portaudio.RATE // 4))
    with closing(Child(portaudio.__name__, urgent=True)) as child, suppress(ChildProcessError, TimeoutError):
        child.call("play", samples.astype(np.int16).tobytes(), seconds=10)
