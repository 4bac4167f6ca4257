"""The panel that is showing, and the tags that make its phrases live."""

from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from .basics import Message, with_quotes
from .conversation import Conversation
from .popup import Popup, Row


class Panel:
    def __init__(self, context: Any, wake: Callable[[], None]) -> None:
        self._wake = wake
        self.clicks: SimpleQueue[str] = SimpleQueue()
        self.owner: Conversation | None = None
        self._context = context
        self._drawing: Message | None = None
        self._newest = ("", 0)  # an engine's token, and the highest serial that it has sent
        self._popup: Popup | None = None

    def update(self, conversation: Conversation, effect: Message) -> None:
        token, serial = self._newest
        if conversation.engine_token != token or effect["serial"] >= serial:
            self._newest = (conversation.engine_token, effect["serial"])
            self._show(effect["panel"], conversation)

    def close(self) -> None:
        self._show(None, None)

    def take_over(self, earlier: "Panel") -> None:
        if earlier._popup:
            earlier._popup.close()
        self._newest = earlier._newest
        self._show(earlier._drawing, earlier.owner)

    def _show(self, drawing: Message | None, owner: Conversation | None) -> None:
        tags = drawing["tags"] if drawing else []
        # Talon recompiles its grammar when tags change, and a streaming answer redraws many times.
        if tags != (self._drawing["tags"] if self._drawing else []):
            self._context.tags = tags
        self._drawing, self.owner = drawing, owner if drawing else None
        if drawing is None:
            if self._popup:
                self._popup.close()
            self._popup = None
        elif self._popup:
            self._popup.redraw(_rows(drawing))
        else:
            self._popup = Popup(_rows(drawing), self._click)

    def _click(self, phrase: str) -> None:
        """Talon may draw on another thread, and freezes if a window is closed while it is drawn."""
        self.clicks.put(phrase)
        self._wake()


def _rows(drawing: Message) -> list[Row]:
    return [
        Row(drawing["title"]),
        Row(""),
        *map(_row, drawing["lines"]),
        Row(""),
        *(Row(phrase, phrase) for phrase in drawing["buttons"]),
    ]


def _row(line: Message) -> Row:
    text = line["text"] if line["style"] == "body" else with_quotes(line["text"])
    return Row(text, line["say"], line.get("spans") or ())
