"""What the desktop host draws: a page of any panel, and passing messages."""

import re
import threading
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from talon_model.base.messages import shortened
from talon_model.hosts.desktop.screen import card
from talon_model.hosts.desktop.screen.card import Surface
from talon_model.hosts.os.desktop import Area

_MOST_COLUMNS, _MOST_ROWS = 76, 22
# What a page needs beyond its body: title, header, footer, buttons and margins.
_OTHER_COLUMNS, _OTHER_ROWS = 16, 20
_STYLES = {
    "body": (card.FIXED, card.TEXT),
    "heading": (card.BOLD, card.TEXT),
    "note": (card.PLAIN, card.MUTED),
    "alert": (card.PLAIN, card.ALERT),
}
# Each differs by more than its colour.
_SPAN_STYLES = {
    "body": (card.FIXED, card.MUTED, ""),
    "removed": (card.STRUCK, *card.REMOVED),
    "added": (card.UNDERLINED, *card.ADDED),
    "doubt": (card.FIXED, card.ALERT, ""),
}
_LONGEST_MESSAGE = 900
_CHARACTERS_A_SECOND = 15
_NOTICE_SECONDS, _ALERT_SECONDS = 2, 6
_PHRASE = re.compile(r"`([^`]+)`")
_PHRASE_WITH_PREFIX = re.compile(r"`(model\s[^`]+)`")


class Popup:
    def __init__(self, surface: Surface, say: Callable[[str], None]) -> None:
        self._card, self._say = surface.card("talon-model popup"), say
        self._measure()

    def page_size(self, screen: Area) -> tuple[int, int]:
        """The columns and rows that fit. Any thread may ask."""
        columns = screen.width // self._column - _OTHER_COLUMNS
        rows = screen.height // self._row - _OTHER_ROWS
        return max(20, min(columns, _MOST_COLUMNS)), max(4, min(rows, _MOST_ROWS))

    def draw(self, panel: dict[str, Any] | None, screen: Area, caret: Area | None = None) -> None:
        self._card.clear()
        self._measure()
        if panel is None:
            self._card.hide()
            return
        unit, inner = self._unit, self.page_size(screen)[0] * self._column
        width = inner + 2 * unit
        self._card.plate(Area(0, 0, width, unit // 4), card.ACCENT)
        y = self._write(panel["title"], card.HEADING, card.TEXT, unit, inner) + unit // 2
        for style, group in groupby(_with_quoted_phrases(panel["lines"]), key=itemgetter("style")):
            top = y
            if style == "alert":
                y += unit // 3
            for phrase, lines in groupby(group, key=itemgetter("say")):
                first = y - 3
                for line in lines:
                    y = self._draw_line(line, y, inner)
                if phrase:
                    self._add_target(phrase, card.BACKGROUND, Area(unit // 2, first, width - unit, y - first))
                    y += unit // 4
            if style == "alert":
                y += unit // 4
                self._card.plate(Area(unit // 2, top, width - unit, y - top), card.DOUBT[1], unit // 2)
            y += unit // (6 if style == "heading" else 2)
        if panel["buttons"]:
            self._card.plate(Area(unit, y, inner, 1), card.RAISED)
            y = self._draw_buttons(panel["buttons"], y + unit * 2 // 3, inner)
        self._card.show(width, y + unit * 2 // 3, screen, across=1, down=1, caret=caret)

    def _measure(self) -> None:
        self._unit = self._card.unit
        self._column, self._row = self._card.size_of("0", card.FIXED)[0], round(1.2 * self._unit)

    def _write(self, text: str, face: card.Face, colour: str, y: int, width: int) -> int:
        """Returns where the next line starts. It wraps again where a script is wider than its columns."""
        _, bottom = self._card.write(self._unit, y, text, face, colour, wrap=width + self._unit // 2)
        return max(y + self._row, bottom)

    def _draw_line(self, line: dict[str, Any], y: int, width: int) -> int:
        if line.get("spans"):
            return self._draw_spans(line["spans"], y)
        return self._write(line["text"], *_STYLES[line["style"]], y, width)

    def _draw_spans(self, spans: list[dict[str, str]], y: int) -> int:
        left = self._unit
        for span in spans:
            face, colour, tint = _SPAN_STYLES.get(span["style"], _SPAN_STYLES["body"])
            right, _ = self._card.write(left, y, span["text"], face, colour)
            if tint:
                self._card.plate(Area(left, y, right - left, self._unit), tint)
            left = right
        return y + self._row

    def _draw_buttons(self, phrases: list[str], y: int, width: int) -> int:
        """The first is the likeliest, and stands out."""
        gap, padding, height = self._unit // 3, self._unit * 5 // 8, self._unit * 7 // 4
        x = self._unit
        for rank, phrase in enumerate(phrases):
            length = self._card.size_of(phrase, card.PLAIN)[0] + 2 * padding
            if x > self._unit and x + length > self._unit + width:
                x, y = self._unit, y + height + gap
            self._card.write(x + padding, y + (height - self._unit) // 2, phrase, card.PLAIN, card.TEXT)
            self._add_target(phrase, card.RAISED if rank else card.PROMINENT, Area(x, y, length, height))
            x += length + gap
        return y + height

    def _add_target(self, phrase: str, colour: str, box: Area) -> None:
        self._card.plate(box, colour, self._unit // 2, partial(self._say, phrase))


class Toast:
    """A passing message, for someone who has no terminal to read it in. It lies over any work's progress."""

    def __init__(self, surface: Surface) -> None:
        self._surface, self._card = surface, surface.card("talon-model message")
        self._message: tuple[str, bool] | None = None
        self._work: dict[object, tuple[str, float | None]] = {}
        self._screen = surface.main_screen
        self._caret: Area | None = None

    def tell(self, text: str, is_alert: bool, screen: Area, caret: Area | None = None) -> None:
        text = shortened(text, _LONGEST_MESSAGE)
        seconds = (_ALERT_SECONDS if is_alert else _NOTICE_SECONDS) + len(text) / _CHARACTERS_A_SECOND
        self._message, self._screen, self._caret = (text, is_alert), screen, caret
        timer = threading.Timer(seconds, self._surface.call, [partial(self._expire, self._message)])
        timer.daemon = True
        timer.start()
        self._draw()

    def show_work(self, key: object, label: str, fraction: float | None, screen: Area) -> None:
        self._work[key], self._screen = (label, fraction), screen
        self._draw()

    def show_waiting(self, key: object, screen: Area) -> None:
        if key not in self._work:
            self.show_work(key, "Working. `model cancel` stops it.", None, screen)

    def end_work(self, key: object) -> None:
        if self._work.pop(key, None):
            self._draw()

    def _expire(self, message: tuple[str, bool]) -> None:
        if self._message is message:
            self._message = None
            self._draw()

    def _draw(self) -> None:
        if self._message:
            self._paint(self._message[0], card.ALERT if self._message[1] else card.ACCENT, None)
        elif self._work:
            label, fraction = next(reversed(self._work.values()))
            self._paint(label, card.MUTED, fraction)
        else:
            self._card.hide()

    def _paint(self, text: str, colour: str, fraction: float | None) -> None:
        self._card.clear()
        unit, text = self._card.unit, _PHRASE.sub(r"“\1”", text)
        right, bottom = self._card.write(unit, unit * 2 // 3, text, card.PLAIN, card.TEXT, wrap=30 * unit)
        width, height = right + unit, bottom + unit * 2 // 3
        if fraction is not None:
            self._card.plate(Area(0, height - unit // 4, round(width * fraction), unit // 4), card.ACCENT)
        self._card.plate(Area(0, 0, unit // 4, height), colour)
        if self._message:
            dismiss = partial(self._expire, self._message)
            self._card.plate(Area(0, 0, width, height), card.BACKGROUND, on_click=dismiss)
        self._card.show(width, height, self._screen, across=0.5, down=0, caret=self._caret)


def _with_quoted_phrases(lines: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Our messages put a phrase between backticks. The body may be the user's text, whose own must stay."""
    for style, group in groupby(lines, key=itemgetter("style")):
        alike = list(group)
        pattern = _PHRASE_WITH_PREFIX if style == "body" else _PHRASE
        texts = pattern.sub(r"“\1”", "\n".join(line["text"] for line in alike)).split("\n")
        yield from (line | {"text": text} for line, text in zip(alike, texts, strict=True))
