"""Removes the reasoning that some models write into their reply."""

import re
from dataclasses import dataclass

import regex

from talon_model.pipeline.changes.change import begins_alike, has_more
from talon_model.pipeline.reply.fences import Fences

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
_REST_OF_SENTENCE = re.compile(r" [a-z]|[.,;:)?]")
_MUSING_START = re.compile(
    r"\W*+(?:ok(?:ay)?|alright|hm+|so|wait|first|let me|let['’]s|we need|we have|i need|i should|i must"
    r"|i will|i['’]ll|thinking|need to)\b",
    re.IGNORECASE,
)
_SHOP_TALK = re.compile(
    r"\b(?:the user(?:['’]s)? (?:wants?|ask|said|says|wrote|is asking|text|request|sentence)"
    r"|system prompt|the instructions? (?:says?|asks?|wants?)|meta\b"
    r"|the (?:marker|delimiter)|draft:|final answer"
    r"|(?:I|we)(?: should| must| need to| have to| will|['’]ll) (?:then )?"
    r"(?:output|answer|reply|respond|write|end))",
    re.IGNORECASE,
)
_UNSURE = "The reply holds a thinking tag, and it is not certain which part is the answer."


@dataclass(frozen=True)
class Unthought:
    text: str
    thought: bool = False  # reasoning was found
    unclosed: bool = False  # and the reply ended inside it
    doubt: str = ""


def without_thinking(reply: str, source: str = "", asked_about: bool = False) -> Unthought:
    """Tags that `source` held are text. `asked_about` says that the instruction names one."""
    tags = list(THINK_TAG.finditer(reply))
    if not tags:
        return Unthought(reply)
    if own := list(THINK_TAG.finditer(source)):
        return _beside_own_tags(reply, tags, source, own)
    fences = Fences(reply)
    kept: list[str] = []
    position, thought, doubt = 0, False, ""
    opened: regex.Match[str] | None = None
    for tag in tags:
        if opened:
            if not tag["opening"] and _name(tag) == _name(opened) and not _is_quoted(reply, tag):
                opened, position = None, tag.end()
        elif _is_quoted(reply, tag) or fences.encloses(tag.start()):
            continue
        elif tag["opening"] and _starts_line(reply, tag, position) and not (asked_about and tag.start()):
            kept.append(reply[position : tag.start()].rstrip(" "))
            opened, thought = tag, True
        elif tag["opening"] or asked_about or _is_in_sentence(reply, tag) or doubt:
            doubt = "" if asked_about and not thought and _is_in_sentence(reply, tag) else _UNSURE
        else:
            # Some chat templates put the opening tag in the prompt, so the reply holds only the closing one.
            doubt = _UNSURE if thought else ""
            kept, position, thought = [], tag.end(), True
    if opened:
        return Unthought("".join(kept), thought=True, unclosed=True)
    return Unthought("".join(kept) + _after_tag(reply, position), thought, doubt=doubt)


def sounds_like_thinking(opening: str, source: str) -> bool:
    """Whether text with no tag so far may yet turn out to be reasoning."""
    if _MUSING_START.match(opening) and not begins_alike(opening, source):
        return True
    return has_more(_SHOP_TALK, opening, source)


def _beside_own_tags(
    reply: str, tags: list[regex.Match[str]], source: str, own: list[regex.Match[str]]
) -> Unthought:
    """The last closing tags are taken for the user's, as many as the source held."""
    closings = [tag for tag in tags if not tag["opening"]]
    surplus = len(closings) - sum(not tag["opening"] for tag in own)
    opens = _opens(reply, tags[0])
    if surplus > 0:
        rest = _after_tag(reply, closings[surplus - 1].end())
        if begins_alike(rest, source):
            return Unthought(rest, thought=True)
    if opens and not _opens(source, own[0]):
        if not closings:
            return Unthought("", thought=True, unclosed=True)
        rest = _after_tag(reply, closings[0].end())
        return Unthought(rest, thought=True, doubt=_UNSURE if len(closings) > 1 else "")
    unexplained = any(not _is_quoted(reply, tag) and not _is_in_sentence(reply, tag) for tag in closings)
    echoes = surplus <= 0 and begins_alike(reply, source)
    return Unthought(reply, doubt=_UNSURE if unexplained and not echoes else "")


def _name(tag: regex.Match[str]) -> str:
    return "channel" if "channel" in tag[0] else re.sub(r"\W|begin|end", "", tag[0].lower())


def _opens(text: str, tag: regex.Match[str]) -> bool:
    return bool(tag["opening"]) and not text[: tag.start()].strip()


def _starts_line(text: str, tag: regex.Match[str], position: int) -> bool:
    before = text[max(position, tag.start() - 3) : tag.start()]
    return before.endswith("\n") or (tag.start() - position <= 3 and not before.strip())


def _is_quoted(text: str, tag: regex.Match[str]) -> bool:
    before, after = text[tag.start() - 1 : tag.start()], text[tag.end() : tag.end() + 1]
    return before + after in ("``", '""', "''", "“”")


def _is_in_sentence(text: str, tag: regex.Match[str]) -> bool:
    return text[tag.start() - 1 : tag.start()] == " " and bool(_REST_OF_SENTENCE.match(text, tag.end()))


def _after_tag(text: str, position: int) -> str:
    """One space after a tag is not indentation."""
    rest = text[position:]
    return rest[1:] if position and rest[:1] == " " and rest[1:2] != " " else rest
