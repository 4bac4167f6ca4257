"""Cursorless targets and destinations, which the engine knows only by a handle.

Cursorless looks a target up afresh each time, and keeps its hats still only while a phrase lasts. So the
place of each mark is noted during the phrase, and a mark that is later found elsewhere is refused.
"""

import os
from collections.abc import Iterator
from dataclasses import is_dataclass, replace
from typing import Any, NamedTuple

from talon import actions

from .basics import Message
from .shared.steps import Refusal
from .shared.text import same_text

_CAPTURES = ("cursorless_target", "cursorless_destination")
_MOST_KEPT = 100
_FILE = {"type": "containingScope", "scopeType": {"type": "document"}}
_FROM_FILE_START = {"type": "extendThroughStartOf", "modifiers": [_FILE]}
_TO_LINE_END = {"type": "extendThroughEndOf"}


class _Spoken(NamedTuple):
    value: Any
    surroundings: list[object]


class Targets:
    def __init__(self) -> None:
        self._by_handle: dict[str, _Spoken] = {}

    def with_handles(self, detail: Any) -> Any:
        """A capture's value as plain data."""
        if not isinstance(detail, dict):
            return detail
        return {
            name: [self._keep(value) if name in _CAPTURES else self.with_handles(value) for value in values]
            for name, values in detail.items()
        }

    def read(self, handle: str) -> str:
        return "\n".join(_texts(self._find(handle)))

    def insert(self, effect: Message) -> None:
        text, expect = effect["text"], effect.get("expect")
        target = self._find(effect["target"]) if effect.get("target") else None
        texts = [] if target is None else _texts(target)
        if expect is not None and texts and not same_text("\n".join(texts), expect):
            raise Refusal("The Cursorless target has changed.")
        if effect.get("destination"):
            actions.user.cursorless_insert(self._find(effect["destination"]), text)
            return
        destination = actions.user.cursorless_create_destination(target)
        actions.user.cursorless_insert(destination, _share_out(text, texts) if len(texts) > 1 else text)

    def _keep(self, value: Any) -> str:
        handle = os.urandom(8).hex()
        self._by_handle = dict(
            [*self._by_handle.items(), (handle, _Spoken(value, _surroundings(value)))][-_MOST_KEPT:]
        )
        return handle

    def _find(self, handle: str) -> Any:
        if handle not in self._by_handle:
            raise Refusal("That Cursorless target is no longer known. Name it again.")
        value, surroundings = self._by_handle[handle]
        if _surroundings(value) != surroundings:
            raise Refusal("The Cursorless hat has moved, or its line has changed.")
        return value


def _texts(target: Any) -> list[str]:
    return list(actions.user.cursorless_get_text_list(target))


def _surroundings(value: Any) -> list[object]:
    """Each mark's line, and how many lines above it begin alike. Other edits above it do not matter."""
    read = actions.user.cursorless_get_text_list
    found: list[object] = []
    for target in _marked_targets(value):
        for before in read(replace(target, modifiers=[_FROM_FILE_START]), True):
            *above, head = before.split("\n")
            found.append((head, sum(line.startswith(head) for line in above)))
        found += read(replace(target, modifiers=[_TO_LINE_END]), True)
    return found


def _marked_targets(value: Any) -> Iterator[Any]:
    """Ranges, lists and destinations are data classes with such targets inside."""
    if hasattr(value, "mark") and hasattr(value, "modifiers"):
        yield value
    elif isinstance(value, list) or is_dataclass(value):
        for part in value if isinstance(value, list) else vars(value).values():
            yield from _marked_targets(part)


def _share_out(answer: str, texts: list[str]) -> list[str]:
    """Given one text, Cursorless would put all of it over each target."""
    lines = answer.split("\n")
    sizes = [text.count("\n") + 1 for text in texts]
    if len(lines) != sum(sizes):
        raise Refusal("The answer does not divide among the targets.")
    remaining = iter(lines)
    return ["\n".join(next(remaining) for _ in range(size)) for size in sizes]
