"""A page shows the text that was written."""

import html
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talon_model.notes.ingest.reading import read_note
from talon_model.notes.passage import NoteContent
from talon_model.views.markup import render_note, render_reply, render_text

CODE = {
    "python": "# Set up\n\nclass A:\n    def __init__(self, *args, **kw):\n        self.n = 2*3*4\n",
    "json": '{"ignore": ["*.log", "*.tmp"], "a": "<b>&amp;</b>"}',
    "yaml": "# Jobs\n\nsteps:\n  - run: rm *.o *.a\n  - name: __all__\n",
    "toml": "[tool.ruff]\nline-length = 110",
    "bash": 'find . -name "*.log" -o -name "*.tmp" | xargs rm',
    "sql": "SELECT a*b, c*d\nFROM __t__\nWHERE x > 1",
    "typescript": "const area = (r) => {\n  return `${2*r*r}`;\n};",
    "c": "/**\n * Starts `it`.\n *\n * It never stops.\n */\nint main(void) {\n    char **argv, *p = *q;\n}",
    "html": "<ul>\n  <li>*a*</li>\n</ul>",
    "diff": "@@ -1 +1 @@\n- old\n+ new",
}
SIGNS = [
    "Call __init__ and _private_ first.",
    'Ignore "*.log" and "*.tmp", or *.o and *.a.',
    "So 2*3*4 is 24, and 2**3**2 is 512, and (a)*(b)*(c) is not.",
    "Pass *args and **kwargs to src/**/*.py and lib/**/*.js.",
    r"It is in C:\Users\_me\*new, or \\server\share.",
    "Write &amp; and &lt;b&gt; and <b>.",
    "[note]: remember",
    "Match ^[a-z0-9](-?[a-z0-9])*$ and call handlers[name](event), or ![a](b).",
    "> 38 C: call the doctor",
    "007. Bond",
    "It`s here and that`s that.",
    "## Press #",
    "| a | b |\n|---|---|\n| x | string | number |",
    "| a |\n|---|\n| x | - |",
    "Total\n-----",
    "Dear Sam,\n   see you at 5.\nAda",
]


def shown(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def render_markdown(text):
    return render_note(NoteContent(text=text, layout="markdown"), lambda target: "")


@pytest.mark.parametrize("language", CODE)
def test_code_is_whole_and_is_highlighted_if_its_language_is_known(language):
    code = CODE[language]
    for rendered in (render_text(code), render_reply(code, is_talk=False), render_text(code, language)):
        assert shown(rendered).rstrip("\n") == code.rstrip("\n")
    assert "<span" in render_text(code, language)
    assert ("<span" in render_text(code)) == (language in ("python", "json", "yaml", "toml"))


@pytest.mark.parametrize("is_talk", [True, False])
def test_a_scripts_comments_are_not_headings(is_talk):
    script = "# Install\n\nsudo apt install x\n\n## Run\n\necho `date`"
    assert shown(render_reply(script, is_talk)) == script


@pytest.mark.parametrize("render", [render_reply, render_markdown])
@pytest.mark.parametrize("text", [each for each in SIGNS if "Total" not in each])
def test_markdown_keeps_the_signs_that_are_not_markup(render, text):
    rendered = render(f"## Title\n\n**Note:** it is *so*.\n\n{text}")
    assert "<strong>Note:</strong> it is <em>so</em>" in rendered
    assert text in shown(rendered)


def test_a_plus_is_no_bullet():
    assert "+ 5 degrees" in shown(render_markdown("# Weather\n\n+ 5 degrees"))


PIECES = [
    *SIGNS,
    *"[]()|*_`~#>+-\\<&;:!$^=\"'",
    *("\n", "\n", "\n\n", "\r\n", " ", "    ", "\t", "word", "é", "7", "1. ", "- ", "> ", "## ", "**", "```"),
    *(
        "\n```console\n$ ",
        "\n| a | b |\n|---|---|\n| ",
        "[x]: y",
        "](https://a.org",
        "&amp;",
        "<b>",
        "[[",
        "]]",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
# The signs that each element stands for. A page that lacks the element must show them all.
LAYOUT = {
    "<h": "#",
    "<ul": "-*",
    "<ol": ".)",
    "<blockquote": ">",
    "<table": "|-:\\",
    "<hr": "-*_",
    "<em": "*",
    "<strong": "*",
    "<s>": "~",
    "<code": "`~",
    "<a ": "[]()",
    'class="box"': "[]x",
}


@settings(max_examples=600, deadline=None, derandomize=True, database=None)
@given(TEXTS, st.sampled_from([render_reply, render_markdown, lambda text: render_reply(f"- a\n\n{text}")]))
def test_layout_takes_only_the_signs_that_it_stands_for(text, render):
    rendered = str(render(text))
    kept = shown(rendered) + html.unescape("".join(re.findall('(?:title|value)="([^"]*)"', rendered)))
    lost = Counter("".join(text.split())) - Counter(kept)
    assert set(lost) <= {sign for element, signs in LAYOUT.items() if element in rendered for sign in signs}


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(TEXTS, st.sampled_from(["", "console", "bash", "raw", "robotframework", "no-such"]))
def test_what_is_not_known_to_be_markdown_is_shown_exactly(text, language):
    assert shown(render_text(text, language)).split() == text.split()


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("- Cost: 5\n- Time: 3", "<ul"),
        ("## Why\n\nOne process owns all of the state and work;\nhosts are thin.", "<h3"),
        ("Use `f(x)` here.", "<code>f(x)"),
        ("| a | b |\n|---|---|\n| f(x) | 1 \\| 2 |", "1 | 2</td>"),
        ("Run it:\n\n```sh\nls -l\n```", ">sh</p><pre"),
        ("3. c\n7. g", 'value="7"'),
        ("- [x] done\n- [ ] not", 'aria-label="To do"'),
        ("> To be\n> or not", "<blockquote"),
        ("See [the **maker**](https://example.org/a_b).", 'href="https://example.org/a_b"'),
        ("这是**重点**内容", "<strong>"),
    ],
)
def test_markdown_is_laid_out(text, tag):
    assert tag in render_reply(text)


@pytest.mark.parametrize(
    "text", ["[" * 50_000, "*a " * 30_000, "a: &a [*a]\nb: c", "\0", "a(" * 30_000, "", "> " * 999]
)
def test_odd_text_is_still_shown(text):
    assert render_reply(text).startswith("<")


@pytest.mark.parametrize(
    ("name", "content", "parts"),
    [
        ("n.txt", "- a_b_\n    *c*", ["- a_b_\n    *c*"]),
        (
            "n.csv",
            "item;price\n'tea';1,5\nmilk;2;extra\n",
            ["<td>1,5</td>", "&#39;tea&#39;", "<td>extra</td>"],
        ),
        ("n.md", "---\ntags: [a]\n---\n[site](https://example.org)", ['href="https://example.org"', "tags"]),
        ("n.md", "See [[Flat|the flat]] and [b](gone.md)", [">the flat</a>", "[b](gone.md)"]),
        (
            "n.rtf",
            r"{\rtf1 > 38 C *now*\par\trowd\cellx1000\cellx2000 Ann | main\cell $300\line due\cell\row}",
            ["&gt; 38 C *now*", "<td>Ann | main</td>\n<td>$300\ndue</td>"],
        ),
        (
            "n.html",
            "<p>&gt; 38 C *now* &amp;lt;</p><table><tr><td>Ann | main</td><td>$300</td></tr></table>",
            ["&gt; 38 C *now* &amp;lt;", "<td>Ann | main</td>\n<td>$300</td>"],
        ),
        ("n.eml", "Subject: Hi\n\n> 38 C\n# 1 *now*", ["&gt; 38 C\n# 1 *now*"]),
    ],
)
def test_a_note_is_shown_as_it_was_written(tmp_path, name, content, parts):
    (tmp_path / name).write_text(content)
    rendered = render_note(
        read_note(tmp_path / name, frozenset()), lambda target: "/flat" * (target == "Flat")
    )
    assert [part for part in parts if part not in rendered] == []
