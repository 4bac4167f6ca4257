"""What each system's accessibility interface gives the desktop host, and what it needs from it."""

from abc import ABC, abstractmethod
from typing import Any, Protocol

from talon_model.hosts.os.window import Window
from talon_model.hosts.shared.text_field import TextField


class Hands(Protocol):
    """Keys for one window, since a browser lets its text be selected but not changed."""

    @property
    def knows_layout(self) -> bool:
        """If not, a letter is sent by its place on the keyboard, where Ctrl+Z may be Ctrl+W."""

    def press(self, *chords: str) -> None: ...

    def write(self, text: str, html: str | None = None) -> None:
        """Types it over the selection, or pastes what cannot be typed."""

    def highlighted(self) -> str:
        """The primary selection, where there is one."""


class Accessibility(ABC):
    """Used by one thread at a time. A failure is a `DocumentError`."""

    @abstractmethod
    def focused_field(self, window: Window, whole: bool, hands: Hands) -> TextField | None:
        """None leaves the field to keys and the clipboard. Unless `whole`, a stretch of it will do."""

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
