"""Small windows that float above the others and never take the focus, and the loop that serves them."""

import queue
import signal
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from talon_model.hosts.os.desktop import Area

Work = Callable[[], object]

BACKGROUND, RAISED, HOVERED, BORDER = "#1b1f27", "#2d3442", "#445069", "#4a5468"
TEXT, MUTED, ACCENT, ALERT = "#eef1f6", "#aab3c5", "#8ab8ff", "#ffc46b"
PROMINENT = "#2f5fb3"
# Each is a colour for text, and a tint to lay behind it.
REMOVED, ADDED, DOUBT = ("#ff9d9d", "#4a2429"), ("#8fe8a8", "#1d402c"), (ALERT, "#40331c")
# Those colours are the dark theme's.
IN_LIGHT_THEME = {
    BACKGROUND: "#ffffff",
    RAISED: "#e6e9f0",
    HOVERED: "#cfd6e6",
    BORDER: "#7d8596",
    TEXT: "#1a1d26",
    MUTED: "#535b6b",
    ACCENT: "#3d47c9",
    ALERT: "#7a4b00",
    PROMINENT: "#bcd2ff",
    REMOVED[0]: "#a11622",
    REMOVED[1]: "#ffdfe0",
    ADDED[0]: "#14663a",
    ADDED[1]: "#d3f5dd",
    DOUBT[1]: "#fff4d6",
}
_SECONDS_BETWEEN_LOOKS = 5


class Appearance(NamedTuple):
    """What the user has chosen for all of their programs."""

    points: float
    is_dark: bool


class Face(NamedTuple):
    fixed: bool = False
    bold: bool = False
    struck: bool = False
    underlined: bool = False
    larger_by: int = 0  # points


PLAIN, BOLD, HEADING, FIXED = Face(), Face(bold=True), Face(bold=True, larger_by=2), Face(fixed=True)
STRUCK, UNDERLINED = Face(fixed=True, struck=True), Face(fixed=True, bold=True, underlined=True)


@dataclass(frozen=True)
class Caption:
    left: int
    top: int
    text: str
    face: Face
    colour: str
    wrap: int  # the width at which it does; 0 for never


@dataclass(frozen=True)
class Plate:
    box: Area
    colour: str
    radius: int
    on_click: Callable[[], object] | None

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.box.x <= self.box.width and 0 <= y - self.box.y <= self.box.height


class Card(ABC):
    """`clear`, draw, and `show`. `unit` is a line's height, so sizes follow the screen's density."""

    def __init__(self) -> None:
        self._shapes: list[Caption | Plate] = []
        self._hovered: Plate | None = None
        self._next_look = 0.0
        self.clear()

    @abstractmethod
    def size_of(self, text: str, face: Face, wrap: int = 0) -> tuple[int, int]: ...

    @abstractmethod
    def name(self, title: str) -> None:
        """For a screen reader, which cannot see what is drawn."""

    @abstractmethod
    def hide(self) -> None: ...

    @abstractmethod
    def _system_appearance(self) -> Appearance: ...

    @abstractmethod
    def _paint(self, shapes: Sequence[Caption | Plate]) -> None:
        """The hindmost comes first."""

    @abstractmethod
    def _appear(self, place: Area) -> None: ...

    def clear(self) -> None:
        self._shapes, self._hovered = [], None
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            self.appearance = self._system_appearance()
            self.unit = self.size_of("0", PLAIN)[1]

    def themed(self, colour: str) -> str:
        return colour if self.appearance.is_dark else IN_LIGHT_THEME.get(colour, colour)

    def write(
        self, left: int, top: int, text: str, face: Face, colour: str, wrap: int = 0
    ) -> tuple[int, int]:
        """Returns its right and bottom edges."""
        self._shapes.append(Caption(left, top, text, face, colour, wrap))
        width, height = self.size_of(text, face, wrap)
        return left + width, top + height

    def plate(
        self, box: Area, colour: str, radius: int = 0, on_click: Callable[[], object] | None = None
    ) -> None:
        """A rectangle, behind all that is drawn so far."""
        self._shapes.insert(0, Plate(box, colour, min(radius, box.width // 2, box.height // 2), on_click))

    def show(
        self, width: int, height: int, screen: Area, across: float, down: float, caret: Area | None = None
    ) -> None:
        """`across` and `down` place it, from 0 at the screen's left or top to 1 at its right or bottom.

        It goes to the opposite edge where it would hide the caret's line, or at least the caret.
        """
        margin = 3 * self.unit  # clear of a task bar

        def placed(across: float, down: float) -> Area:
            x = screen.x + max(0, round(margin + (screen.width - width - 2 * margin) * across))
            y = screen.y + max(0, round(margin + (screen.height - height - 2 * margin) * down))
            return Area(x, y, width, height)

        places = [placed(x, y) for x in (across, 1 - across) for y in (down, 1 - down)]
        if caret:
            line = Area(screen.x, caret.y, screen.width, caret.height)
            places.sort(key=lambda place: (_overlap(place, caret), _overlap(place, line)))
        self._paint(self._shapes)
        self._appear(places[0])

    def hover(self, x: float, y: float) -> bool:
        """Whether a click there would do something."""
        if (under := self._target_at(x, y)) is not self._hovered:
            self._hovered = under
            self._paint([replace(each, colour=HOVERED) if each is under else each for each in self._shapes])
        return under is not None

    def click(self, x: float, y: float) -> None:
        if (under := self._target_at(x, y)) and under.on_click:
            under.on_click()

    def _target_at(self, x: float, y: float) -> Plate | None:
        targets = (shape for shape in self._shapes if isinstance(shape, Plate) and shape.on_click)
        return next((target for target in targets if target.holds(x, y)), None)


class Surface(ABC):
    """Make it and `serve` it on the main thread, as macOS demands. Touch its cards only inside `call`."""

    def __init__(self, main_screen: Area) -> None:
        self.main_screen = main_screen
        self._work: queue.SimpleQueue[Work] = queue.SimpleQueue()
        self._bell, self._ear = socket.socketpair()
        self._bell.setblocking(False)

    @abstractmethod
    def card(self, title: str) -> Card: ...

    @abstractmethod
    def _loop(self) -> None:
        """Runs until `_quit`, with `_relay` on a thread of its own."""

    @abstractmethod
    def _quit(self) -> None: ...

    @abstractmethod
    def _schedule(self, work: Work) -> None:
        """Called off the main thread."""

    def call(self, work: Work) -> None:
        """Returns at once, even before `serve` has begun."""
        self._work.put(work)
        with suppress(BlockingIOError):  # A full buffer is ringing already.
            self._bell.send(b"\0")

    def serve(self) -> None:
        # The loop sleeps until it has an event, so a signal must ring too for Ctrl+C to be noticed.
        previous = signal.set_wakeup_fd(self._bell.fileno(), warn_on_full_buffer=False)
        try:
            self._loop()
        finally:
            signal.set_wakeup_fd(previous)

    def stop(self) -> None:
        self.call(self._quit)

    def _relay(self) -> None:
        while self._ear.recv(4096):
            self._schedule(lambda: None)  # Python's signal handlers run with any of its code.
            while not self._work.empty():
                self._schedule(self._work.get())


def _overlap(one: Area, other: Area) -> bool:
    across = one.x <= other.x + other.width and other.x <= one.x + one.width
    return across and one.y <= other.y + other.height and other.y <= one.y + one.height
