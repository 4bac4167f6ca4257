"""What AT-SPI's fields need from the desktop host."""

from typing import Protocol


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
