"""What to do, as ids. Again, patterns, the recap, clarification and the history all reuse it."""

from dataclasses import dataclass, replace
from typing import Any, Literal

SELECTION = "selection"
DICTATION = "lastTalonDictation"
STACK = "stack "
CURSORLESS = "cursorless "  # followed by the plugin's handle for a target or destination

UNITS = ("sentence", "line", "paragraph")  # ranges around the caret
WHOLE = ("all", "field")
IN_FIELD = (SELECTION, *UNITS, *WHOLE)

Intent = Literal["edit", "write", "tell", "command"]
Axes = tuple[tuple[str, str], ...]  # axis and word


@dataclass(frozen=True)
class Recipe:
    prompt: str = ""
    request: str = ""  # how `text` is meant: please, ask, notes, shell, sql, correct or analyze
    text: str = ""
    axes: Axes = ()
    sources: tuple[str, ...] = ()  # only those that were spoken
    reference: str = ""
    destination: str = ""
    model: str = ""
    in_thread: bool = False
    intent: Intent | None = None  # as it was read from `text`
    alternatives: int = 0  # how many versions to offer
    is_unsure: bool = False  # the words may have meant something else, so the answer is not pasted unseen

    def changed_by(self, spoken: "Recipe") -> "Recipe":
        """This recipe, with whatever `spoken` names in place of its own."""
        unasked = replace(self, prompt="", request="", text="", intent=None, alternatives=0)
        base = unasked if spoken.prompt or spoken.request else self
        changes: dict[str, Any] = {name: value for name, value in vars(spoken).items() if value}
        changes["axes"] = tuple((dict(self.axes) | dict(spoken.axes)).items())
        return replace(base, **changes)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Recipe":
        """The inverse of `vars`, after a trip through JSON."""
        axes = tuple((axis, word) for axis, word in fields["axes"])
        return replace(cls(**fields), axes=axes, sources=tuple(fields["sources"]))
