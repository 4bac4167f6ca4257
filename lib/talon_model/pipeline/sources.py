"""Where text comes from."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from talon_model.base.errors import UserError
from talon_model.base.messages import did_you_mean
from talon_model.grammar.vocabulary import built_in_vocabulary
from talon_model.pipeline.recipe import CURSORLESS, STACK
from talon_model.pipeline.run import Material
from talon_model.pipeline.state import GPTState

Reader = Callable[[str], Material]  # reads, by its id, a source that is not in the state

META = ("meta", "interpretation")
LONGEST_SOURCE = 2_000_000
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class EmptySource(UserError):
    pass


@dataclass(frozen=True)
class ModelSource:
    modelSimpleSource: str
    state: GPTState
    reader: Reader | None = None

    def get_material(self) -> Material:
        vocabulary = built_in_vocabulary()
        name = vocabulary.lists["modelSource"].get(self.modelSimpleSource, self.modelSimpleSource)
        stored = _stored(self.state, name)
        material = self.reader(name) if stored is None and self.reader else Material(stored or "")
        require_text(material.text)
        if not material:
            raise EmptySource(vocabulary.places["empty"][name.split()[0]])
        return material

    def get_text(self) -> str:
        return self.get_material().text


class Meta(ModelSource):
    """The only way for the meta to reach a document."""

    def __init__(self, state: GPTState | None = None) -> None:
        super().__init__("meta", state or GPTState())


def create_model_source(
    name: str, state: GPTState | None = None, reader: Reader | None = None
) -> ModelSource:
    """`name` is a value or a spoken form of the modelSource list, or `stack` and a letter."""
    known = built_in_vocabulary().lists["modelSource"]
    if known.get(name, name) in META:
        return Meta(state)
    if not (name in known or name in known.values() or name.startswith((STACK, CURSORLESS))):
        raise UserError(f"There is no source '{name}'. {did_you_mean(name, known)}")
    return ModelSource(name, state or GPTState(), reader)


def _stored(state: GPTState, name: str) -> str | None:
    memory = state.memory
    if name == "thread":
        return memory.thread.transcript()
    if name.startswith(STACK):
        return "\n\n".join(memory.stacks.get(name.removeprefix(STACK), ()))
    return {
        "context": "\n\n".join(memory.context),
        "query": "\n\n".join(memory.query),
        "meta": state.last_meta,
        "gptRequest": state.last_request,
        "gptResponse": state.last_response,
        "gptExchange": state.last_exchange,
    }.get(name)


def require_text(text: str) -> None:
    if len(text) > LONGEST_SOURCE:
        raise UserError(f"The text is too long: the limit is {LONGEST_SOURCE:,} characters. Select less.")
    if _NOT_TEXT.search(text):
        raise UserError("The input is not text: it is binary, or not UTF-8. Convert it to UTF-8 text first.")
