"""What the engine can have a host do. docs/hosts.md describes each."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, ClassVar, Literal, dataclass_transform

from talon_model.base.errors import HostError
from talon_model.pipeline.changes.change import Change


class Unanswered(HostError):
    """The host has gone or is silent, so it may or may not have done what it was asked."""


@dataclass_transform()
class Effect:
    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str) -> None:
        cls.kind = kind
        dataclass(cls)

    def as_message(self) -> dict[str, Any]:
        return {"effect": self.kind, **vars(self)}

    @property
    def seconds(self) -> float:
        """How long an editor's host may take over it. Each step of the caret is a key."""
        return float(10 + 0.02 * (getattr(self, "steps", 0) + abs(getattr(self, "skip", 0))))


class Read(Effect, kind="read"):
    source: str
    name: str = ""
    patient: bool = True


class ReadDocument(Effect, kind="document"):
    reach: Literal["near", "all"]


class Apply(Effect, kind="apply"):
    snapshot: str
    changes: tuple[Change, ...]
    select: tuple[int, int] | None = None
    html: tuple[str, ...] = ()  # the rich form of each change, or ""
    undoes: bool = False
    command: str = ""

    def as_message(self) -> dict[str, Any]:
        changes = [
            {"start": each.start, "old": each.old, "new": each.new} | ({"html": html} if html else {})
            for each, html in zip_longest(self.changes, self.html)
        ]
        fields = {name: getattr(self, name) for name in ("snapshot", "select", "undoes", "command")}
        return {"effect": self.kind, "changes": changes, **fields}

    @property
    def seconds(self) -> float:
        return 60 + 2 * len(self.changes)  # a host gives up on a program that makes no progress


class Paste(Effect, kind="paste"):
    text: str
    how: str
    expect: str | None = None
    steps: int = 0
    html: str | None = None
    revises: bool = False
    target: str | None = None
    destination: str | None = None


class SelectBack(Effect, kind="select_back"):
    text: str
    steps: int
    skip: int = 0
    selects: bool = True


class Press(Effect, kind="press"):
    key: str  # as Talon names it, such as "ctrl-s"


class Deselect(Effect, kind="deselect"):
    pass


class Copy(Effect, kind="copy"):
    text: str


class Browse(Effect, kind="browser"):
    url: str


class Speak(Effect, kind="speak"):
    text: str


class Control(Effect, kind="control"):
    name: str


class Notify(Effect, kind="notify"):
    text: str


class ShowProgress(Effect, kind="progress"):
    label: str
    done: int
    total: int
    unit: str


class ShowPanel(Effect, kind="panel"):
    serial: int
    panel: dict[str, Any] | None


class Words(Effect, kind="words"):
    version: str
    lists: dict[str, dict[str, str]]
    folder: str


class Conclude(Effect, kind="result"):
    result: dict[str, Any]
    quiet: bool
    informs: bool
    moved: bool
    notices: list[str]
