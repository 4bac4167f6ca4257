"""Panels, progress and messages, on standard error."""

import os
import sys

from talon_model.hosts.link import Message

_COLOURS = {"heading": "1", "note": "2", "alert": "1;33", "removed": "9;31", "added": "32", "doubt": "4;33"}
_BAR_WIDTH = 20
_CONTROL_CHARACTERS = dict.fromkeys({*range(32), *range(127, 160)} - {9, 10}, "\ufffd") | {13: None}


def printable(text: str) -> str:
    """A model's text must not be able to drive the terminal."""
    return text.translate(_CONTROL_CHARACTERS)


def amount_done(progress: Message) -> str:
    done, total, unit = progress["done"], progress["total"], progress["unit"]
    return (
        f"{done / 1e6:,.0f} of {total / 1e6:,.0f} MB" if unit == "bytes" else f"{done:,} of {total:,} {unit}"
    )


class TerminalDisplay:
    def __init__(self) -> None:
        self.is_live = sys.stderr.isatty()
        self._passing_rows = 0

    def size(self) -> os.terminal_size:
        size = os.get_terminal_size(2) if self.is_live else os.terminal_size((0, 0))
        return size if size.columns or not self.is_live else os.terminal_size((80, 24))

    def say(self, text: str) -> None:
        self.clear()
        if text:
            print(printable(text), file=sys.stderr)

    def panel(self, panel: Message) -> None:
        self.clear()
        print("\n".join(self._rows(panel, with_buttons=True)), file=sys.stderr)

    def passing_panel(self, panel: Message | None) -> None:
        rows = self._rows(panel, with_buttons=False) if panel and self.is_live else []
        self._show_for_now(rows[-max(self.size().lines - 2, 1) :])

    def progress(self, progress: Message) -> None:
        if not self.is_live:
            return
        done, total = progress["done"], progress["total"]
        amount = ""
        if total:
            filled = min(_BAR_WIDTH * done // total, _BAR_WIDTH)
            amount = f" [{'#' * filled}{'-' * (_BAR_WIDTH - filled)}] {amount_done(progress)}"
        room = max(self.size().columns - 1 - len(amount), 0)
        self._show_for_now([progress["label"][:room] + amount])

    def clear(self) -> None:
        self._show_for_now([])

    def _show_for_now(self, rows: list[str]) -> None:
        erase = f"\x1b[{self._passing_rows}F\x1b[J" if self._passing_rows else ""
        self._passing_rows = len(rows)
        sys.stderr.write(erase + "".join(f"{row}\n" for row in rows))
        sys.stderr.flush()

    def _rows(self, panel: Message, with_buttons: bool) -> list[str]:
        lines: list[Message] = [{"text": f"== {panel['title']} ==", "style": "heading"}, *panel["lines"]]
        if with_buttons:
            lines.append({"text": " ".join(f"[{button}]" for button in panel["buttons"]), "style": "note"})
        if not self.is_live or os.environ.get("NO_COLOR"):
            return [printable(line["text"]) for line in lines]
        return ["".join(_coloured(span, line) for span in line.get("spans") or [line]) for line in lines]


def _coloured(span: Message, line: Message) -> str:
    colour = _COLOURS.get(span["style"]) or _COLOURS.get(line["style"])
    return f"\x1b[{colour}m{printable(span['text'])}\x1b[0m" if colour else printable(span["text"])
