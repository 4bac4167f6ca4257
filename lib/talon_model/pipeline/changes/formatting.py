"""Keeps a text's formatting through its changes, or says what would be lost."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token

from talon_model.base.errors import UserError
from talon_model.language.text import WHOLE_WORD
from talon_model.pipeline.changes.change import Change, find_gaps, narrowed
from talon_model.pipeline.changes.copied_html import CopiedHtml
from talon_model.pipeline.document import BLOCK_KINDS, IMAGE, OBJECT_KINDS, Mark

_TOKEN = regex.compile(rf"{WHOLE_WORD.pattern}|\S", regex.VERSION1)
_SPACE = re.compile(r"\s*")
_BULLET = re.compile(r"[•◦▪·*-][ \t]+")
_BULLETS = re.compile(r"[\s•◦▪·*-]*")
_LAYOUT = "the layout of its paragraphs, lists or tables"

_RTF_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\.|[{}]|[^\\{}\r\n]+", re.DOTALL)
_RTF_TABLES = ("fonttbl", "colortbl", "stylesheet", "info")
_RTF_STRUCTURE = ("pict", "shppict", "object", "field", "trowd", "listtext", "pntext", "footnote")
_RTF_EMPHASIS = ("b", "i", "ul", "strike", "super", "sub", "highlight")
_RTF_RESETS = {"ulnone": ("ul",), "nosupersub": ("super", "sub"), "plain": (*_RTF_EMPHASIS, "cf", "fs")}
_RTF_CODE_FONT = re.compile(r"\\f0\\[^;]*(?:fmodern|Mono|Consolas|Menlo|Courier)")

# These rules would eat characters of plain text, as in `\\\\server` or `&amp;`, or fetch a picture.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable("table")
    .disable(["escape", "entity", "image", "reference", "lheading", "autolink"])
)


class WouldLose(UserError):
    def __init__(self, what: str) -> None:
        super().__init__(f"Making these changes would lose {what}.")
        self.what = what


def losses(changes: Sequence[Change], marks: Iterable[Mark], text: str = "") -> list[str]:
    """What a host would lose by changing only the letters that differ. `text` lets a mark be quoted whole."""
    lost = (
        _name(mark, touching, text) for mark, touching in _touched(changes, marks) if _is_lost(mark, touching)
    )
    return list(dict.fromkeys(lost))


def _touched(changes: Sequence[Change], marks: Iterable[Mark]) -> Iterator[tuple[Mark, Sequence[Change]]]:
    for mark in marks:
        first = bisect_right(changes, mark.start, key=lambda change: change.end)
        if touching := changes[first : bisect_left(changes, mark.end, key=lambda change: change.start)]:
            yield mark, touching


def _is_lost(mark: Mark, touching: Sequence[Change], links_stay: bool = False) -> bool:
    """New letters take the formatting of those that they replace, but a link goes with its last letter."""

    def spared(cuts: Iterable[Change]) -> int:
        cut = sum(max(0, min(each.end, mark.end) - max(each.start, mark.start)) for each in cuts)
        return mark.end - mark.start - cut

    cuts = [narrowed(change) for change in touching]
    if mark.kind in BLOCK_KINDS:  # A block keeps its kind whatever its words, but cells cannot be joined.
        return mark.kind == "table" and any("\n" in cut.old for cut in cuts)
    is_cut = spared(cuts) < mark.end - mark.start
    if mark.kind in OBJECT_KINDS or not is_cut:
        return is_cut
    if all(mark.start <= cut.start and cut.end <= mark.end for cut in cuts):
        is_retyped = any(cut.new.strip() for cut in cuts) and (links_stay or mark.kind != "link")
        return not spared(cuts) and not is_retyped
    # A change that crosses its edge leaves it on letters that match by chance, unless a whole word is spared.
    return spared(touching) <= len(touching) - 1


def _name(mark: Mark, touching: Sequence[Change], text: str) -> str:
    if mark.kind == "table":
        return _LAYOUT
    if mark.kind in ("image", "footnote", "comment"):
        return "an image" if mark.kind == "image" else f"a {mark.kind}"
    parts = (change.old[max(0, mark.start - change.start) : mark.end - change.start] for change in touching)
    words = " ".join((text[mark.start : mark.end] or " ".join(parts)).split())
    quoted = f"'{words[:40]}…'" if len(words) > 41 else f"'{words}'"
    is_thing = mark.kind in ("link", *OBJECT_KINDS)
    return f"the {mark.kind} {quoted}" if is_thing else f"the {mark.kind} of {quoted}"


def is_formatted(html: str) -> bool:
    """A page's one font and colour, and an editor's syntax colouring, are nothing to keep."""
    return CopiedHtml(html).is_formatted


def carried_through(html: str, text: str, changes: Sequence[Change]) -> str:
    """The HTML, without Windows' clipboard header, after the changes to its plain flavour `text`."""
    copy = CopiedHtml(html)
    if copy.has_borrowed_image:
        raise WouldLose("an image")
    placed = list(_placed(changes, text, copy.text))
    for mark, touching in _touched(placed, copy.marks):
        if _is_lost(mark, touching, links_stay=True):
            raise WouldLose(_name(mark, touching, copy.text))
    for change in placed:
        cut = narrowed(change)
        if copy.crosses_blocks(cut):
            raise WouldLose(_LAYOUT)
        # Letters before a word belong to it. A new word stays outside the link or the bold that follows it.
        copy.replace(cut, joins_next=bool(change.old) and cut.start == change.start)
    return copy.html


def _placed(changes: Iterable[Change], text: str, shown: str) -> Iterator[Change]:
    """The changes at their places in what the HTML shows. A plain flavour adds bullets, and has no images."""
    plain, rich = (list(_TOKEN.finditer(side)) for side in (text, shown))
    gaps = find_gaps(*([token[0].casefold() for token in side] for side in (plain, rich)))
    only_plain = {place for gap in gaps for place in gap.removed}
    only_rich = {place for gap in gaps for place in gap.added}
    plain = [token for place, token in enumerate(plain) if place not in only_plain]
    rich = [token for place, token in enumerate(rich) if place not in only_rich]

    def placed(offset: int) -> int:
        index = bisect_right(plain, offset, key=lambda token: token.start()) - 1
        if index < 0:
            return 0
        reach = _SPACE.match(shown, rich[index].end())
        return min(rich[index].start() + offset - plain[index].start(), reach.end() if reach else 0)

    for change in map(_past_bullets, changes):
        start, end = placed(change.start), placed(change.end)
        old, new = shown[start:end], re.sub(r"\r\n?", "\n", change.new)
        keeps_lines = ("\n" in change.old) == ("\n" in new)
        if change.old and keeps_lines and _BULLETS.fullmatch(change.old + new) and old in ("", "\n"):
            continue  # bullets and blank lines, which the HTML has in its own way
        if old.casefold().split() != change.old.casefold().split():
            raise WouldLose("an image" if IMAGE in shown[max(0, start - 1) : end + 1] else _LAYOUT)
        yield Change(start, old, new)


def _past_bullets(change: Change) -> Change:
    old, new = _BULLET.match(change.old), _BULLET.match(change.new)
    if not old or not new:
        return change
    return Change(change.start + old.end(), change.old[old.end() :], change.new[new.end() :])


def rtf_is_formatted(rtf: str) -> bool:
    groups: list[dict[str, int]] = [{}]  # the settings in force in each open group
    looks = set()
    for token in _RTF_TOKEN.finditer(rtf):
        word, settings = token[1], groups[-1]
        if token[0] == "{":
            groups.append(dict(settings))
        elif token[0] == "}":
            groups = groups[:-1] or [{}]
        elif word in _RTF_STRUCTURE and (word == "shppict" or not settings.get("hidden")):
            return True
        elif token[0] == "\\*" or word in _RTF_TABLES:
            settings["hidden"] = 1
        elif word:
            settings.update(dict.fromkeys(_RTF_RESETS.get(word, ()), 0))
            if word in _RTF_RESETS["plain"]:
                settings[word] = int((token[2] or "1")[:9])
        elif token[0].strip("\\\0 \r\n") and len(groups) > 1 and not settings.get("hidden"):
            looks.add(tuple(settings.get(name, 0) for name in _RTF_RESETS["plain"]))
    if _RTF_CODE_FONT.search(rtf):
        return False
    return len(looks) > 1 or any(any(look[: len(_RTF_EMPHASIS)]) for look in looks)


def markdown_as_html(text: str) -> str | None:
    """None unless the text has a table, a list, a heading, emphasis or a link. HTML in it stays text."""
    blocks = _MARKDOWN.parse(text)
    for block in blocks:
        _keep_literal_marks(block.children or [])
    kinds = [token.type for block in blocks for token in (block, *(block.children or ()))]
    # One line that opens with a dash or a year is no list.
    is_list = kinds.count("list_item_open") > 1
    if not is_list and {"table_open", "heading_open", "strong_open", "em_open", "link_open"}.isdisjoint(
        kinds
    ):
        return None
    is_phrase = [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"]
    html: str = _MARKDOWN.renderer.render(blocks[1:2] if is_phrase else blocks, _MARKDOWN.options, {})
    return html.strip()


def _keep_literal_marks(tokens: list[Token]) -> None:
    """The marks of `2*3*4` and `__init__` are not emphasis."""
    opened = []
    for place, token in enumerate(tokens):
        if token.type in ("em_open", "strong_open"):
            opened.append(place)
        elif token.type in ("em_close", "strong_close"):
            start = opened.pop()
            before = tokens[start - 1].content[-1:] if start else ""
            is_name = token.markup == "__" and tokens[start + 1].content.isidentifier()
            if is_name or (before.isascii() and before.isalnum()):
                for mark in (tokens[start], token):
                    mark.type, mark.content = "text", mark.markup
