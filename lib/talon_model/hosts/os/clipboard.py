import base64
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

Contents = TypeVar("Contents")

IMAGE_TYPES = ("image/png", "image/jpeg", "image/webp", "image/gif")
FORMATTED_TYPES = {"text/html": "html", "text/rtf": "rtf", "application/rtf": "rtf"}
# Without this, some programs take pasted HTML for Latin-1.
IN_UTF8 = '<meta http-equiv="content-type" content="text/html; charset=utf-8">'
# Given a process id and a time limit, waits until that process has read what was written.
ReadWatch = Callable[[int, float], bool]


class Clipboard(ABC, Generic[Contents]):
    poll_seconds = 0.005  # between two looks at it

    @abstractmethod
    def text(self) -> str:
        """Empty when it holds none."""

    @abstractmethod
    def image(self) -> tuple[str, bytes] | None:
        """Its media type and bytes."""

    @abstractmethod
    def write(self, text: str) -> None: ...

    @abstractmethod
    def save(self) -> Contents:
        """Every format that can be put back."""

    @abstractmethod
    def restore(self, contents: Contents) -> None: ...

    def formatted(self) -> dict[str, str]:
        """Its `html`, or else its `rtf`, or neither."""
        return {}

    def write_briefly(self, text: str, html: str = "") -> ReadWatch | None:
        """Writes what is not meant to stay. Returns None where reads cannot be seen."""
        self.write(text)
        return None

    def close(self) -> None:
        """Sees to it that the contents outlive this process."""

    def read(self) -> dict[str, str]:
        """`text`, or else `image` as a data URL."""
        text = self.text()
        # A browser offers a copied image's address beside it.
        is_address = text.startswith(("http://", "https://", "data:", "blob:")) and " " not in text
        if (not text or is_address) and (image := self.image()):
            return {"image": f"data:{image[0]};base64,{base64.b64encode(image[1]).decode()}"}
        return {"text": text}
