"""What a phrase means: plain data, made without side effects."""

from dataclasses import dataclass, replace
from functools import cached_property

from talon_model.grammar.rules import DICTATION, PREFIX, RuleStep


@dataclass(frozen=True)
class Part:
    step: RuleStep
    value: str  # a list entry's value, the dictated text, or Talon's handle for a foreign capture
    words: str  # as the grammar spells them


@dataclass(frozen=True)
class Command:
    name: str
    parts: tuple[Part, ...]

    def value(self, name: str) -> str:
        """What was said for a list or foreign capture, or ""."""
        return next((part.value for part in self.slots if part.step.name == name), "")

    def within(self, capture: str) -> list[Part]:
        return [part for part in self.slots if capture in part.step.captures]

    @cached_property
    def slots(self) -> list[Part]:
        return [part for part in self.parts if part.step.kind != "word"]

    @property
    def text(self) -> str:
        return self.value(DICTATION)

    def with_text(self, text: str) -> "Command":
        parts = (
            Part(part.step, text, text) if part.step.kind == "dictation" else part for part in self.parts
        )
        return replace(self, parts=tuple(parts))

    @property
    def model(self) -> str | None:
        """The model that the first word picks, if it picks one."""
        value = self.value(PREFIX)
        return None if value in ("", PREFIX) else value

    @property
    def opening(self) -> list[str]:
        """The word that picks the model, and any `and`."""
        return [part.words for part in self.parts if part.step.name in (PREFIX, "modelThread")]

    @property
    def said(self) -> str:
        """The words after its opening, as they were given."""
        return " ".join(part.words for part in self.parts[len(self.opening) :])

    @property
    def heard(self) -> str:
        return " ".join(part.words for part in self.parts if part.words).lower()
