"""What the user is shown: the open panel, in egui where Talon has it and imgui on 0.4, and notifications."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NamedTuple

from talon import app, ui

from .basics import MISSING, Message
from .conversation import EngineConversation

try:
    from talon import egui
except ImportError:
    egui = None
    from talon import imgui

_MARGIN = 60
_FIRST_SIZE = (640, 360)
_EGUI_PROPERTIES = {
    "focusable": False,
    "decorated": False,
    "toplevel": True,
    "draggable": True,
    "autosize": True,
}
# Each reads on a light and on a dark theme. imgui has no colours, and the text's own marks must do there.
_LOOKS = {
    "removed": ("#E5484D", "strikethrough"),
    "added": ("#2E9E5B", "underline"),
    "doubt": ("#C98200", "strong"),
}


class Row(NamedTuple):
    text: str
    say: str = ""  # with a phrase, the row is a button
    spans: Sequence[Message] = ()


class Popup:
    """Each opening makes a new one, on the screen that the user is working on."""

    def __init__(self, rows: list[Row], on_click: Callable[[str], None]) -> None:
        self.was_drawn = False
        self._rows = rows
        self._on_click = on_click
        x, y = _corner()
        if egui is None:
            self._window = imgui.open(x=x, y=y)(self._imgui_content())
            self._window.show()
            return
        self._window = egui.Window()
        self._window.set_content(self._draw_egui)
        # These properties are known only from other plugins, and the panel works without them.
        for name, value in _EGUI_PROPERTIES.items():
            with suppress(*MISSING):
                setattr(self._window, name, value)
        self._window.show()
        with suppress(*MISSING):
            self._window.rect = ui.Rect(x, y, *_FIRST_SIZE)

    def redraw(self, rows: list[Row]) -> None:
        self._rows = rows
        with suppress(*MISSING):
            self._window.refresh()

    def close(self) -> None:
        self._window.hide()
        with suppress(*MISSING):
            self._window.close()

    async def _draw_egui(self, gui: Any) -> None:
        for row in self._rows:
            if any(span["style"] in _LOOKS for span in row.spans):
                async with gui.horizontal():
                    for span in row.spans:
                        gui.label(_styled(span))
                    if row.say and gui.button(row.say).clicked():
                        self._on_click(row.say)
            elif not row.say:
                gui.label(row.text)
            elif gui.button(row.text).clicked():
                self._on_click(row.say)
        self.was_drawn = True

    def _imgui_content(self) -> Callable[[Any], None]:
        def draw(gui: Any) -> None:
            for row in self._rows:
                if not row.text:
                    gui.spacer()
                elif not row.say:
                    gui.text(row.text)
                elif gui.button(row.text):
                    self._on_click(row.say)
            self.was_drawn = True

        return draw


def _styled(span: Message) -> Any:
    if span["style"] in _LOOKS:
        colour, emphasis = _LOOKS[span["style"]]
        with suppress(*MISSING, ImportError):
            from egui import Color32, RichText

            return getattr(RichText(span["text"]).color(Color32.from_hex(colour)), emphasis)()
    return span["text"]


def _corner() -> tuple[float, float]:
    with suppress(ui.UIErr, *MISSING):
        screen = ui.active_window().screen
        return screen.x + _MARGIN, screen.y + _MARGIN
    return _MARGIN, _MARGIN


class OpenPanel:
    """The one that is showing, and the tags that make its phrases live."""

    def __init__(self, context: Any, wake: Callable[[], None]) -> None:
        self._wake = wake
        self.clicks: SimpleQueue[str] = SimpleQueue()
        self.owner: EngineConversation | None = None
        self._context = context
        self._drawing: Message | None = None
        self._newest = ("", 0)  # an engine's token, and the highest serial that it has sent
        self._popup: Popup | None = None

    def update(self, conversation: EngineConversation, effect: Message) -> None:
        token, serial = self._newest
        if conversation.engine_token != token or effect["serial"] >= serial:
            self._newest = (conversation.engine_token, effect["serial"])
            self._show(effect["panel"], conversation)

    def close(self) -> None:
        self._show(None, None)

    def take_over(self, earlier: "OpenPanel") -> None:
        if earlier._popup:
            earlier._popup.close()
        self._newest = earlier._newest
        self._show(earlier._drawing, earlier.owner)

    def _show(self, drawing: Message | None, owner: EngineConversation | None) -> None:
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
    rows = [Row(drawing["title"]), Row("")]
    for line in drawing["lines"]:
        text = line["text"] if line["style"] == "body" else _with_quotes(line["text"])
        rows.append(Row(text, line["say"], line.get("spans") or ()))
    return [*rows, Row(""), *(Row(phrase, phrase) for phrase in drawing["buttons"])]


class Notices:
    """What the user is told about one command."""

    def __init__(self) -> None:
        self._has_announced = False
        self._progress: set[tuple[str, int]] = set()

    def tell(self, text: str) -> None:
        app.notify(title="Model", body=_with_quotes(text))

    def still_working(self) -> None:
        self._has_announced = True
        self.tell("Working…")

    def progress(self, effect: Message) -> None:
        """A notification cannot be updated, so long work gets one for each quarter."""
        label, total = effect["label"], effect["total"]
        quarter = 4 * effect["done"] // total if total else 0
        if (label, quarter) not in self._progress:
            self._progress.add((label, quarter))
            size = f" of {total / 1e6:,.0f} MB" if effect["unit"] == "bytes" else ""
            self.tell(f"{label}: {25 * quarter}%{size}" if total else label)

    def result(self, result: Message, quiet: bool) -> None:
        message = result.get("message") or ("Done." if self._has_announced else "")
        if message and not quiet:
            self.tell(message)


def _with_quotes(message: str) -> str:
    """In place of the backticks around a phrase."""
    return re.sub(r"`([^`]+)`", r"“\1”", message)
