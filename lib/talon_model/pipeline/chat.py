"""All that the pipeline knows of a model."""

import re
from collections.abc import Generator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, Protocol, runtime_checkable

from talon_model.base.job import Job
from talon_model.pipeline.changes.change import Change

SMALLEST_WINDOW = 2048  # tokens; a server may cut a longer request without a word


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str
    images: tuple[str, ...] = ()  # data: URLs


@dataclass(frozen=True)
class ChatRequest:
    messages: tuple[Message, ...]
    # A JSON schema for the reply. A server that takes none is asked without it, so check the reply.
    schema: dict[str, Any] | None = None
    max_tokens: int | None = None
    # Background work gives way to a user's command on a model that serves one request at a time.
    background: bool = False
    # How many of the first messages never change and hold nothing of the user's, so may be cached on disk.
    fixed: int = 0
    # The line between answer and meta. The embedded model is led past it, since it would stop short.
    meta_line: str = ""
    meta_opening: str = ""  # words that it must begin its meta with, and go on from
    reasoning: bool = True  # False where a model's reasoning would only add to the wait, as for an edit
    by_sentence: bool = False  # only for a preview: the messages are what a chat that `Proofreads` will read

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.messages)


class Skill(StrEnum):
    REPLYING = "writing replies"
    TRANSLATING = "translating out of English"


@dataclass(frozen=True)
class ModelTraits:
    name: str
    window: int | None = None  # tokens of request and reply together; None when unknown
    small: bool = False  # needs short prompts and examples
    poor_at: tuple[Skill, ...] = ()  # such an answer is held for the user to check
    thinks_inline: bool = False  # is set, or has been seen, to write its reasoning into the reply
    untried: bool = False  # no reply has shown yet whether it does
    remote: bool = False  # what it is sent leaves this machine
    system_prompt: str | None = None  # the user's own, in place of ours


class Chat(Protocol):
    @property
    def traits(self) -> ModelTraits: ...

    def stream(self, request: ChatRequest, job: Job) -> Generator[str, None, None]:
        """Yields the reply's text, and ends normally only if the reply is whole.

        Raises `ModelError` after the last piece of one that was cut off, filtered, refused or dropped,
        and `Cancelled` as soon as the job is cancelled.
        """
        ...


@runtime_checkable
class Proofreads(Protocol):
    """A chat that can also find a text's mistakes without writing the text out."""

    @property
    def has_proofreader(self) -> bool: ...

    def proofread(self, text: str, dialect: str, job: Job) -> tuple[Change, ...] | None:
        """The changes in order, or None if it cannot just now. `dialect` is british, american or empty."""
        ...


def complete(chat: Chat, request: ChatRequest, job: Job) -> str:
    return well_formed("".join(chat.stream(request, job)))


def well_formed(text: str) -> str:
    """Joins the halves of an emoji that came in two chunks, and marks a half that has no other."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def may_exceed(request: ChatRequest, tokens: int) -> bool:
    """Words cost up to a token for three letters. Digits, punctuation and other scripts cost one a byte."""
    text = request.text
    if len(text) > 3 * tokens:
        return True
    words, dense = re.subn(rb"[^A-Za-z ]", b" ", text.encode("utf-8", "replace"))
    return dense + max(len(words.split()), (len(words) - dense) // 3) > tokens


def estimate_tokens(text: str) -> int:
    """Errs on the high side for prose. Other scripts cost a small vocabulary up to a token a byte."""
    if text.isascii():
        return len(text) // 3 + 1
    ascii_length = len(text.encode("ascii", "ignore"))
    other_bytes = len(text.encode("utf-8", "replace")) - ascii_length
    return ascii_length // 3 + other_bytes * 3 // 4 + 1
