"""Splits a reply into its answer and its meta, at a marker line that is not the user's own text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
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
DELIMITER_LINE = re.compile(r" {0,3}(?:\*\*)?-{3,}+[ \t]*+meta[ \t]*+-{3,}+(?:\*\*)?\s*+", re.IGNORECASE)
_DELIMITER_MARKUP, _HEADING_MARKUP = " \t#*-–—=", " \t#*_"
_LIST_NUMBER = re.compile(r"\s*\d+\.")
_SENTENCE_ENDS = tuple(".!?。！？")
_NOTHING_MORE = re.compile(r"\s*+\Z")
_SHORT_LINE = re.compile(r"^[^\n]{6,40}$", re.MULTILINE)
_CONTEXT, _FOLLOWING = 80, 240  # characters

_HEADING = re.compile(r"^ {0,3}(#{1,6})[ \t]", re.MULTILINE)
_CLOSING_RULE = re.compile(r"\n[ \t\r]*+\n(?:-{3,}+|\*{3,}+|_{3,}+)\Z")
_META_EDGES = re.compile(
    r"\A[-=]{3,}+\s|^-{3,}+ *+end(?: of)?(?: meta)? *+-{3,}+\s*+\Z", re.IGNORECASE | re.MULTILINE
)
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*+\n")
_INTERPRETING_SENTENCE = re.compile(r"(?:I (?:underst|interpret)|You (?:ask|want))[^.\n]*+\. (?!I |You )")

_MAYBE_META = "Part of the answer may be the model's note on its own work."
_HEADING_FIRST = "The model put its interpretation first, so it is not certain where the answer begins."


@dataclass(frozen=True, slots=True)
class Mention:
    """A marker's words, with the markup around them."""

    start: int
    end: int
    is_delimiter: bool
    is_marker: bool  # stands as a marker does, rather than in a sentence or a comment
    ends_line: bool = True
    level: int = 0  # of a Markdown heading


def find_mentions(text: str) -> Iterator[Mention]:
    return (_mention(text, words) for words in _MENTION.finditer(text))


def _near_markers(text: str) -> Iterator[Mention]:
    """Lines that an edit may turn into a marker, by mending their spelling or their markup."""
    for line in _SHORT_LINE.finditer(text):
        words = line[0].strip("\r:" + _HEADING_MARKUP).lower()
        if fuzz.ratio(words, "model interpretation", score_cutoff=85):
            yield Mention(line.start(), line.end(), is_delimiter=False, is_marker=True)
        elif words.startswith("--") and fuzz.ratio(words.strip("- "), "meta", score_cutoff=75):
            yield Mention(line.start(), line.end(), is_delimiter=True, is_marker=True)


def _mention(text: str, words: regex.Match[str]) -> Mention:
    is_delimiter = bool(words["delimiter"])
    earlier, _, line = text[max(0, words.start() - _CONTEXT) : words.start()].rpartition("\n")
    prose = line.rstrip(_DELIMITER_MARKUP if is_delimiter else _HEADING_MARKUP)
    markup = line[len(prose) :]
    hashes, bold = markup.count("#"), "**" in markup or "__" in markup
    ends_line, colon = words["eol"] is not None, bool(words["colon"])
    ends_text = bool(_NOTHING_MORE.match(text, words.end()))
    follows_sentence = prose.rstrip("\"'”’)").endswith(_SENTENCE_ENDS) and not _LIST_NUMBER.fullmatch(prose)
    if not prose and markup.startswith(("    ", "\t", "* ")):
        is_marker = is_delimiter and ends_line
    elif is_delimiter:
        is_marker = not prose or follows_sentence or ends_text
    elif follows_sentence:
        is_marker = (ends_text and (hashes > 0 or bold or colon)) or (hashes > 1 and (ends_line or colon))
    elif prose:
        is_marker = ends_text and (hashes > 0 or (bold and colon))
    else:
        starts_paragraph = "\n" in earlier and not earlier.rpartition("\n")[2].strip()
        alone = ends_line and (hashes > 0 or bold or colon or starts_paragraph)
        is_marker = alone or (colon and (hashes > 1 or bold or starts_paragraph))
    return Mention(words.start() - len(markup), words.end(), is_delimiter, is_marker, ends_line, hashes)


class ModelsMarkers(NamedTuple):
    markers: list[Mention]
    unsure: bool  # something that was taken for text may be a marker after all


class _Side:
    """The reply or the source, with the text that follows each of its mentions."""

    def __init__(self, text: str, mentions: list[Mention], fences: Fences) -> None:
        self.fences = fences
        ends = [*(mention.start for mention in mentions), len(text)][1:]
        self.following = {
            mention: text[mention.end : min(end, mention.end + _FOLLOWING)]
            for mention, end in zip(mentions, ends, strict=True)
        }

    def mentions(self, delimiters: bool) -> list[Mention]:
        return [mention for mention in self.following if mention.is_delimiter == delimiters]


def find_models_markers(reply: str, fences: Fences, source: str) -> ModelsMarkers:
    by_start = {mention.start: mention for mention in (*find_mentions(source), *_near_markers(source))}
    held = _Side(source, [by_start[start] for start in sorted(by_start)], Fences(source))
    found = _Side(reply, list(find_mentions(reply)), fences)
    body = source.strip()
    echo_end = reply.index(body) + len(body) if reply.lstrip().startswith(body) else 0
    delimiters, headings = (_of_one_kind(found, held, kind, echo_end) for kind in (True, False))
    markers = sorted(delimiters.markers + headings.markers, key=lambda marker: marker.start)
    return ModelsMarkers(markers, delimiters.unsure or headings.unsure)


def _of_one_kind(reply: _Side, source: _Side, delimiters: bool, echo_end: int) -> ModelsMarkers:
    """Sets aside as many as the source held, and any other that the source's own words follow."""
    twins = source.mentions(delimiters)
    own = sum(twin.is_marker for twin in twins)
    own_unfenced = sum(twin.is_marker and not source.fences.encloses(twin.start) for twin in twins)
    markers = []
    stray = last_is_unlike = False
    for index, mention in enumerate(reply.mentions(delimiters)):
        twin = twins[min(index, len(twins) - 1)] if twins else None
        is_echo = mention.start < echo_end
        is_copy = is_echo or bool(twin and begins_alike(reply.following[mention], source.following[twin]))
        if not mention.is_marker and not (twin and twin.is_marker and is_copy):
            stray |= delimiters and mention.ends_line and not twins and mention.start not in reply.fences
            continue
        own -= 1
        if reply.fences.encloses(mention.start):
            continue
        own_unfenced -= 1
        if is_echo or not mention.is_marker or (is_copy and index < len(twins)):
            last_is_unlike = False
        elif min(own, own_unfenced) >= 0 and not echo_end:
            last_is_unlike = not is_copy
        elif mention.start in reply.fences and source.fences.unclosed_from is None:
            stray = True
        else:
            markers.append(mention)
    return ModelsMarkers(markers, stray or last_is_unlike)


@dataclass(frozen=True)
class Split:
    answer: str
    meta: str = ""
    marker: Mention | None = None
    doubt: str = ""  # why the user should look before the answer is pasted


def split_answer_and_meta(text: str, source: str = "") -> tuple[str, str]:
    """With no clear marker all is answer. A marker in a code fence, or one that `source` held, is text."""
    split = split_reply(text, source)
    return split.answer, split.meta


def split_reply(text: str, source: str = "") -> Split:
    if not any(find_mentions(text)):
        return Split(trimmed(text))
    fences = Fences(text)
    markers, unsure = find_models_markers(text, fences, source)
    trailing = _trailing(text, markers, fences)
    if not trailing:
        return Split(trimmed(text), doubt=_MAYBE_META if unsure else "")
    first = trailing[0]
    delimiter = next((marker for marker in trailing if marker.is_delimiter), first)
    if text[first.end : delimiter.start].strip():
        # The heading may be a section of the answer, since the model went on to write the delimiter.
        return Split(
            trimmed(text[: delimiter.start]), _meta(text, trailing, delimiter), delimiter, _MAYBE_META
        )
    answer, meta = trimmed(text[: first.start]), _meta(text, trailing, first)
    if not answer and not delimiter.is_delimiter:
        return _under_leading_heading(meta)
    if not source.rstrip().endswith(("---", "***", "___")):
        answer = _CLOSING_RULE.sub("", answer).rstrip()
    return Split(answer, meta, first)


def _trailing(text: str, markers: list[Mention], fences: Fences) -> list[Mention]:
    """Leaves out a heading that another section follows: it is part of a document."""
    end = next((marker.start for marker in markers if marker.is_delimiter), len(text))
    starts = {marker.start for marker in markers}
    last_of_level = {
        len(heading[1]): heading.start()
        for heading in _HEADING.finditer(text, 0, end)
        if heading.start() not in starts and heading.start() not in fences
    }

    def is_section(marker: Mention) -> bool:
        depth = marker.level or 2
        return any(start > marker.start and level <= depth for level, start in last_of_level.items())

    return list(dropwhile(is_section, markers))


def _meta(text: str, markers: list[Mention], first: Mention) -> str:
    """What follows `first`, without the markers that a model repeats."""
    later = markers[markers.index(first) :]
    ends = [*(marker.start for marker in later[1:]), len(text)]
    parts = (text[marker.end : end].strip() for marker, end in zip(later, ends, strict=True))
    return _META_EDGES.sub("", "\n\n".join(filter(None, parts))).strip()


def _under_leading_heading(body: str) -> Split:
    """A small model may write the heading first, then its interpretation, then the answer."""
    cut = _PARAGRAPH_BREAK.search(body) or _INTERPRETING_SENTENCE.match(body)
    if not cut:
        return Split("", body)
    return Split(trimmed(body[cut.end() :]), body[: cut.end()].strip(), doubt=_HEADING_FIRST)
