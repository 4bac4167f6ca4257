"""Our words in Talon: the declarations of grammar.json, free words after `model`, and the user's own."""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from talon import Module, registry, speech_system

from .basics import MISSING, Message

GRAMMAR = json.loads(Path(__file__).with_name("grammar.json").read_bytes())

mod = Module()
# The rules without a `$`, after which the phrase may go on with anybody's commands. A list is one word there.
_CHAINABLE = [
    re.compile(re.sub(r"\{.*?\}", r"\\w+", rule) + "(?= )")
    for path in Path(__file__).parent.glob("*.talon")
    for rule in re.findall(r"^\{user\.model\} ([^<$:]+):", path.read_text("utf-8"), re.MULTILINE)
]
# The engine may keep its log and history in the same folder.
_WORD_FILES = ("config.toml", ".yaml", ".talon-list")


def declare_capture(name: str, rule: str) -> None:
    parts = dict.fromkeys(re.findall(r"[{<]user\.(\w+)", rule))

    def capture(m: Any) -> dict[str, Any]:
        """Each list or capture that was spoken, with its values in order"""
        return {part: list(values) for part in parts if (values := getattr(m, f"{part}_list", None))}

    capture.__name__ = capture.__qualname__ = name
    mod.capture(rule=rule)(capture)


for _name, _description in GRAMMAR["lists"].items():
    mod.list(_name, desc=_description)
for _name, _description in GRAMMAR["tags"].items():
    mod.tag(_name, desc=_description)
for _name, _rule in GRAMMAR["captures"].items():
    declare_capture(_name, _rule)


def split_chain(words: str) -> tuple[str, str]:
    """Talon prefers one long command to a chain, so "take response copy that" comes as free words."""
    for rule in _CHAINABLE:
        if (first := rule.match(words.lower())) and _is_phrase(rest := words[first.end() + 1 :].lower()):
            return first[0], rest
    return words, ""


def entries_in(words: str, model: str) -> dict[str, dict[str, str]]:
    """The engine does not read the lists that the user keeps in Talon's folder."""
    found, padded = {}, f" {words.lower()} "
    for name in GRAMMAR["lists"]:
        with suppress(*MISSING, IndexError):
            entries = registry.lists[f"user.{name}"][-1].items()
            found[name] = {
                spoken: value
                for spoken, value in entries
                if f" {spoken.lower()} " in padded or (name, value) == ("model", model)
            }
    return found


def is_number(words: str) -> bool:
    return bool(words) and set(words.split()) <= entries_in(words, "").get("modelNumeral", {}).keys()


def _is_phrase(words: str) -> bool:
    try:
        speech_system._sim(words)
    except (RuntimeError, *MISSING):
        return False
    return True


class OwnWordLists:
    """The user's own, kept live in Talon's lists."""

    def __init__(self, context: Any, on_change: Callable[[], None]) -> None:
        self.version: object = None
        self._context = context
        self._on_change = on_change
        self._lists: dict[str, dict[str, str]] = {}
        self._folder = ""

    def update(self, effect: Message) -> None:
        lists = {f"user.{name.removeprefix('user.')}": words for name, words in effect["lists"].items()}
        if self._lists.keys() - lists.keys():
            # An empty list would still hide the shipped one.
            self._context.lists, self._lists = {}, {}
        for name, words in lists.items():
            if words != self._lists.get(name):
                self._context.lists[name] = words
        self._lists, self.version = lists, effect["version"]
        if not self._folder:
            self._folder = os.path.normpath(effect["folder"])
            # Without a watch, new words still arrive with the next command.
            with suppress(*MISSING, ImportError, OSError):
                from talon import fs

                os.makedirs(self._folder, mode=0o700, exist_ok=True)
                fs.watch(self._folder, self._file_changed)

    def _file_changed(self, path: str, flags: Any) -> None:
        if str(path).endswith(_WORD_FILES):
            self._on_change()
