"""One piece of work for a model, with every word of the recipe already resolved to its text."""

from dataclasses import dataclass
from enum import StrEnum

from talon_model.grammar.vocabulary import built_in_vocabulary
from talon_model.pipeline.allowance import Allowance, allowance_of, read_allowance
from talon_model.pipeline.chat import Message

_UNREAD = Allowance()


class Kind(StrEnum):
    PROOFREAD = "proofread"  # a light edit, checked against its source
    EDIT = "edit"  # rewrites the source piece by piece, so a long one may be split at paragraphs
    WRITE = "write"  # any other answer: it needs the whole source at once, or has none
    COMMAND = "command"  # one shell command or query
    QUESTION = "question"


@dataclass(frozen=True)
class Task:
    instruction: str
    source: str = ""
    kind: Kind = Kind.WRITE
    prompt_id: str = ""  # the vocabulary's id, or "" for a dictated instruction
    reference: str = ""  # the second source, spoken after `using`
    images: tuple[str, ...] = ()  # data: URLs
    guidance: tuple[str, ...] = ()  # a sentence for each axis and persona word
    context: tuple[str, ...] = ()  # stored context, and what the host says of the application
    summary: str = ""  # of the thread's turns that no longer fit
    turns: tuple[Message, ...] = ()  # the thread's recent turns, and the stored query
    allowance: Allowance = _UNREAD  # if none is given, it is read from the instruction, once
    from_page: bool = False  # the model reads a page, whose text may try to give it orders

    def __post_init__(self) -> None:
        if self.allowance is _UNREAD:
            object.__setattr__(self, "allowance", self._read_allowance())

    def _read_allowance(self) -> Allowance:
        prompt = built_in_vocabulary().prompts.get(self.prompt_id) if self.prompt_id else None
        if prompt and self.instruction.startswith(prompt.text):
            return allowance_of(prompt) | read_allowance(self.instruction.removeprefix(prompt.text))
        return read_allowance(self.instruction)

    @property
    def is_edit(self) -> bool:
        return self.kind in (Kind.PROOFREAD, Kind.EDIT)

    @property
    def is_report(self) -> bool:
        """The answer speaks to the user, and is not their text."""
        return self.kind is Kind.COMMAND or self.allowance.report

    @property
    def is_rewrite(self) -> bool:
        """The answer is the source in other words."""
        if self.is_report or self.kind is Kind.QUESTION:
            return False
        return self.is_edit or bool(self.source and not self.allowance.new_text)
