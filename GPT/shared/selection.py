"""Reading and making a selection by keys and the clipboard, in a field that offers nothing better.

A key of the user's would replace whatever is selected. So text is read by selecting, copying and deselecting
it in one stroke. It stays selected only once the engine has written its edit down.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, Literal, Protocol

from .applications import Kind
from .steps import Pause, Refusal, Steps, UserActed
from .text import same_text, unix_lines

Move = Literal[
    "left",
    "right",
    "selection_start",
    "selection_end",
    "extend_left",
    "extend_right",
    "extend_up",
    "extend_line_start",
    "extend_line_end",
    "extend_file_start",
    "extend_file_end",
    "select_all",
    "delete",
]

SOURCES = ("selection", "line", "paragraph", "field", "document", "all")
LINE_BREAK = "\n"
_BLANK_LINE = r"\n[ \t]*\n"
_MAY_BE_CODE = ("workbench", "browser")
_LINE_AHEAD: list[Move] = ["extend_line_end", "extend_right"]
# A clever Home key stops at the indentation first.
_LINE_BACK: list[Move] = ["extend_line_start", "extend_line_start", "extend_left"]
_LINES_AT_A_TIME = (3, 12, 48, 192, 768)
# An editor takes milliseconds over each key, so a longer way is covered by lines.
_FEW_STEPS, _MOST_STEPS = 250, 10_000
_KEYS_AT_A_TIME = 100
_NO_EDGE = "The edge of the line cannot be found in this window. Select the text, and say it again."
_CHANGED = "The text before the caret has changed."


class FieldKeys(Protocol):
    """A host's way to work the focused field."""

    @property
    def kind(self) -> Kind: ...

    def move(self, *moves: Move) -> None: ...

    def copy(self, before: Sequence[Move] = (), after: Sequence[Move] = ()) -> str:
        """What the program copies between those moves, which is empty when it copies nothing."""

    def is_highlighted(self, text: str) -> bool:
        """Whether the system itself says that `text` is selected."""

    def caret_steps(self, text: str) -> int: ...


class KeyedCaret:
    """The user's selection as it is now. The methods need a bare caret, and leave it where it is."""

    def __init__(self, field: FieldKeys) -> None:
        self._field, self.selection = field, _copy_selection(field)
        self.has_missed_a_copy = self._is_on_empty_line = self._is_at_start = False
        if same_text(self.selection, LINE_BREAK) and field.kind not in ("terminal", "emacs"):
            self._look_for_empty_line()

    def _look_for_empty_line(self) -> None:
        """For a bare caret there, a code editor copies a line break. Only two steps give something else."""
        field = self._field
        two_back = field.copy(["extend_left"] * 2, ["extend_right"] * 2)
        if same_text(two_back, LINE_BREAK):  # The document's start was nearer, so the way back has overshot.
            self._is_at_start = field.caret_steps(field.copy(after=["selection_start"])) == 2
        elif field.caret_steps(two_back) != 2:
            if not same_text(field.copy(), LINE_BREAK):
                field.move("selection_start")
                raise Refusal("A line break alone cannot be worked on here. Select some words.")
            return
        self.selection, self._is_on_empty_line = "", True

    def peek(self, moves: Sequence[Move], forward: bool) -> str:
        """The text that those moves select."""
        field = self._field
        if self._is_at_start and not forward:
            return ""
        if self._is_on_empty_line and forward and not self._is_at_start:
            # From one step back something is sure to be selected, so the copy cannot be the empty line.
            text = field.copy(["left", "extend_right", *moves], ["selection_start", "right"])
            return unix_lines(text).removeprefix(LINE_BREAK)
        collapse: list[Move] = ["selection_start" if forward else "selection_end"]
        text = field.copy(moves, collapse)
        if not text or _looks_like_one_line(field, text):
            # If nothing was selected, the arrow key has moved the caret, and that one step is selected now.
            text = field.copy(moves, collapse)
            self.has_missed_a_copy |= not text
            if field.caret_steps(text) <= 1:
                field.move("right" if forward else "left")
                return ""
        return unix_lines(text)

    def reach(self, forward: bool, is_enough: Callable[[str], object]) -> Steps[str]:
        """Ever more lines on one side, until they are enough or the document ends."""
        text = ""
        for lines in _LINES_AT_A_TIME:
            yield Pause(0)
            before, text = text, self.peek((_LINE_AHEAD if forward else _LINE_BACK) * lines, forward)
            if is_enough(text) or text == before:
                return text
        raise Refusal("The text is too long to read by keys. Select what you mean, and say it again.")

    def up_to(self, boundary: str, forward: bool) -> Steps[str]:
        """As far as the nearest `boundary`. Home and End alone would stop where a long line wraps."""
        if self._is_on_empty_line:
            return ""
        text = yield from self.reach(forward, lambda text: re.search(boundary, text) or _runs_leftwards(text))
        parts = re.split(boundary, text)
        nearest = parts[0].rstrip(LINE_BREAK) if forward else parts[-1]
        if _runs_leftwards(nearest):
            raise Refusal(_NO_EDGE)
        return nearest

    def walk(self, steps: int) -> Steps[None]:
        """Moves the caret, to a place of which nothing is known."""
        if steps:
            self._is_on_empty_line = self._is_at_start = False
        yield from _repeat(self._field, "right" if steps > 0 else "left", abs(steps))

    def go_to_line_edge(self, forward: bool) -> Steps[None]:
        if passed := (yield from self.up_to(LINE_BREAK, forward)):
            steps = self._field.caret_steps(passed)
            yield from self.walk(steps if forward else -steps)
            if (yield from self.up_to(LINE_BREAK, forward)):
                raise Refusal(_NO_EDGE)


def read(field: FieldKeys, source: str) -> Steps[dict[str, Any]]:
    """The reply to a `read` of one of `SOURCES`."""
    if source == "selection":
        return {"text": KeyedCaret(field).selection}
    _require_document(field)
    if source == "all":
        field.move("select_all")
        return {}
    if field.kind == "emacs":  # There no arrow key leads back to the caret.
        if source != "field":
            raise Refusal("In Emacs, select the text first.")
        return {"text": field.copy(["select_all"], ["selection_start"])}
    caret = KeyedCaret(field)
    if selection := unix_lines(caret.selection):
        field.move("selection_start")
        if selection.startswith(LINE_BREAK):
            caret = KeyedCaret(field)  # It may be on an empty line now.
    if source in ("line", "paragraph"):
        boundary = LINE_BREAK if source == "line" else _BLANK_LINE
        before = yield from caret.up_to(boundary, forward=False)
        rest = yield from caret.up_to(boundary, forward=True)
        if not (before.rpartition(LINE_BREAK)[2] + rest.partition(LINE_BREAK)[0]).strip():
            before = rest = ""  # The caret is on a blank line, of which each side has shown only half.
    else:
        before = caret.peek(["extend_file_start"], forward=False)
        rest = caret.peek(["extend_file_end"], forward=True)
    yield from _repeat(field, "extend_right", field.caret_steps(selection))
    if caret.has_missed_a_copy and before + rest:  # Only an empty field has nothing to copy on some side.
        raise Refusal("The program was too slow to copy its text. Say it again.")
    if source not in ("line", "paragraph") and not rest.startswith(selection):
        raise Refusal("The text of this field cannot be read by keys. Select what you mean, and say 'that'.")
    if source != "document":
        return {"text": before + rest, "caret": len(before), "texts": [selection]}
    place = {"start": len(before), "end": len(before) + len(selection)}
    return {"document": {"field": "", "snapshot": "", "text": before + rest, **place}}


def select_back(field: FieldKeys, text: str, skip: int = 0, selects: bool = True) -> Steps[dict[str, str]]:
    """Selects `text`, which the caret is in or beside once it has gone `skip` steps left, or else right.

    If it is not there, the caret is put back. Unless it `selects`, this only makes sure that it is there.
    """
    _require_document(field)
    caret = KeyedCaret(field)
    if caret.selection:
        if same_text(caret.selection, text):
            return {}
        if skip or not selects or caret.selection not in text:
            raise Refusal("Something else is selected now.")
        field.move("selection_start")
    yield from caret.walk(-skip)
    rest = "" if field.kind == "emacs" else (yield from _rest_of(caret, unix_lines(text), may_go_on=not skip))
    if rest is None:
        yield from caret.walk(skip)
        yield from _repeat(field, "extend_right", field.caret_steps(caret.selection))
        raise Refusal(_CHANGED)
    if not (text and selects):
        return {}
    yield from caret.walk(field.caret_steps(rest))
    try:
        yield from extend_back(field, field.caret_steps(text))
        selection = _copy_selection(field)
    except UserActed as acted:
        return {"unconfirmed": str(acted)}  # Their key may have replaced what we had selected.
    if same_text(selection, text):
        return {}
    if selection:
        field.move("selection_end")
    # Talon cannot see the user's keys, but the text was there a moment ago.
    if field.kind != "emacs" and (yield from _rest_of(caret, unix_lines(text), may_go_on=False)) is None:
        return {"unconfirmed": _CHANGED}
    yield from caret.walk(skip - field.caret_steps(rest))
    raise Refusal(_CHANGED)


def _rest_of(caret: KeyedCaret, text: str, may_go_on: bool) -> Steps[str | None]:
    """The part of `text` that is after the caret. None if the text is not there."""
    before = (yield from caret.reach(False, lambda found: len(found) >= len(text))) if text else ""
    if before.endswith(text):
        return ""
    if not may_go_on:
        return None
    after = yield from caret.reach(True, lambda found: len(found) >= len(text))
    start = (before + after).find(text, max(len(before) - len(text), 0), len(before) + len(text))
    return text[len(before) - start :] if start >= 0 else None


def extend_back(field: FieldKeys, steps: int, may_copy: bool = True) -> Steps[None]:
    """From a bare caret."""
    covered, lines = 0, 1
    while may_copy and steps - covered > _FEW_STEPS and field.kind != "emacs":
        yield from _repeat(field, "extend_up", lines)
        gained = field.caret_steps(_copy_selection(field)) - covered
        covered += gained
        if gained <= 0:
            break
        lines = max(1, min(4 * lines, lines * (steps - covered) // (2 * gained)))
    if abs(steps - covered) > _MOST_STEPS:
        if covered:
            field.move("selection_end")
        raise Refusal("The text is too long to select by keys.")
    yield from _repeat(field, "extend_left" if steps > covered else "extend_right", abs(steps - covered))


def _repeat(field: FieldKeys, move: Move, times: int) -> Steps[None]:
    for done in range(0, times, _KEYS_AT_A_TIME):
        if done:
            yield Pause(0)
        field.move(*[move] * min(_KEYS_AT_A_TIME, times - done))


def _copy_selection(field: FieldKeys) -> str:
    """VS Code and its kind copy the whole line when nothing is selected.

    Moving the selection's end by one tells the two apart: only a bare caret then selects one character.
    """
    text = field.copy()
    if not _looks_like_one_line(field, text) or (field.kind == "ordinary" and field.is_highlighted(text)):
        return text
    probes: list[tuple[Move, Move]] = [("extend_left", "extend_right"), ("extend_right", "extend_left")]
    for there, back in probes:
        if (moved := field.copy([there], [back])) != text:
            return "" if field.caret_steps(moved) == 1 else text
        field.move(there)  # At the document's edge only the way back has had an effect.
    return "" if field.kind == "workbench" and text.endswith("\n") else text


def _looks_like_one_line(field: FieldKeys, text: str) -> bool:
    # CodeMirror leaves the line's end off. A selection of two letters could not be told from a bare caret.
    line = r"[^\r\n]+\r?\n|[^\r\n]{3,}" if field.kind in _MAY_BE_CODE else r"[^\r\n]+\r?\n"
    return field.kind not in ("terminal", "emacs") and bool(re.fullmatch(line, text))


def _runs_leftwards(text: str) -> bool:
    """The arrow keys go backwards in such text."""
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


def _require_document(field: FieldKeys) -> None:
    if field.kind == "terminal":
        raise Refusal("Text cannot be selected by keys in a terminal. Select it yourself, and say 'this'.")
