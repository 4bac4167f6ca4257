"""The HTML that a program puts on the clipboard, as the text that it shows and the markup around that."""

import re
from html import escape
from html.parser import HTMLParser
from typing import NamedTuple

from talon_model.pipeline.changes.change import Change
from talon_model.pipeline.document import IMAGE, Mark

_WINDOWS_WRAPPER = re.compile(r"\AVersion:\d[^<]*|<!--(?:Start|End)Fragment ?-->|\0+\Z")
_NODE = re.compile(r"<br[^>]*>|<|[^<]*", re.IGNORECASE)
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
_UNSEEN = {"title", "style", "script", "template", "xml", "svg"}
_OBJECTS = {"img", "svg", "video", "audio", "object", "embed", "iframe", "canvas", "input", "hr"}
_STRUCTURE = {"li", "td", "th", "dt", "dd", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _STRUCTURE | {"p", "div", "pre", "tr", "ul", "ol", "table", "section", "article", "figure"}
_EMPHASIS_OF_TAG = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italics"),
    **dict.fromkeys(("s", "strike", "del"), "strikethrough"),
    "u": "underlining",
    "sup": "superscript",
    "sub": "subscript",
    "mark": "highlighting",
    "code": "code style",
}
# Each property with the emphasis that it sets, and the values that turn it on.
_EMPHASIS_OF_STYLE = (
    ("font-weight", "bold", "bold|[6-9]00"),
    ("font-style", "italics", "italic|oblique"),
    ("text-decoration", "underlining", "underline"),
    ("text-decoration", "strikethrough", "line-through"),
    ("vertical-align", "superscript", "super"),
)
_LOOKS = ("color", "background-color", "background", "font-size", "font-family")
_FONT_ATTRIBUTES = {"color": "color", "face": "font-family", "size": "font-size"}
_MONOSPACE = re.compile("mono|consolas|menlo|courier")


class _OpenTag(NamedTuple):
    """With all that it inherits."""

    tag: str = ""
    style: dict[str, str] = {}  # noqa: RUF012 (never changed)
    kinds: frozenset[str] = frozenset()
    is_unseen: bool = False

    @property
    def keeps_spaces(self) -> bool:
        return self.style.get("white-space", "").startswith(("pre", "break"))

    @property
    def is_source_code(self) -> bool:
        return self.style.get("white-space") == "pre" and bool(
            _MONOSPACE.search(self.style.get("font-family", ""))
        )


class CopiedHtml(HTMLParser):
    """`text` has a line break between blocks and `IMAGE` for an image. `marks` are ranges of it."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.marks: list[Mark] = []
        self.has_structure = False
        self.has_borrowed_image = False  # a temporary file of the program's, which goes with the copy
        self._source = _WINDOWS_WRAPPER.sub("", html)
        self._line_starts = [0, *(line.end() for line in re.finditer("\n", self._source))]
        self._open = [_OpenTag()]
        self._looks: set[tuple[str, ...]] = set()
        self._last_mark: dict[str, int] = {}
        self._shown: list[str] = []
        # Each character that is shown has a node and its place in it, unless it stands between blocks.
        self._places: list[tuple[int, int] | None] = []
        self._nodes: dict[
            int, list[str]
        ] = {}  # by where they start in the source, with the markup of each character
        self._changed: set[int] = set()
        # Older parsers refuse a `<![` that they do not know, and Word's conditions are of that form.
        self.feed(self._source.replace("<![", "<!_"))
        self.close()
        self.text = "".join(self._shown)

    @property
    def is_formatted(self) -> bool:
        return self.has_structure or bool(self.marks) or len(self._looks) > 1

    @property
    def html(self) -> str:
        parts, position = [], 0
        for start in sorted(self._changed):
            parts += [self._source[position:start], *self._nodes[start]]
            end = _NODE.match(self._source, start)
            position = end.end() if end else start
        return "".join([*parts, self._source[position:]])

    def crosses_blocks(self, cut: Change) -> bool:
        return None in self._places[cut.start : cut.end]

    def replace(self, cut: Change, joins_next: bool) -> None:
        """New text takes the place of the first character cut. With none, it joins a neighbour."""
        markup = escape(cut.new, quote=False).replace("\n", "<br>")
        for place in filter(None, self._places[cut.start : cut.end]):
            self._write(place, markup)
            markup = ""
        if not cut.old:
            before = self._places[cut.start - 1] if cut.start else None
            after = self._places[cut.start] if cut.start < len(self._places) else None
            if after and (joins_next or not before):
                self._write(after, markup + self._nodes[after[0]][after[1]])
            elif before:
                self._write(before, self._nodes[before[0]][before[1]] + markup)
            else:
                self._source += markup

    def _write(self, place: tuple[int, int], markup: str) -> None:
        self._nodes[place[0]][place[1]] = markup
        self._changed.add(place[0])

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: (value or "").lower() for name, value in attrs}
        element = _inside(self._open[-1], tag, attributes)
        if not self._open[-1].is_unseen:
            self.has_structure |= tag in _STRUCTURE or "mso-list" in attributes.get("style", "")
            if tag in _OBJECTS:
                self.has_borrowed_image |= attributes.get("src", "").startswith("file:")
                self._show(IMAGE, None, frozenset({"image"}))
            elif tag == "br":
                self._nodes[self._position()] = [self.get_starttag_text() or ""]
                self._show("\n", (self._position(), 0), frozenset())
            elif tag in _BLOCKS:
                self._end_block()
        if tag not in _VOID:
            self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        # Only the nearest few, so that tags that are never closed cannot make this quadratic.
        for depth in range(len(self._open) - 1, max(0, len(self._open) - 200), -1):
            if self._open[depth].tag == tag:
                del self._open[depth:]
                break
        if tag in _BLOCKS:
            self._end_block()

    def handle_data(self, data: str) -> None:
        element, start = self._open[-1], self._position()
        if element.is_unseen:
            return
        is_code = element.is_source_code and "link" not in element.kinds
        if data.strip() and not is_code:
            self._looks.add(tuple(element.style.get(name, "") for name in _LOOKS))
        # One run of space shows as one space.
        characters = re.findall(r"\r\n|." if element.keeps_spaces else r"[ \t\r\n]+|.", data, re.DOTALL)
        self._nodes[start] = [
            escape(character, quote=False).replace("\xa0", "&nbsp;") for character in characters
        ]
        kinds = frozenset() if is_code or not data.strip() else element.kinds
        for index, character in enumerate(characters):
            if element.keeps_spaces or character[0] not in " \t\r\n":
                self._show(character[-1].replace("\xa0", " "), (start, index), kinds)
            elif self._shown and self._shown[-1] not in " \n":
                self._show(" ", (start, index), kinds)

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _end_block(self) -> None:
        if self._shown and self._shown[-1] != "\n":
            self._show("\n", None, frozenset())

    def _show(self, character: str, place: tuple[int, int] | None, kinds: frozenset[str]) -> None:
        at = len(self._shown)
        self._shown.append(character)
        self._places.append(place)
        for kind in sorted(kinds):
            last = self._last_mark.get(kind)
            if last is not None and self.marks[last].end == at:
                self.marks[last] = Mark(self.marks[last].start, at + 1, kind)
            else:
                self._last_mark[kind] = len(self.marks)
                self.marks.append(Mark(at, at + 1, kind))


def _inside(parent: _OpenTag, tag: str, attributes: dict[str, str]) -> _OpenTag:
    declared = (part.partition(":") for part in attributes.get("style", "").split(";"))
    own = {name.strip().removesuffix("-line"): value.strip() for name, _, value in declared}
    if tag == "font":
        own |= {style: attributes[name] for name, style in _FONT_ATTRIBUTES.items() if name in attributes}
    if tag == "pre":
        own.setdefault("white-space", "pre")
    kinds = set(parent.kinds)
    if tag in _EMPHASIS_OF_TAG:
        kinds.add(_EMPHASIS_OF_TAG[tag])
    for name, kind, values in _EMPHASIS_OF_STYLE:
        if re.search(values, own.get(name, "")):
            kinds.add(kind)
        elif name in own and name.startswith("font"):
            kinds.discard(kind)
    if tag == "a" and "href" in attributes:
        kinds.add("link")
    is_unseen = parent.is_unseen or tag in _UNSEEN or own.get("display") == "none"
    return _OpenTag(tag, parent.style | own, frozenset(kinds), is_unseen)
