"""One request to a model: what can be told while its reply arrives, and the decision that it is whole."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property

import regex

from talon_model.base.errors import Cancelled, ModelError, TooLongError
from talon_model.base.job import Job
from talon_model.pipeline.changes.change import applied, excerpt
from talon_model.pipeline.changes.check import check_proofreading
from talon_model.pipeline.changes.invariants import Judge
from talon_model.pipeline.chat import Chat, ChatRequest
from talon_model.pipeline.prompt.fitting import request_tokens
from talon_model.pipeline.prompt.sentences import proofread
from talon_model.pipeline.reply.fences import FENCE_LINE, FenceTracker
from talon_model.pipeline.reply.meta import DELIMITER_LINE, find_mentions, split_reply
from talon_model.pipeline.reply.reading import CheckedReply, read_reply, separate_thinking, well_formed
from talon_model.pipeline.reply.thinking import THINK_TAG, sounds_like_thinking
from talon_model.pipeline.reply.whitespace import trimmed, with_unix_endings
from talon_model.pipeline.task import Kind, Task

# A server may silently cut a request that is longer than this, which shows only when its reply ends.
_SMALLEST_WINDOW = 2048
_A_FEW_WORDS = 20  # characters
_RETRY = "Nothing was changed. Say `model again` to retry."

_MARKUP = r"[\s#*_=:–—-]"
_MARKER_OR_TAG = regex.compile(
    rf"{_MARKUP}*+\b(?:meta|model(?:['’]s)?[ _-]*interpretation){_MARKUP}*+\Z|(?:{THINK_TAG.pattern})\Z",
    regex.IGNORECASE,
)
_TAIL = 80
_TELLING_START = 8  # characters; fewer do not show whether a reply opens with thinking
_SMOOTH_UP_TO = 8000  # characters, which is several pages of the popup


@dataclass(frozen=True)
class RoundTrip:
    task: Task
    request: ChatRequest
    chat: Chat
    job: Job
    judge: Judge

    def events(self, previews: bool, early_answer: bool) -> Generator[str | CheckedReply, None, None]:
        """The answer so far, its reading as soon as that is certain, and last the whole reply's."""
        if (corrections := proofread(self.task, self.chat, self.job)) is not None:
            corrected = applied(self.task.source, corrections)
            changes, concern = check_proofreading(self.task.source, corrected, self.judge)
            yield CheckedReply(
                trimmed(with_unix_endings(corrected)), concern=concern, fitted=corrected, changes=changes
            )
            return
        reply = ArrivingReply()
        early: CheckedReply | None = None
        watching = early_answer and self._may_deliver_early()
        preview_at = 0
        try:
            with closing(self.chat.stream(self.request, self.job)) as pieces:
                for piece in pieces:
                    reply.add(piece)
                    if watching and reply.delimiter_end:
                        watching = False
                        if early := self._certain_answer(reply.text[: reply.delimiter_end]):
                            yield early
                    if previews and not early and reply.length >= preview_at:
                        preview_at = next_preview_at(reply.length, len(self._unix.source))
                        yield answer_so_far(reply.text, self._unix, self.chat.traits.thinks_inline)
        except (ModelError, Cancelled) as fault:
            yield self._after_fault(fault, reply.text, early)
        else:
            yield self._with_meta(early, reply.text) if early else _usable(self._read(reply.text))

    @cached_property
    def _unix(self) -> Task:
        return replace(self.task, source=with_unix_endings(self.task.source))

    def _read(self, reply: str) -> CheckedReply:
        return read_reply(reply, self.task, self._orders, self.judge)

    @cached_property
    def _orders(self) -> str:
        """What the request holds besides the user's own words, which an answer is free to use."""
        task = self.task
        orders = "\n".join(message.text for message in self.request.messages if message not in task.turns)
        for own in filter(None, (task.source, task.reference, task.instruction, task.summary, *task.context)):
            orders = orders.replace(own, "\n") if len(own) > _A_FEW_WORDS else orders
        return orders

    def _may_deliver_early(self) -> bool:
        traits, source = self.chat.traits, self._unix.source
        read_whole = traits.window is not None or request_tokens(self.request) <= _SMALLEST_WINDOW
        holds_markers = any(m.is_delimiter or m.is_marker for m in find_mentions(source)) or THINK_TAG.search(
            source
        )
        return read_whole and not traits.thinks_inline and not holds_markers

    def _certain_answer(self, opening: str) -> CheckedReply | None:
        reading = self._read(opening)
        if not reading.answer or not reading.marker or reading.concern or THINK_TAG.search(opening):
            return None
        return None if self._may_be_thinking(reading.answer) else reading

    def _may_be_thinking(self, answer: str) -> bool:
        """Reasoning with no opening tag may quote the delimiter, and shows itself only when it closes."""
        source = self._unix.source
        leads_up_to_it = answer.endswith((":", ",")) and not source.rstrip().endswith((":", ","))
        return self.chat.traits.thinks_inline or leads_up_to_it or sounds_like_thinking(answer, source)

    def _with_meta(self, early: CheckedReply, reply: str) -> CheckedReply:
        if not THINK_TAG.search(reply):
            return replace(
                early, meta=split_reply(with_unix_endings(well_formed(reply)), self._unix.source).meta
            )
        whole = self._read(reply)
        if whole.thought_inline and whole.answer != early.answer:
            self.job.notice(
                "That answer was a draft from the model's thinking. Say `model undo`, then `model again`."
            )
        return replace(early, meta=whole.meta, thought_inline=whole.thought_inline)

    def _after_fault(
        self, fault: ModelError | Cancelled, reply: str, early: CheckedReply | None
    ) -> CheckedReply:
        if early:
            if isinstance(fault, TooLongError):
                self.job.notice(f"{fault} Say `model undo` to get the original back.")
            return self._with_meta(early, reply)
        if isinstance(fault, TooLongError | Cancelled):
            raise fault
        reading = self._read(reply)
        if not self._ended_before_fault(reading):
            raise fault
        return reading

    def _ended_before_fault(self, reading: CheckedReply) -> bool:
        marker, source = reading.marker, self._unix.source
        if not marker or not reading.answer or reading.still_thinking:
            return False
        if not reading.thought_inline and self._may_be_thinking(reading.answer):
            return False
        if any(
            mention.is_delimiter == marker.is_delimiter and mention.is_marker
            for mention in find_mentions(source)
        ):
            return False
        # A heading may open a section of the answer, unless the check has found the whole source before it.
        return marker.is_delimiter or (self.task.kind is Kind.PROOFREAD and not reading.concern)


def _usable(reading: CheckedReply) -> CheckedReply:
    if reading.still_thinking and not reading.marker:
        raise ModelError(f"The model stopped before it had finished thinking. {_RETRY}")
    if not reading.answer and reading.meta:
        raise ModelError(f"The model gave no answer, only a note: {excerpt(reading.meta, 200)} {_RETRY}")
    if not reading.answer:
        raise ModelError(f"The model's answer was empty. {_RETRY}")
    return reading


class ArrivingReply:
    """Collects the pieces, and watches whole lines so that it never matters where a piece ends."""

    def __init__(self) -> None:
        self.length = 0
        self.delimiter_end: int | None = None  # of the first `--- META ---` line outside a fence
        self._lines: list[str] = []
        self._open_line: list[str] = []
        self._fences = FenceTracker()

    @property
    def text(self) -> str:
        return "".join(self._lines + self._open_line)

    def add(self, piece: str) -> None:
        *ended, rest = piece.split("\n")
        for part in ended:
            line = "".join([*self._open_line, part, "\n"])
            self._open_line.clear()
            self._lines.append(line)
            self.length += len(part) + 1
            if fence := FENCE_LINE.match(line):
                self._fences.see(fence)
            elif self.delimiter_end is None and not self._fences.inside and DELIMITER_LINE.fullmatch(line):
                self.delimiter_end = self.length
        self._open_line.append(rest)
        self.length += len(rest)


def next_preview_at(length: int, source_length: int = 0) -> int:
    """Each preview reads the reply and the source, so the steps grow with them to keep the cost linear."""
    return length + 1 + length // (32 if length < _SMOOTH_UP_TO else 2) + source_length // 256


def answer_so_far(reply: str, task: Task, thinks_inline: bool) -> str:
    """Holds back whatever may yet turn out to be thinking, meta or the start of a marker."""
    unthought = separate_thinking(with_unix_endings(reply), task)
    split = split_reply(unthought.text, task.source)
    if not unthought.thought and (thinks_inline or sounds_like_thinking(split.answer, task.source)):
        return ""
    if split.doubt and not split.marker:
        return ""
    text = split.answer
    if not split.marker:
        unfinished = _MARKER_OR_TAG.search(text, pos=max(0, len(text) - _TAIL), partial=True)
        text = text[: unfinished.start()] if unfinished else text
    if text.startswith("`") and not task.source.lstrip().startswith("`"):
        text = text.partition("\n")[2] if text.startswith("```") else text[1:]
        text = text.rstrip().rstrip("`")
    return text.rstrip() if len(reply) >= _TELLING_START else ""
