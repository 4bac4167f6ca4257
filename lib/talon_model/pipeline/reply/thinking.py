"""Removes the reasoning that some models write into their reply."""

import re
from typing import NamedTuple

import regex

from talon_model.pipeline.changes.change import begins_alike, has_more
from talon_model.pipeline.reply.fences import Fences
from talon_model.pipeline.reply.whitespace import trimmed
from talon_model.pipeline.task import Task

_NAMES = r"(?:seed:)?think|thinking|thoughts?|reasoning|scratchpad"
_OPENING = (
    rf"<(?:{_NAMES})>|\[THINK\]|◁think▷|<\|begin_of_thought\|>"
    r"|<\|channel\|>analysis<\|message\|>|<\|channel>thought"
)
_CLOSING = (
    rf"</(?:{_NAMES})>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<channel\|>"
    r"|(?:<\|end\|><\|start\|>assistant)?<\|channel\|>final<\|message\|>"
)
THINK_TAG = regex.compile(rf"(?P<opening>{_OPENING})|{_CLOSING}", regex.IGNORECASE)
_MUSING = re.compile(
    r"\W*+(?:ok(?:ay)?|alright|hm+|so|wait|first|let me(?! know)|let['’]s|we need|we have|i need"
    r"|i should|i must|i will|i['’]ll|thinking|need to)\b",
    re.IGNORECASE,
)
_SHOP_TALK = re.compile(
    r"\b(?:the user(?:['’]s)? (?:wants?|ask|said|says|wrote|is asking|text|request|sentence)|system prompt"
    r"|the instructions? (?:says?|asks?|wants?)|meta\b|the (?:marker|delimiter)|draft:|final answer"
    r"|(?:I|we)(?: should| must| need to| have to| will|['’]ll) (?:then )?"
    r"(?:output|answer|reply|respond|write|end))",
    re.IGNORECASE,
)
_UNSURE = "The reply holds a thinking tag, and it is not certain which part is the answer."


class Unthought(NamedTuple):
    text: str
    thought: bool = False  # reasoning was found
    unclosed: bool = False  # and the reply ended inside it
    doubt: str = ""


def without_thinking(reply: str, task: Task) -> Unthought:
    """Tags that the source held, or that the instruction asks about, are text."""
    source = trimmed(task.source).strip()
    is_echo = source and trimmed(reply).lstrip().startswith(source)
    if not THINK_TAG.search(trimmed(reply).lstrip(), len(source) if is_echo else 0):
        return Unthought(reply)
    if THINK_TAG.search(source):
        return _lined_up(reply, source)
    fences, is_asked_about = Fences(reply), bool(THINK_TAG.search(task.instruction))
    kept, position, thought, doubt, opened = "", 0, False, "", ""
    for tag in (tag for tag in THINK_TAG.finditer(reply) if not _is_quoted(tag)):
        if opened:
            if not tag["opening"] and _name(tag) == opened:
                opened, position = "", tag.end()
        elif fences.encloses(tag.start()):
            continue
        elif tag["opening"] and _starts_line(tag, position) and not (is_asked_about and tag.start()):
            kept, opened, thought = kept + reply[position : tag.start()].rstrip(" "), _name(tag), True
        elif tag["opening"] or is_asked_about or _is_in_sentence(tag) or doubt:
            doubt = "" if is_asked_about and not thought and _is_in_sentence(tag) else _UNSURE
        else:
            # Some chat templates put the opening tag in the prompt, so the reply holds only the closing one.
            kept, position, thought, doubt = "", tag.end(), True, _UNSURE if thought else ""
    if opened:
        return Unthought(kept, thought=True, unclosed=True)
    return Unthought(kept + _after(reply, position), thought, doubt=doubt)


def sounds_like_thinking(opening: str, source: str) -> bool:
    """Whether text with no tag so far may yet turn out to be reasoning."""
    is_musing = _MUSING.match(opening) and not begins_alike(opening, source)
    return bool(is_musing) or has_more(_SHOP_TALK, opening, source)


def _lined_up(reply: str, source: str) -> Unthought:
    """The last closing tags are taken for the user's, as many as the source held."""
    closings = [tag for tag in THINK_TAG.finditer(reply) if not tag["opening"]]
    surplus = len(closings) - sum(not tag["opening"] for tag in THINK_TAG.finditer(source))
    if surplus > 0 and begins_alike(rest := _after(reply, closings[surplus - 1].end()), source):
        return Unthought(rest, thought=True)
    if _opens_with_thinking(reply) and not _opens_with_thinking(source):
        rest = _after(reply, closings[0].end()) if closings else ""
        return Unthought(rest, True, not closings, _UNSURE if len(closings) > 1 else "")
    is_explained = all(_is_quoted(tag) or _is_in_sentence(tag) for tag in closings)
    is_echo = surplus <= 0 and begins_alike(reply, source)
    return Unthought(reply, doubt="" if is_explained or is_echo else _UNSURE)


def _name(tag: regex.Match[str]) -> str:
    return "channel" if "channel" in tag[0] else re.sub(r"\W|begin|end", "", tag[0].lower())


def _opens_with_thinking(text: str) -> bool:
    tag = THINK_TAG.match(text.lstrip())
    return bool(tag and tag["opening"])


def _starts_line(tag: regex.Match[str], position: int) -> bool:
    return not tag.string[max(position, tag.start() - 4) : tag.start()].rpartition("\n")[2].strip()


def _is_quoted(tag: regex.Match[str]) -> bool:
    around = tag.string[tag.start() - 1 : tag.start()] + tag.string[tag.end() : tag.end() + 1]
    return around in ("``", '""', "''", "“”")


def _is_in_sentence(tag: regex.Match[str]) -> bool:
    goes_on = re.match(r" [a-z]|[.,;:)?]", tag.string[tag.end() : tag.end() + 2])
    return bool(goes_on) and tag.string.endswith(" ", 0, tag.start())


def _after(text: str, position: int) -> str:
    """One space after a tag is not indentation."""
    return re.sub(r"\A (?! )", "", text[position:]) if position else text
