"""Splits a reply into its answer and its meta, at a marker line that is not the user's own text."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

import regex
from rapidfuzz import fuzz

from talon_model.pipeline.changes.change import begins_alike
from talon_model.pipeline.reply.fences import Fences
from talon_model.pipeline.reply.whitespace import trimmed

_MENTION = regex.compile(
    r"(?:(?P<delimiter>(?:[-=]{2}|[–—])[ \t*]{0,4}meta[ \t*]{0,4}[-=–—]++)"
    r"|model(?:['’]s)?[ -]{0,2}interpretation(?![^\W_]))"
    r"[*_]{0,3}[ \t]?(?P<colon>[:：])?(?:[*_]{1,3}(?!\w))?(?:[ \t#]*+(?P<eol>\r?$))?",
    regex.IGNORECASE | regex.MULTILINE,
)
DELIMITER_LINE = re.compile(
    r"^ {0,3}(?:\*\*)?-{3,}+[ \t]*+meta[ \t]*+-{3,}+(?:\*\*)?[ \t\r]*+\n", re.I | re.M
)
_DELIMITER_MARKUP, _HEADING_MARKUP = " \t#*-–—=", " \t#*_"
_ENDED = re.compile(r"(?!\s*\d+\.\Z).*[.!?。！？][\"'”’)]*")  # a sentence, but not a list's number
_NOTHING_MORE = re.compile(r"\s*+\Z")
_SHORT_LINE = re.compile(r"^[^\n]{6,40}$", re.MULTILINE)
_CONTEXT = 80  # characters

_HEADING = re.compile(r"^ {0,3}(#{1,6})[ \t]", re.MULTILINE)
_CLOSING_RULE = re.compile(r"\n[ \t\r]*+\n(?:-{3,}+|\*{3,}+|_{3,}+)\Z")
_META_EDGES = re.compile(r"\A[-=]{3,}+\s|^-{3,}+ *+end(?: of)?(?: meta)? *+-{3,}+\s*+\Z", re.I | re.M)
_INTERPRETATION = re.compile(
    r"(?s:\A.*?\n[ \t\r]*+\n)|\A(?:I (?:underst|interpret)|You (?:ask|want))[^.\n]*+\. (?!I |You )"
)

_MAYBE_META = "Part of the answer may be the model's note on its own work."
_HEADING_FIRST = "The model put its interpretation first, so it is not certain where the answer begins."


class Mention(NamedTuple):
    """A marker's words, with the markup around them."""

    start: int
    end: int
    is_delimiter: bool
    is_marker: bool  # stands as a marker does, rather than in a sentence or a comment
    ends_line: bool = True
    level: int = 0  # of a Markdown heading


class Split(NamedTuple):
    answer: str
    meta: str = ""
    marker: Mention | None = None
    doubt: str = ""  # why the user should look before the answer is pasted


def split_answer_and_meta(text: str, source: str = "") -> tuple[str, str]:
    """With no clear marker all is answer. A marker in a code fence, or one that `source` held, is text."""
    split = split_reply(text, source)
    return split.answer, split.meta


def split_reply(text: str, source: str = "") -> Split:
    markers, is_unsure = _models_markers(text, source) if _MENTION.search(text) else ([], False)
    if not markers:
        return Split(trimmed(text), doubt=_MAYBE_META if is_unsure else "")
    first, doubt = markers[0], ""
    delimiter = next((marker for marker in markers if marker.is_delimiter), first)
    if text[first.end : delimiter.start].strip():
        # The heading may be a section of the answer, since the model went on to write the delimiter.
        first, markers, doubt = delimiter, markers[markers.index(delimiter) :], _MAYBE_META
    answer = trimmed(text[: first.start])
    notes = "\n\n".join(filter(None, map(str.strip, _following(text, markers))))
    meta = _META_EDGES.sub("", notes).strip()
    if not answer and not delimiter.is_delimiter and (cut := _INTERPRETATION.search(meta)):
        # A small model may write the heading first, then its interpretation, then the answer.
        return Split(trimmed(meta[cut.end() :]), meta[: cut.end()].strip(), doubt=_HEADING_FIRST)
    if not source.rstrip().endswith(("---", "***", "___")):
        answer = _CLOSING_RULE.sub("", answer).rstrip()
    return Split(answer, meta, first, doubt)


def find_mentions(text: str) -> Iterator[Mention]:
    for words in _MENTION.finditer(text):
        is_delimiter, colon = bool(words["delimiter"]), bool(words["colon"])
        ends_line, ends_text = words["eol"] is not None, bool(_NOTHING_MORE.match(text, words.end()))
        earlier, _, line = text[max(0, words.start() - _CONTEXT) : words.start()].rpartition("\n")
        prose = line.rstrip(_DELIMITER_MARKUP if is_delimiter else _HEADING_MARKUP)
        markup = line[len(prose) :]
        hashes, bold = markup.count("#"), "**" in markup or "__" in markup
        follows_sentence = bool(_ENDED.fullmatch(prose))
        if not prose and markup.startswith(("    ", "\t", "* ")):
            is_marker = is_delimiter and ends_line
        elif is_delimiter:
            is_marker = not prose or follows_sentence or ends_text
        elif follows_sentence:
            is_marker = (ends_text and (hashes > 0 or bold or colon)) or (hashes > 1 and (ends_line or colon))
        elif prose:
            is_marker = ends_text and (hashes > 0 or (bold and colon))
        else:
            stands_out = bold or ("\n" in earlier and not earlier.rpartition("\n")[2].strip())
            is_heading = ends_line and (hashes > 0 or colon or stands_out)
            is_marker = is_heading or (colon and (hashes > 1 or stands_out))
        yield Mention(words.start() - len(markup), words.end(), is_delimiter, is_marker, ends_line, hashes)


def _models_markers(reply: str, source: str) -> tuple[list[Mention], bool]:
    """Those that do not line up with one of the source's, and whether another may be the model's too."""
    body = source.strip()
    if body and reply.lstrip().startswith(body):
        # All that stands in a copy of the source is the user's, even a fence that is left open.
        reply, source = reply.replace(body, "." * len(body), 1), ""
    fences, own_fences, own = Fences(reply), Fences(source), _own_mentions(source)
    twins = {
        kind: [each for each in reversed(own.items()) if each[0].is_delimiter == kind]
        for kind in (True, False)
    }
    mentions, markers, is_unsure = list(find_mentions(reply)), [], False
    for mention, following in zip(mentions, _following(reply, mentions), strict=True):
        unpaired = twins[mention.is_delimiter]
        twin, twins_following = unpaired.pop() if unpaired else (None, "")
        if (twin and begins_alike(following, twins_following)) or fences.encloses(mention.start):
            continue
        if not mention.is_marker:
            is_stray = mention.is_delimiter and mention.ends_line and mention.start not in fences
            is_unsure |= is_stray and not twin
        elif twin and twin.is_marker and not own_fences.encloses(twin.start):
            is_unsure = True  # it may be the user's, with other words after it
        elif mention.start in fences and own_fences.unclosed_from is None:
            is_unsure = True
        else:
            markers.append(mention)
    # A heading that another section follows is part of a document.
    end = next((marker.start for marker in markers if marker.is_delimiter), len(reply))
    starts = {marker.start for marker in markers}
    headings = (each for each in _HEADING.finditer(reply, 0, end) if each.start() not in starts)
    last_of_level = {len(each[1]): each.start() for each in headings if each.start() not in fences}

    def is_section(marker: Mention) -> bool:
        depth = marker.level or 2
        return any(start > marker.start and level <= depth for level, start in last_of_level.items())

    return list(dropwhile(is_section, markers)), is_unsure


def _own_mentions(source: str) -> dict[Mention, str]:
    """With what follows each. A line counts too if mending its spelling or markup would make it a marker."""
    by_start = {mention.start: mention for mention in find_mentions(source)}
    for line in _SHORT_LINE.finditer(source):
        words = line[0].strip("\r:" + _HEADING_MARKUP).lower()
        is_delimiter = words.startswith("--") and fuzz.ratio(words.strip("- "), "meta") >= 75
        if is_delimiter or fuzz.ratio(words, "model interpretation") >= 85:
            by_start[line.start()] = Mention(*line.span(), is_delimiter, is_marker=True)
    mentions = sorted(by_start.values())
    return dict(zip(mentions, _following(source, mentions), strict=True))


def _following(text: str, mentions: list[Mention]) -> list[str]:
    ends = [*(mention.start for mention in mentions), len(text)][1:]
    return [text[mention.end : end] for mention, end in zip(mentions, ends, strict=True)]
