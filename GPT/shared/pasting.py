"""The `paste` effect of docs/hosts.md: each way of putting text into a field by keys and the clipboard."""

import re
import unicodedata
from contextlib import suppress
from typing import Any, Protocol

from .selection import FieldKeys, KeyedCaret, extend_back
from .steps import Pause, Refusal, Steps, UserActed
from .text import same_text

_BESIDE = ("above", "below")
WAYS = (*_BESIDE, "replace", "chain", "chunked", "typed")

_UNCONFIRMED = "The paste was sent, but I cannot tell that it arrived. The answer is on the clipboard."
_LINES_IN_A_CHUNK = 10
_SOME_WORDS = re.compile(r".{1,100}(?:(?<=\s)|$)|\S+")
# Well within the engine's wait for a reply, which grows with the text.
_SECONDS_FOR_CHUNKS, _SECONDS_PER_CHARACTER = 6, 0.01


class PasteTarget(FieldKeys, Protocol):
    @property
    def paste_replaces(self) -> bool:
        """False where a paste leaves the selected text beside the new."""

    @property
    def reading_seconds(self) -> float:
        """How long the clipboard must be left alone once `paste` has returned."""

    def paste(self, text: str, html: str = "", over: str = "") -> bool:
        """False if there is reason to doubt that the text has taken the place of the selection, `over`."""

    def type(self, text: str) -> bool: ...

    def open_line(self, below: bool) -> bool:
        """Goes to a new line by the editor's own command, if it has one."""

    def check_in_time(self) -> None:
        """Raises if it is too late to change anything."""


def paste(field: PasteTarget, effect: dict[str, Any]) -> Steps[dict[str, str]]:
    try:
        return (yield from _paste(field, effect))
    except UserActed as acted:
        return {"unconfirmed": str(acted)}  # Their key may have replaced what we had selected.


def _paste(field: PasteTarget, effect: dict[str, Any]) -> Steps[dict[str, str]]:
    text, how, expect = effect["text"], effect["how"], effect.get("expect")
    html = "" if how == "chunked" else effect.get("html") or ""
    if how not in WAYS:
        raise Refusal(f"Text cannot be put in by '{how}' here.")
    if field.kind == "terminal":
        text, html, selection = _for_terminal(text, how, expect), "", ""
    else:
        selection = checked_selection(field, expect, how in _BESIDE or not text or not field.paste_replaces)
    if "\r\n" in selection and "\r" not in text:
        text = text.replace("\n", "\r\n")  # Windows' older fields would run the lines together.
    if how in _BESIDE:
        text = yield from _make_room(field, text, selection, below=how == "below")
    field.check_in_time()
    has_begun = False
    try:
        if selection and how not in _BESIDE and not (text and field.paste_replaces):
            field.move("delete")
            has_begun = True
        pieces = _pieces(text, how)
        patience = (_SECONDS_FOR_CHUNKS + _SECONDS_PER_CHARACTER * len(text)) / max(len(pieces), 1)
        is_typed = how == "typed" and not _has_controls(text, allowed="")
        for number, piece in enumerate(pieces):
            if number and how == "chunked":
                yield Pause(min(field.reading_seconds, patience))
            over = "" if has_begun or how in _BESIDE else selection
            if not (field.type(piece) if is_typed else field.paste(piece, html, over)):
                return {"unconfirmed": _UNCONFIRMED}
            has_begun = True
    except Refusal as refusal:
        if not has_begun:
            raise
        return {"unconfirmed": str(refusal)}
    if how == "chain" and field.kind != "terminal":
        steps = effect.get("steps") or field.caret_steps(text)
        # The text is in, and an error would have the engine offer it a second time.
        with suppress(Refusal):
            yield from extend_back(field, steps, may_copy=not field.reading_seconds)
    return {}


def checked_selection(field: FieldKeys, expect: str | None, is_needed: bool = False) -> str:
    selection = KeyedCaret(field).selection if is_needed or expect is not None else ""
    if expect is not None and not same_text(selection, expect):
        raise Refusal("The selection has changed.")
    return selection


def _pieces(text: str, how: str) -> list[str]:
    """What goes in at a stroke. The user may come between two, so each ends where a word does."""
    if how == "typed" and not _has_controls(text, allowed=""):
        return _SOME_WORDS.findall(text)
    if how != "chunked":
        return [text] if text else []
    lines = text.splitlines(keepends=True)
    return ["".join(lines[at : at + _LINES_IN_A_CHUNK]) for at in range(0, len(lines), _LINES_IN_A_CHUNK)]


def _for_terminal(text: str, how: str, expect: str | None) -> str:
    if expect or how in _BESIDE:
        raise Refusal("Text in a terminal cannot be changed, only added at its prompt.")
    # A last line break would act as Enter.
    text = text.rstrip("\r\n")
    if _has_controls(text, allowed="" if how == "typed" else "\t\r\n"):
        raise Refusal("The answer holds control characters, which a terminal would obey.")
    if how == "chunked" and len(_pieces(text, how)) > 1:
        raise Refusal("A terminal would run each chunk as it arrived.")
    return text


def _make_room(field: PasteTarget, text: str, selection: str, below: bool) -> Steps[str]:
    """Moves to where the text goes, and adds its line break. Enter could send a chat message."""
    line_break = "\r\n" if "\r\n" in selection + text else "\n"
    text = text.removesuffix(line_break)
    if selection:
        field.move("selection_end" if below else "selection_start")
    if below and selection.endswith("\n") and field.kind != "emacs":
        return text + line_break
    if field.open_line(below):
        return text
    if field.kind == "emacs":
        raise Refusal("In Emacs, put the caret where the answer goes, and paste it there.")
    yield from KeyedCaret(field).go_to_line_edge(forward=below)
    return line_break + text if below else text + line_break


def _has_controls(text: str, allowed: str) -> bool:
    return any(unicodedata.category(each) == "Cc" and each not in allowed for each in set(text))
