"""What one command leaves for the next: the conversation that `model and …` continues, and more."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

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


Marks = tuple[tuple[str, int], ...]  # passages of notes, each by its path and its fingerprint


@dataclass(frozen=True)
class Memory:
    """What the user has put by for later requests."""

    thread: Thread = field(default_factory=Thread)
    thread_on: bool = False
    context: tuple[str, ...] = ()
    query: tuple[str, ...] = ()
    stacks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    standing: dict[str, str] = field(default_factory=dict)  # axis to word
    persona: dict[str, str] = field(default_factory=dict)  # voice, audience, purpose or tone to word
    drawn: dict[str, Marks] = field(default_factory=dict)  # recent answers, with the notes behind each

    def thread_for(self, in_thread: bool) -> Thread | None:
        """The conversation that a request continues, if any."""
        if self.thread_on:
            return self.thread
        return self.thread.taken_up() if in_thread else None

    def taking_up(self, in_thread: bool) -> "Memory":
        """With the conversation that a request continues as the current one."""
        return replace(self, thread=self.thread_for(in_thread) or self.thread)

    def plus(self, turn: Turn, in_thread: bool) -> "Memory":
        thread = self.thread_for(in_thread)
        return replace(self, thread=thread.plus(turn) if thread else replace(self.thread, aside=turn))

    def without_texts(self) -> "Memory":
        return Memory(thread_on=self.thread_on, standing=self.standing, persona=self.persona)


@dataclass(eq=False)
class GPTState:
    """All that a stored source reads. The engine keeps one, and a program may keep its own."""

    last_meta: str = ""
    last_recipe: str = ""
    last_response: str = ""
    last_request: str = ""
    last_exchange: str = ""
    memory: Memory = field(default_factory=Memory)  # frozen, so a reader needs no lock
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False, repr=False)

    def update(self, change: Callable[[Memory], Memory]) -> Memory:
        with self._lock:
            self.memory = change(self.memory)
            return self.memory

    def update_thread(self, change: Callable[[Thread], Thread]) -> None:
        self.update(lambda memory: replace(memory, thread=change(memory.thread)))

    def clear_meta(self) -> None:
        self.last_meta = ""

    def clear_last_run(self) -> None:
        self.clear_meta()
        self.last_recipe = self.last_response = self.last_request = self.last_exchange = ""

    def clear_all(self) -> None:
        """Forgets every stored text, and keeps the standing defaults."""
        self.clear_last_run()
        self.update(Memory.without_texts)

    def reset_all(self) -> None:
        self.clear_all()
        self.update(lambda _: Memory())
