"""Where text comes from."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from talon_model.base.errors import UserError
from talon_model.base.messages import did_you_mean
from talon_model.grammar.vocabulary import built_in_vocabulary
from talon_model.pipeline.recipe import CURSORLESS, DICTATION, SELECTION, STACK, UNITS, WHOLE
from talon_model.pipeline.run import Material
from talon_model.pipeline.state import GPTState

# Reads, by name, a source that is not in the state.
Reader = Callable[[str], Material]

META = ("meta", "interpretation")
LONGEST_SOURCE = 2_000_000
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class EmptySource(UserError):
    pass


@dataclass(frozen=True)
class ModelSource:
    modelSimpleSource: str
    _read: Callable[[], Material]
    _when_empty: str

    def get_material(self) -> Material:
        material = self._read()
        require_text(material.text)
        if not material:
            raise EmptySource(self._when_empty)
        return material

    def get_text(self) -> str:
        return self.get_material().text


class Meta(ModelSource):
    """The only way for the meta to reach a document."""

    def __init__(self, state: GPTState | None = None) -> None:
        super().__init__(
            "meta",
            lambda: Material(state.last_meta if state else ""),
            "There is no meta: the model gave no interpretation of the last request. Run a prompt first.",
        )


_STORED: dict[str, tuple[Callable[[GPTState], str], str]] = {
    "gptResponse": (lambda state: state.last_response, "There is no response yet. Run a prompt first."),
    "gptRequest": (lambda state: state.last_request, "There is no request yet. Run a prompt first."),
    "gptExchange": (lambda state: state.last_exchange, "There is no exchange yet. Run a prompt first."),
    "context": (
        lambda state: "\n\n".join(state.memory.context),
        "The context is empty. Pass something `to context`.",
    ),
    "query": (
        lambda state: "\n\n".join(state.memory.query),
        "The query is empty. Pass something `to query`.",
    ),
    "thread": (
        lambda state: state.memory.thread.transcript(),
        "The thread is empty. Say `model start thread`.",
    ),
}
_READ_ELSEWHERE = {
    SELECTION: "Nothing selected. Select some text, or name a source such as `clip`.",
    "clipboard": "The clipboard is empty. Copy something first.",
    **dict.fromkeys(WHOLE, "The document is empty, so there is nothing to work on."),
    **{unit: f"The caret's {unit} is empty. Move the caret, or select some text." for unit in UNITS},
    DICTATION: "There is no last dictation. Dictate something first.",
    "style": "No style is set. Say `model write …` or `model set style …` first.",
    "takeaways": "There is no answer to draw takeaways from. Run a prompt first.",
}


def create_model_source(
    name: str, state: GPTState | None = None, reader: Reader | None = None
) -> ModelSource:
    """`name` is a value or a spoken form of the modelSource list, or `stack` and a letter."""
    known = built_in_vocabulary().lists["modelSource"]
    value, stored = known.get(name, name), state or GPTState()
    if value in META:
        return Meta(stored)
    if value in _STORED:
        get, when_empty = _STORED[value]
        return ModelSource(name, lambda: Material(get(stored)), when_empty)
    if value.startswith(STACK):
        stack = stored.memory.stacks.get(value.removeprefix(STACK), ())
        return ModelSource(
            name, lambda: Material("\n\n".join(stack)), "That stack is empty. Pass text to it."
        )
    if value in _READ_ELSEWHERE or value.startswith(CURSORLESS):
        when_empty = _READ_ELSEWHERE.get(value, "That target is empty. Name another.")
        return ModelSource(name, lambda: reader(value) if reader else Material(), when_empty)
    raise UserError(f"There is no source '{name}'. {did_you_mean(name, known)}")


def require_text(text: str) -> None:
    if len(text) > LONGEST_SOURCE:
        raise UserError(f"The text is too long: the limit is {LONGEST_SOURCE:,} characters. Select less.")
    if _NOT_TEXT.search(text):
        raise UserError("The input is not text: it is binary, or not UTF-8. Convert it to UTF-8 text first.")
