"""What each system gives the desktop host: its windows, keys, clipboard and accessibility interface."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from talon_model.hosts.os.clipboard import Clipboard
from talon_model.hosts.os.programs import Session
from talon_model.hosts.shared.applications import Kind
from talon_model.hosts.shared.steps import Interrupted, UserActed
from talon_model.hosts.shared.text_field import Mark, Range, TextField


@dataclass(frozen=True)
class Window:
    """All is empty where the desktop does not say what has the focus."""

    id: str = ""
    application: str = ""
    kind: Kind | None = None
    process: int | None = None


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Accessibility(ABC):
    """Used by one thread at a time. A failure is a `Refusal`."""

    @abstractmethod
    def focused_field(self, window: Window, whole: bool, hands: Any) -> TextField | None:
        """None leaves the field to keys and the clipboard. Unless `whole`, a stretch of it will do.

        `hands` are for AT-SPI, whose browsers need keys even to select.
        """

    @abstractmethod
    def is_secret(self, window: Window) -> bool:
        """Whether a password field has the focus."""

    @abstractmethod
    def is_terminal(self, window: Window) -> bool | None:
        """Whether a terminal has the focus, inside a program of any kind. None when that cannot be told."""

    @abstractmethod
    def page(self, window: Window) -> dict[str, Any]:
        """The reply to a `read` of the `page`."""

    @abstractmethod
    def check(self) -> str:
        """Names the interface, or raises an error that names what is missing."""

    def caret_area(self, window: Window) -> Area | None:
        """On the screen, where that is known at once."""
        return None


class Desktop(ABC):
    """Used by one thread at a time, but for `focused` and `active_screen`."""

    session: Session
    clipboard: Clipboard[Any]
    primary: Clipboard[Any] | None = None
    _is_watching = False

    @abstractmethod
    def accessibility(self) -> Accessibility:
        """Starts to use it."""

    @abstractmethod
    def focused(self) -> Window: ...

    @abstractmethod
    def activate(self, window: Window) -> None: ...

    @abstractmethod
    def press(self, chords: Sequence[str]) -> None: ...

    @abstractmethod
    def type(self, text: str) -> None: ...

    @abstractmethod
    def check_keys(self) -> str:
        """Says how keys are sent, or raises a `HostError` that names what is missing."""

    def title(self, window: Window) -> str:
        return ""

    @contextmanager
    def watching(self, window: Window) -> Iterator[None]:
        """While it lasts, `check_user` and `press` notice the user's keys, where the system shows them."""
        self._has_user_acted()
        self._is_watching = True
        try:
            yield
        finally:
            self._is_watching = False

    def check_user(self, window: Window) -> None:
        """Raises `Interrupted` in another window, and `UserActed` once for the user's new keys or clicks."""
        if self.focused().id != window.id:
            raise Interrupted("Another window has the focus now.")
        if self._is_watching and self._has_user_acted():
            raise UserActed()

    def can_type(self, text: str) -> bool:
        return True

    def free_keyboard(self) -> None:  # noqa: B027
        """Sees to it that no key is still held, as those of a hotkey are."""

    def catch_up(self, window: Window) -> bool:
        """Waits until the window has dealt with the keys sent so far. False if that cannot be told."""
        return False

    def has_highlight(self, window: Window) -> bool | None:
        """Whether the primary selection is this window's. None when that cannot be told."""
        return None

    def active_screen(self) -> Area | None:
        """None leaves it to Tk, which knows only the main one."""
        return None

    def wait_until_gone(self) -> None:
        """Where logging out ends our process anyway, that is never."""
        threading.Event().wait()

    def close(self) -> None:
        self.clipboard.close()

    def _has_user_acted(self) -> bool:
        """Since this was last asked."""
        return False


def style_marks(runs: Sequence[tuple[Range, dict[str, Any]]]) -> list[Mark]:
    """A run has `bold`, `italic` and `others`, which count wherever they differ from the longest run's."""
    if not runs:
        return []
    _, usual = max(runs, key=lambda run: run[0][1] - run[0][0])
    marks = []
    for span, style in runs:
        marks += [Mark(*span, kind) for kind in ("bold", "italic") if style[kind]]
        if style["others"] != usual["others"]:
            marks.append(Mark(*span, "formatting"))
    return marks
