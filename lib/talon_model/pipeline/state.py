"""What one command leaves for the next."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from talon_model.pipeline.thread import Thread, Turn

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
