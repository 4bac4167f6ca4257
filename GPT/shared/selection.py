"""Reading and making a selection by keys and the clipboard, in a field that offers nothing better."""

import re
import unicodedata
from typing import Any, Literal, Protocol

from .applications import Kind
from .steps import Pause, Refusal, Steps, UserActed
from .text import same_text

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

LINE_BREAK = r"\r?\n"
BLANK_LINE = r"\r?\n[ \t]*\r?\n"

# Past any indentation, at which a clever Home key would stop for ever.
_BACKWARD_STRIDE = 48
_MOST_STRIDES = 200
# An editor takes milliseconds over each key, so a longer way is covered by lines.
_FEW_STEPS, _MOST_STEPS = 250, 10_000
_KEYS_AT_A_TIME = 100
_OVERTYPED = "You typed while text was selected to be read. If that replaced it, use the program's own undo."


class Keyboard(Protocol):
    """A host's way to work the focused field."""

    @property
    def kind(self) -> Kind: ...

    def move(self, *moves: Move) -> None: ...

    def copy(self) -> str:
        """What the program copies, which is empty when it copies nothing."""

    def is_highlighted(self, text: str) -> bool:
        """Whether the system itself says that `text` is selected."""

    def caret_steps(self, text: str) -> int: ...


def selected(field: Keyboard) -> str:
    text = _selected(field)
    # What a code editor copies for a bare caret on an empty line.
    return "" if field.kind == "workbench" and text in ("\n", "\r\n") else text


def read(field: Keyboard, source: str) -> Steps[dict[str, Any]]:
    """The reply to a `read` of the `selection`, `all`, the `document`, or a `line` or `paragraph`."""
    if source == "selection":
        return {"text": selected(field)}
    try:
        if source == "document":
            return {"document": (yield from _document(field))}
        before = yield from select(field, source)
        return {"text": _selected(field)} | ({} if source == "all" else {"caret": len(before)})
    except UserActed as acted:
        raise Refusal(_OVERTYPED) from acted


def _document(field: Keyboard) -> Steps[dict[str, Any]]:
    """All the text, with the selection in it, which is left as it was."""
    _require_document(field)
    if selection := selected(field):
        field.move("selection_start")
    field.move("extend_file_start")
    if before := _selected(field):
        field.move("selection_end")
    field.move("extend_file_end")
    if rest := _selected(field):
        field.move("selection_start")
    yield from _repeat(field, "extend_right", field.caret_steps(selection))
    before, selection, rest = (each.replace("\r\n", "\n") for each in (before, selection, rest))
    if not rest.startswith(selection):
        raise Refusal("The text of this field cannot be read by keys. Select what you mean, and say 'that'.")
    start, end = len(before), len(before) + len(selection)
    return {"field": "", "snapshot": "", "text": before + rest, "start": start, "end": end}


def select(field: Keyboard, what: str) -> Steps[str]:
    """Returns the part of the line or paragraph that was before the caret."""
    _require_document(field)
    if what == "all":
        field.move("select_all")
        return ""
    boundary = LINE_BREAK if what == "line" else BLANK_LINE
    if _selected(field):
        field.move("selection_start")
    before = yield from move_to(field, boundary, forward=False)
    yield from _select_to(field, boundary, forward=True)
    return before


def select_back(field: Keyboard, text: str, steps: int, skip: int = 0) -> Steps[dict[str, str]]:
    """Selects `text`, or puts the caret back and raises. It ends `skip` steps before the caret, or after."""
    _require_document(field)
    if selection := selected(field):
        if same_text(selection, text):
            return {}
        raise Refusal("Something else is selected now.")
    yield from _repeat(field, "left" if skip > 0 else "right", abs(skip))
    try:
        yield from extend_back(field, steps)
        selection = _selected(field)
    except UserActed as acted:
        return {"unconfirmed": str(acted)}  # Their key may have replaced what we had selected.
    if same_text(selection, text):
        return {}
    if selection:
        field.move("selection_end")
    yield from _repeat(field, "right" if skip > 0 else "left", abs(skip))
    raise Refusal("The text before the caret has changed.")


def extend_back(field: Keyboard, steps: int, may_copy: bool = True) -> Steps[None]:
    """From a bare caret."""
    covered, lines = 0, 1
    while may_copy and steps - covered > _FEW_STEPS and field.kind != "emacs":
        yield from _repeat(field, "extend_up", lines)
        gained = field.caret_steps(_selected(field)) - covered
        covered += gained
        if gained <= 0:
            break
        lines = max(1, min(4 * lines, lines * (steps - covered) // (2 * gained)))
    if abs(steps - covered) > _MOST_STEPS:
        if covered:
            field.move("selection_end")
        raise Refusal("The text is too long to select by keys.")
    yield from _repeat(field, "extend_left" if steps > covered else "extend_right", abs(steps - covered))


def move_to(field: Keyboard, boundary: str, forward: bool) -> Steps[str]:
    """Returns what it passed. Home and End alone would stop where a long line wraps."""
    if passed := (yield from _select_to(field, boundary, forward)):
        field.move("selection_end" if forward else "selection_start")
    return passed


def _select_to(field: Keyboard, boundary: str, forward: bool) -> Steps[str]:
    """Selects from a bare caret up to the nearest `boundary` or the document's edge, and returns that."""
    ahead: Move = "extend_right" if forward else "extend_left"
    back: Move = "extend_left" if forward else "extend_right"
    edge: Move = "extend_line_end" if forward else "extend_line_start"
    text = ""
    for _ in range(_MOST_STRIDES):
        yield Pause(0)
        field.move(edge, *[ahead] * (2 if forward else _BACKWARD_STRIDE))
        before, text = text, _selected(field)
        if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
            break  # The arrow keys run backwards in right-to-left text.
        if found := re.search(boundary if forward else f"(?s)^.*{boundary}", text):
            kept = text[: found.start()] if forward else text[found.end() :]
        elif text == before:
            kept = text.rstrip("\r\n") if forward else text
        else:
            continue
        yield from _repeat(field, back, field.caret_steps(text) - field.caret_steps(kept))
        if not kept or _selected(field) == kept:
            return kept
        break
    # What we selected must not be left for the next paste to replace.
    field.move("selection_start" if forward else "selection_end")
    raise Refusal("The edge of the line cannot be found in this window. Select the text, and say it again.")


def _repeat(field: Keyboard, move: Move, times: int) -> Steps[None]:
    for done in range(0, times, _KEYS_AT_A_TIME):
        if done:
            yield Pause(0)
        field.move(*[move] * min(_KEYS_AT_A_TIME, times - done))


def _selected(field: Keyboard) -> str:
    text = field.copy()
    return "" if _is_only_the_carets_line(field, text) else text


def _is_only_the_carets_line(field: Keyboard, text: str) -> bool:
    """VS Code and its kind copy the whole line when nothing is selected.

    Moving the selection's end by one tells the two apart: only a bare caret then selects one character.
    """
    may_be_code = field.kind in ("workbench", "browser")
    # CodeMirror leaves the line's end off. A selection of two letters would pass the test below.
    line = r"[^\r\n]+\r?\n|[^\r\n]{3,}" if may_be_code else r"[^\r\n]+\r?\n"
    if field.kind in ("terminal", "emacs") or not re.fullmatch(line, text):
        return False
    if not may_be_code and field.is_highlighted(text):
        return False
    probes: list[tuple[Move, Move]] = [("extend_left", "extend_right"), ("extend_right", "extend_left")]
    for there, back in probes:
        field.move(there)
        # No change means that the caret is at an edge of the document, and has not moved.
        if (moved := field.copy()) != text:
            field.move(back)
            return field.caret_steps(moved) == 1
    return field.kind == "workbench" and text.endswith("\n")


def _require_document(field: Keyboard) -> None:
    if field.kind == "terminal":
        raise Refusal("Text cannot be selected by keys in a terminal. Select it yourself, and say 'this'.")
