"""Text as HTML in which it stays the text that was written.

Only what is known to be Markdown is laid out, and of that only the blocks whose layout loses nothing.
"""

import ast
import json
import re
import tomllib
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any

import pygments
import yaml
from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from talon_model.notes.ingest.reading import table_rows
from talon_model.notes.passage import NoteContent

Links = Callable[[str], str]  # the address of the page of the note that a link names, or ""

# Beyond this, rendering could take seconds, so the text is shown as it is.
_LONGEST_RENDERED = 200_000
_LONGEST_YAML_SAMPLE = 200  # lines
_PAGE_HEADING_LEVELS = 2
_TABLE_OPENS, _TABLE_CLOSES = '<div class="wide" tabindex="0" dir="auto"><table>', "</table></div>"
_FORMATTER = HtmlFormatter(nowrap=True)
_OPENS_EMPHASIS = re.compile(r"""(?:(?<![^\s(\[—–/])|(?<=[^\x00-\x7f]))\*++[\w"'“‘`\[($€£]|(?<=["“])\*++\w""")
_CLOSES_EMPHASIS = re.compile(r"(?<![/(\[{=*])\*++(?![A-Za-z0-9(]|\.\w)")
_ENDS_LATIN_WORD = re.compile(r"(?<=[A-Za-z0-9])")
_FRONT_MATTER = re.compile(r"\A(?:---|\+\+\+)\n[\s\S]*?\n(?:---|\+\+\+)\n")
_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
_LINK = re.compile(
    r"\[\[(?P<name>[^\[\]|\n]++)\|?(?P<alias>[^\[\]\n]*+)\]\]|\[(?P<text>[^\[\]]++)\]\((?P<to>[^\n()]++)\)"
)
_COMPARISON = re.compile(r"^[ \t]*(?:[-*] |\d+[.)] )?>[ >]*[-−=$€£\d]", re.MULTILINE)
_YAML_KEY = re.compile(r"[a-z_.][\w./-]*")
# The characters that each kind of layout stands for, however many of them were written.
_MARKS = {
    "blockquote_open": ">",
    "table_open": "|:-",
    "hr": "-*_",
    "fence": "`~",
    "link_open": "[]()<>|",
}


def render_text(text: str, language: str = "") -> Markup:
    """As it stands, and highlighted if it is code."""
    if len(text) <= _LONGEST_RENDERED and (language := language or _parsed_as(text)):
        return _code(text, language)
    return as_written(text, is_fixed=bool(re.search(r"^[ \t]+\S", text, re.MULTILINE)))


def render_reply(text: str, is_talk: bool = True) -> Markup:
    """What a model wrote. Unless it `is_talk`, addressed to the user, it may as well be a script."""
    if len(text) > _LONGEST_RENDERED or _parsed_as(text):
        return render_text(text)
    tokens = _parser().parse(text)
    if any(token.markup == "+" for token in tokens):  # as in a diff, whose minus signs are no bullets
        return render_text(text)
    is_known = any(map(_is_only_markdown, _with_children(tokens)))
    may_have_comments = any(token.tag == "h1" for token in tokens)
    return _laid_out(text, tokens) if is_known or (is_talk and not may_have_comments) else render_text(text)


def render_note(note: NoteContent, links: Links) -> Markup:
    text = note.text
    if len(text) > _LONGEST_RENDERED or note.layout in ("plain", "fixed"):
        return as_written(text, is_fixed=note.layout == "fixed")
    if note.layout == "table":
        return _table(table_rows(text))
    if note.layout == "converted":
        text = re.sub(r"(?<!\\)((?:\\\\)*)<br>", r"\1&#10;", text)
        return _laid_out(text, _parser(is_cautious=False).parse(text), is_escaped=True)
    front = _FRONT_MATTER.match(text)
    text = text[front.end() :] if front else text
    body = _laid_out(text, _parser().parse(text, {"links": links}))
    return _code(front.group(), "yaml") + body if front else body


def as_written(text: str, is_fixed: bool = False) -> Markup:
    style = "written fixed" if is_fixed else "written"
    return Markup('<div class="{}" dir="auto">{}</div>').format(style, text)


def _is_only_markdown(token: Token) -> bool:
    """A script has comments that look like headings, and backticks of its own, but none of these."""
    is_list = token.type in ("bullet_list_open", "ordered_list_open") and token.markup in ("-", ".")
    return is_list or token.type in ("fence", "table_open", "strong_open", "link_open")


def _laid_out(text: str, tokens: Sequence[Token], is_escaped: bool = False) -> Markup:
    """In text that `is_escaped`, every sign of the writer's own has a backslash, and none is in doubt."""
    lines = re.split(r"\r\n|\r|\n", text)
    levels = sorted({token.tag for token in tokens if token.type == "heading_open"})
    starts = {index: token.map[0] for index, token in enumerate(tokens) if token.level == 0 and token.map}
    starts |= {0: 0, len(tokens): len(lines)}  # each block's first token, with its first line
    parts = []
    for start, end in pairwise(starts):
        block, source = tokens[start:end], "\n".join(lines[starts[start] : starts[end]]).strip("\n")
        if _drops_cells(block, lines) or (not is_escaped and _drops_signs(block, source)):
            parts.append(as_written(source, is_fixed=True))
        else:
            parts.append(_html(block, levels))
    return Markup().join(parts) or as_written(text)


def _drops_cells(block: Sequence[Token], lines: list[str]) -> bool:
    """Markdown cuts each row to the width of the header."""
    width = 0
    for token in block:
        if token.type == "table_open":
            width = 0
        elif token.type == "th_open":
            width += 1
        elif token.type == "tr_open" and token.map and width:
            row = lines[token.map[0]].strip().removeprefix("|").removesuffix("|")
            if len(re.split(r"(?<!\\)\|", row)) > width:
                return True
    return False


def _drops_signs(block: Sequence[Token], source: str) -> bool:
    """Each character must be shown, or be one that the block's layout stands for."""
    if any(token.type == "blockquote_open" for token in block) and _COMPARISON.search(source):
        return True
    left = Counter(re.sub(r"\s+", "", source))
    for token in _with_children(block):
        for mark in _MARKS.get(token.type, ""):
            left[mark] = 0
        left.subtract(_stands_for(token))
    if any(token.type == "table_open" for token in block):
        left["\\"] -= source.count("\\|")
    return any(count > 0 for count in left.values())


def _stands_for(token: Token) -> str:
    match token.type:
        case "text" | "code_block" | "fence":
            return token.info + token.content
        case "code_inline":
            return token.markup + token.content + token.markup
        case "heading_open" | "em_open" | "em_close" | "strong_open" | "strong_close" | "s_open" | "s_close":
            return token.markup
        case "link_open":
            return str(token.attrs["title"])
        case "list_item_open" if token.markup != "+":  # which is as often a plus
            box = "[xX]" if "checked" in token.meta else ""
            return (str(int(token.info)) if token.info else "") + token.markup + box
    return ""


def _with_children(tokens: Sequence[Token]) -> list[Token]:
    return [each for token in tokens for each in (token, *(token.children or ()))]


def _html(block: Sequence[Token], heading_levels: list[str]) -> Markup:
    block[0].attrSet("dir", "auto")
    for token in block:
        token.hidden = False  # a paragraph keeps its line breaks and indents, in a list too
        if token.type in ("heading_open", "heading_close"):
            # A screen reader's outline must show these as parts of the page's own sections.
            token.tag = f"h{min(heading_levels.index(token.tag) + 1 + _PAGE_HEADING_LEVELS, 6)}"
        if token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)  # the browser would renumber it
    return Markup(_parser().renderer.render(block, _parser().options, {}))


@cache
def _parser(is_cautious: bool = True) -> MarkdownIt:
    """In what people and models write, a backslash or an asterisk is often meant as it is."""
    parser = MarkdownIt("commonmark", {"html": False, "tasklists": True}).enable(["table", "strikethrough"])
    # Loading an image would tell its host what is in the address.
    parser.disable(["image", "reference", "lheading", "autolink"])
    parser.validateLink = lambda url: bool(_WEB_ADDRESS.match(url))  # type: ignore[method-assign]
    parser.add_render_rule("list_item_open", _list_item)
    parser.add_render_rule("fence", _code_block)
    parser.add_render_rule("code_block", _code_block)
    parser.add_render_rule("hardbreak", lambda *_: "\n")
    parser.add_render_rule("table_open", lambda *_: _TABLE_OPENS)
    parser.add_render_rule("table_close", lambda *_: _TABLE_CLOSES)
    if is_cautious:
        parser.disable(["escape", "entity", "newline"])
        parser.inline.ruler.at("emphasis", _cautious_emphasis)
        parser.inline.ruler.at("backticks", _cautious_code)
        parser.inline.ruler.at("link", _cautious_link)
    return parser


def _cautious_emphasis(state: StateInline, silent: bool) -> bool:
    """Only asterisks around words, so that `__init__`, `*.log` and `2*3*4` keep their signs."""
    start, known = state.pos, len(state.delimiters)
    if state.src[start] != "*" or not rules_inline.emphasis.tokenize(state, silent):
        return False
    for delimiter in state.delimiters[known:]:
        delimiter.open &= bool(_OPENS_EMPHASIS.match(state.src, start))
        delimiter.close &= bool(_CLOSES_EMPHASIS.match(state.src, start))
    return True


def _cautious_code(state: StateInline, silent: bool) -> bool:
    """A backtick inside a word is an apostrophe."""
    return not _ENDS_LATIN_WORD.match(state.src, state.pos) and rules_inline.backtick(state, silent)


def _cautious_link(state: StateInline, silent: bool) -> bool:
    """Only one that leads to the web or to a note, so that `handlers[name](event)` stays as it is."""
    found = _LINK.match(state.src, state.pos, state.posMax)
    if not found or state.src[state.pos - 1 : state.pos] == "!":
        return False
    target = found["name"] or found["to"]
    if found["to"] and _WEB_ADDRESS.match(target):
        address = target.split()[0]
    else:
        address = state.env["links"](target) if "links" in state.env else ""
    label = found["alias"] or found["name"] or found["text"]
    if not (address and label.strip()):
        return False
    if not silent:
        state.push("link_open", "a", 1).attrs = {"href": address, "title": target}
        state.push("text", "", 0).content = label
        state.push("link_close", "a", -1)
    state.pos = found.end()
    return True


def _code_block(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    info = tokens[index].info.strip()
    caption = Markup('<p class="quiet language">{}</p>').format(info) if info else Markup()
    return str(caption + _code(tokens[index].content, info.partition(" ")[0]))


def _code(code: str, language: str) -> Markup:
    inner = escape(code)
    with suppress(ClassNotFound):
        tokens = list(get_lexer_by_name(language, stripnl=False, ensurenl=False).get_tokens(code))
        # Some lexers skip what they do not understand.
        if "".join(text for _, text in tokens) == code.replace("\r\n", "\n"):
            inner = Markup(pygments.format(tokens, _FORMATTER))
    return Markup('<pre tabindex="0" dir="ltr"><code>{}</code></pre>').format(inner)


def _table(rows: list[list[str]]) -> Markup:
    lines: list[Markup] = []
    for row in filter(None, rows):
        cell = Markup("<td>{}</td>" if lines else "<th>{}</th>")
        lines.append(Markup("<tr>{}</tr>").format(Markup().join(map(cell.format, row))))
    return Markup(_TABLE_OPENS + "".join(lines) + _TABLE_CLOSES)


def _list_item(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """The library's checkbox has no name for a screen reader."""
    opening: str = renderer.renderToken(tokens, index, options, env)
    if "checked" not in tokens[index].meta:
        return opening
    name, sign = ("Done", "☑") if tokens[index].meta["checked"] else ("To do", "☐")
    return f'{opening}<span class="box" role="img" aria-label="{name}">{sign}</span>'


def _parsed_as(text: str) -> str:
    """The language whose own parser accepts the text, by its name in Pygments."""
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(text), dict | list):
            return "json"
    with (
        suppress(ValueError, SyntaxError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        # A word, a number or "Name: value" would parse too.
        for each in ast.parse(text).body:
            is_call = isinstance(each, ast.Expr) and isinstance(each.value, ast.Call)
            if is_call or not isinstance(each, ast.Expr | ast.AnnAssign):
                return "python"
    with suppress(ValueError, RecursionError):
        if "=" in text and tomllib.loads(text):
            return "toml"
    with suppress(ValueError, RecursionError, yaml.YAMLError):
        # Much prose is YAML too, but its "keys" have capitals or spaces.
        lines = text.splitlines()[:_LONGEST_YAML_SAMPLE]
        root = yaml.compose("\n".join(lines), yaml.BaseLoader)
        nodes: list[Any] = root.value if isinstance(root, yaml.SequenceNode) else [root]
        if len(lines) > 1 and nodes and all(isinstance(node, yaml.MappingNode) for node in nodes):
            keys = [str(key.value) for node in nodes for key, _ in node.value]
            return "yaml" if all(map(_YAML_KEY.fullmatch, keys)) else ""
    return ""
