"""The conversation that `model and …` continues."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from talon_model.pipeline.chat import Message, estimate_tokens


@dataclass(frozen=True)
class Turn:
    user: str
    assistant: str = ""  # empty for a text that was only passed to the thread

    @property
    def messages(self) -> tuple[Message, Message]:
        # Some chat templates refuse two user messages in a row.
        return Message("user", self.user), Message("assistant", self.assistant or "Noted.")


def messages_of(turns: Sequence[Turn]) -> tuple[Message, ...]:
    return tuple(message for turn in turns for message in turn.messages)


@dataclass(frozen=True)
class Thread:
    turns: tuple[Turn, ...] = ()
    summary: str = ""  # of the turns before these
    clarify_model: str | None = None
    kept: bool = False  # the user started or fed it, so it outlives a command that stands alone
    aside: Turn | None = None  # the last command that stood alone

    def plus(self, turn: Turn) -> "Thread":
        return replace(self, turns=(*self.turns, turn), aside=None)

    def taken_up(self) -> "Thread":
        """What `model and …` continues: a command that stood alone began a conversation of its own."""
        if self.aside is None:
            return self
        if self.kept:
            return self.plus(self.aside)
        return Thread((self.aside,), clarify_model=self.clarify_model)

    def overflow(self, tokens: int) -> tuple[Turn, ...]:
        """The oldest turns, without which the rest fit in so many tokens."""
        for index in range(len(self.turns), 0, -1):
            turn = self.turns[index - 1]
            tokens -= estimate_tokens(turn.user) + estimate_tokens(turn.assistant)
            if tokens < 0:
                return self.turns[:index]
        return ()

    def folded(self, read: "Thread", count: int, summary: str) -> "Thread":
        """A summary of `read` replaces its oldest turns, unless another command has got there first."""
        if self.summary != read.summary or self.turns[:count] != read.turns[:count]:
            return self
        return replace(self, summary=summary, turns=self.turns[count:])

    def transcript(self) -> str:
        parts = [f"Earlier: {self.summary}"] if self.summary else []
        for turn in self.turns:
            parts += [f"You: {turn.user}", *([f"Model: {turn.assistant}"] if turn.assistant else [])]
        return "\n\n".join(parts)
