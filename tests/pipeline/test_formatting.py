"""`copies.json` has the clipboard's flavours as Chromium, Firefox and Writer gave them for two documents."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talon_model.pipeline.changes.change import changes_between
from talon_model.pipeline.changes.copied_html import CopiedHtml
from talon_model.pipeline.changes.formatting import (
    WouldLose,
    carried_through,
    is_formatted,
    losses,
    markdown_as_html,
    rtf_is_formatted,
)
from talon_model.pipeline.document import Mark

COPIES = json.loads((Path(__file__).parents[1] / "cases/copies.json").read_text("utf-8"))
FIXES = {"teh": "the", "frist": "first", "itme": "item", "brake": "break", "a cel": "a cell"}
WORD = (
    "Version:1.0\r\nStartHTML:0000000105\r\nEndHTML:0000000400\r\nStartFragment:0000000200\r\n"
    "<html><head><style>p {{margin:0in}}</style><!--[if gte mso 9]><xml>teh</xml><![endif]--></head>"
    "<body><!--StartFragment-->{}<!--EndFragment--></body></html>\0"
)
WORD_ITEM = (
    "<p class=MsoListParagraph style='mso-list:l0 level1'><![if !supportLists]><span>·<span>&nbsp;&nbsp;"
    "</span></span><![endif]>teh\r\nitem<o:p></o:p></p>"
)
VS_CODE = (
    "<div style=\"color: #ccc;font-family: Consolas, 'Courier New', monospace;white-space: pre;\"><div>"
    '<span style="color: #569cd6;">def</span><span style="font-style: italic;"> # teh</span></div></div>'
)


def fixed(text):
    return re.sub("|".join(FIXES), lambda wrong: FIXES[wrong[0]], text)


def carried(html, text, new):
    return carried_through(html, text, changes_between(text, new))


@pytest.mark.parametrize("name", COPIES)
def test_a_real_copy_is_known_for_rich_or_plain(name):
    assert is_formatted(COPIES[name]["html"]) == name.endswith("rich")
    if "rtf" in COPIES[name]:
        assert rtf_is_formatted(COPIES[name]["rtf"]) == name.endswith("rich")


@pytest.mark.parametrize("name", COPIES)
def test_a_real_copy_changes_only_in_its_words(name):
    html, text = COPIES[name]["html"].replace("file:///", "https://a.example/"), COPIES[name]["text"]
    assert carried(html, text, fixed(text)) == fixed(html)


def test_an_image_that_is_only_a_temporary_file_is_not_carried():
    copy = COPIES["writer rich"]
    with pytest.raises(WouldLose, match="an image"):
        carried(copy["html"], copy["text"], fixed(copy["text"]))


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (VS_CODE, False),
        (WORD.format("<p class=MsoNormal><span lang=EN-US>Hi<o:p></o:p></span></p>"), False),
        (WORD.format(WORD_ITEM), True),
        ('<b style="font-weight:normal" id="docs-internal-guid"><span>Hi</span></b>', False),
        ('<span style="font-weight:700">Hi</span>', True),
        ('Hi <span style="color:red">Bob</span>', True),
        ("", False),
    ],
)
def test_is_formatted(html, expected):
    assert is_formatted(html) == expected


@pytest.mark.parametrize(
    ("rtf", "expected"),
    [
        (r"{\rtf1{\fonttbl\f0\fswiss Helvetica;}{\colortbl;\red0;}\f0\fs24\b0 Hi\par there}", False),
        (r"{\rtf1 Hi \b Bob\b0 .}", True),
        (r"{\rtf1 Hi {\cf2 Bob}.}", True),
        (r'{\rtf1{\field{\*\fldinst HYPERLINK "a"}{\fldrslt b}}}', True),
        (r"{\rtf1{\fonttbl{\f0\fnil Consolas;}}\cf1 def \cf2 f}", False),
        (r"}}{\rtf1 a \\b c", False),
    ],
)
def test_rtf_is_formatted(rtf, expected):
    assert rtf_is_formatted(rtf) == expected


def test_words_copy_loses_its_wrapper_and_keeps_its_list():
    html = carried(WORD.format(WORD_ITEM), "·\tteh item\r\n", "·\tThe item\r\n")
    assert html.startswith("<html>")
    assert html.endswith(WORD_ITEM.replace("teh", "The") + "</body></html>")


@pytest.mark.parametrize(
    ("html", "text", "new", "expected"),
    [
        ("We <b>is</b> late", "We is late", "We are late.", "We <b>are</b> late."),
        ("<b>t</b>eh end", "teh end", "the end", "<b>t</b>he end"),
        ("see <a href=x>plan</a>", "see plan", "see the plan", "see the <a href=x>plan</a>"),
        ("an <a href=x>mail</a>", "an mail", "an email", "an <a href=x>email</a>"),
        ("see <a href=x>hier</a>", "see hier", "see that", "see <a href=x>that</a>"),
        ("<i>a &lt; b</i>", "a < b", "a < b & <script>", "<i>a &lt; b &amp; &lt;script&gt;</i>"),
        ("<i>1 < 2 teh</i>", "1 < 2 teh", "1 < 2 the", "<i>1 < 2 the</i>"),
        ("<p>👩‍💻 <b>שלם</b></p>", "👩‍💻 שלם", "👩‍💻 שלום", "<p>👩‍💻 <b>שלום</b></p>"),
        ("<p>uno</p><p>dos</p>", "uno\n\ndos", "one\ntwo", "<p>one</p><p>two</p>"),
        ("<ul><li>teh</li></ul>", "  • teh", "  - the", "<ul><li>the</li></ul>"),
        ("<b>a</b> so<br>b", "a so\nb", "a so b", "<b>a</b> so b"),
    ],
)
def test_changes_are_carried_through(html, text, new, expected):
    assert carried(html, text, new) == expected


@pytest.mark.parametrize(
    ("html", "text", "new", "lost"),
    [
        ("Read <a href=x>this document</a> now", "Read this document now", "Lies es", "link 'this document'"),
        ("Read <a href=x>it</a> now", "Read it now", "Read now", "the link 'it'"),
        ("Do <b>not</b> go", "Do not go", "Stay", "the bold of 'not'"),
        ("uno <img src=x> dos", "uno  dos", "one two", "an image"),
        ("<ul><li>eggs</li><li>milk</li></ul>", "eggs\nmilk", "eggs and milk", "layout"),
        ("<b>other words</b>", "teh cat", "the cat", "layout"),
    ],
)
def test_what_cannot_be_kept_is_named(html, text, new, lost):
    with pytest.raises(WouldLose, match=lost):
        carried(html, text, new)


WORDS = st.lists(
    st.sampled_from(["teh", "the", "a", "&", "<", "שלום", "👍🏽", "cat,"]), min_size=1, max_size=6
)


@settings(derandomize=True, deadline=None)
@given(WORDS, WORDS, st.integers(0, 5))
def test_what_is_carried_shows_the_new_text_with_all_its_tags(old, new, bold):
    words = [word.replace("&", "&amp;").replace("<", "&lt;") for word in old]
    html = " ".join(f"<b>{word}</b>" if place == bold else word for place, word in enumerate(words))
    try:
        result = carried(html, " ".join(old), " ".join(new))
    except WouldLose:
        assert bold < len(old)
    else:
        assert CopiedHtml(result).text == " ".join(new)
        assert is_formatted(result) == is_formatted(html)


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("See this documents, it are \ufffc here.", []),
        ("See that document, it is \ufffc here!", []),
        ("Have a look at my attachment, it are \ufffc here.", ["the link 'this document'"]),
        ("See this document, it are here.", ["an image"]),
        ("See this document, it \ufffc here.", ["the bold of 'are'"]),
    ],
)
def test_losses(new, expected):
    text = "See this document, it are \ufffc here."
    marks = [Mark(4, 17, "link"), Mark(22, 25, "bold"), Mark(26, 27, "image")]
    assert losses(changes_between(text, new), marks) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Just words.\n\nTwo paragraphs.", None),
        ("2*3*4 and __init__ and snake_case_name", None),
        ("Thanks,\n- Bob", None),
        ("1984. A year.", None),
        ("<b>raw</b> <a@b.example>", None),
        ("```\n# a comment\n```", None),
        ("[x](javascript:alert(1))", None),
        ("Be **bold** <i>x</i>", "Be <strong>bold</strong> &lt;i&gt;x&lt;/i&gt;"),
        ("[a](https://a.example)", '<a href="https://a.example">a</a>'),
        ("- 2*3*4\n- \\\\host", "<ul>\n<li>2*3*4</li>\n<li>\\\\host</li>\n</ul>"),
        ("# Plan\na\nb", "<h1>Plan</h1>\n<p>a<br />\nb</p>"),
    ],
)
def test_markdown_as_html(text, expected):
    assert markdown_as_html(text) == expected


def test_a_table_becomes_one():
    assert "<td>2</td>" in markdown_as_html("| a | b |\n|---|---|\n| 1 | 2 |")


def test_a_block_may_be_reworded_but_the_cells_of_a_table_may_not_be_joined():
    text, marks = "Old title\nleft\nright", [Mark(0, 9, "heading"), Mark(10, 20, "table")]
    assert losses(changes_between(text, "A heading\nwest\neast"), marks) == []
    assert "tables" in losses(changes_between(text, "Old title\nleft and right"), marks)[0]
