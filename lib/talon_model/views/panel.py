"""The one data type behind every popup. A host draws a page of it, and needs no code for a new one."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

Style = Literal["body", "heading", "note", "alert"]

PANEL_TAG = "user.model_panel_open"
PAGES_TAG = "user.model_pages_open"


@dataclass(frozen=True)
class Span:
    text: str
    style: Literal["body", "removed", "added", "doubt"] = "body"


@dataclass(frozen=True)
class Line:
    text: str  # may hold line breaks
    style: Style = "body"
    say: str = ""  # the phrase that a click on it sends
    spans: tuple[Span, ...] = ()  # if any, they spell `text`, which is then one line

    @classmethod
    def of(cls, spans: Sequence[Span], say: str = "") -> "Line":
        return cls(
            "".join(span.text for span in spans), say=say, spans=tuple(each for each in spans if each.text)
        )


@dataclass(frozen=True)
class Panel:
    title: str
    body: tuple[Line, ...] = ()  # paged
    header: tuple[Line, ...] = ()  # on every page
    footer: tuple[Line, ...] = ()  # on every page
    buttons: tuple[str, ...] = ("close panel",)
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Page:
    drawing: dict[str, Any]  # as docs/hosts.md describes it
    is_last: bool


def draw_page(panel: Panel, number: int, columns: int, rows: int) -> Page:
    """Page `number`, from 0. A size of 0 is no limit."""
    wrapped = _wrap_all(panel.body, columns)
    body = list(islice(wrapped, number * rows, (number + 1) * rows) if rows else wrapped)
    is_last = next(wrapped, None) is None
    turns = page_turns(number, is_last)
    lines = [*_wrap_all(panel.header, columns), *body, *_wrap_all(panel.footer, columns)]
    drawing = {
        "title": f"{panel.title} (page {number + 1})" if turns else panel.title,
        "lines": [vars(line) | {"spans": [vars(span) for span in line.spans]} for line in lines],
        "buttons": [*panel.buttons, *turns],
        "tags": [PANEL_TAG, *panel.tags, *([PAGES_TAG] if turns else [])],
    }
    return Page(drawing, is_last)


def page_turns(number: int, is_last: bool) -> list[str]:
    possible = {"previous page": number > 0, "next page": not is_last}
    return [phrase for phrase, is_possible in possible.items() if is_possible]


def panel_text(panel: Panel) -> str:
    return "\n".join([panel.title, *(line.text for line in (*panel.header, *panel.body, *panel.footer))])


def numbered(labels: Sequence[str], verb: str) -> tuple[Line, ...]:
    """With no verb, a click does nothing."""
    return tuple(Line(f"{at}. {label}", say=verb and f"{verb} {at}") for at, label in enumerate(labels, 1))


def _wrap_all(lines: tuple[Line, ...], columns: int) -> Iterator[Line]:
    for line in lines:
        for text in line.text.splitlines() or [""]:
            start = 0
            for piece in _wrap(text.expandtabs(4), columns) if columns else [text]:
                start = text.find(piece, start) if line.spans else 0
                yield replace(line, text=piece, spans=tuple(_cut(line.spans, start, start + len(piece))))
                start += len(piece)


def _cut(spans: tuple[Span, ...], start: int, end: int) -> Iterator[Span]:
    for span in spans:
        if text := span.text[max(start, 0) : max(end, 0)]:
            yield replace(span, text=text)
        start, end = start - len(span.text), end - len(span.text)


def _wrap(text: str, columns: int) -> Iterator[str]:
    """Unlike `textwrap`, it is lazy, counts wide characters twice and keeps the spaces of code."""
    indent = " " * min(len(text) - len(text.lstrip(" ")), columns // 2)
    start, margin = 0, ""
    while True:
        end, width = start, len(margin)
        while end < len(text) and (width := width + _width(text[end])) <= max(columns, 4):
            end += 1
        if end == len(text):
            yield margin + text[start:]
            return
        space = text.rfind(" ", start, end + 1)
        if space > start and text[start:space].strip():
            yield margin + text[start:space]
            start = space + 1
        else:
            yield margin + text[start:end]
            start = end
        margin = indent


def _width(character: str) -> int:
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
