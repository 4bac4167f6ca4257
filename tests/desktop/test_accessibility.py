"""The `document` and `apply` effects in real programs, whose whole documents are compared."""

from itertools import count

import pytest

from support.hands import Hands
from support.programs import IMAGE
from support.waiting import wait_until
from talon_model.base.errors import HostError
from talon_model.hosts.os.atspi.bus import Bus, Refused
from talon_model.hosts.os.atspi.web import WebField

LINK = '<a href="http://127.0.0.1/plan">'
LETTER = (
    f"<p>Hi 😀 Sam, <b>teh budget</b> is in {LINK}this documen</a>. {IMAGE} Thanks</p>"
    "<ul><li>frist item</li><li>two<br>lines</li></ul><p>last</p>"
)
TEXT = "Hi 😀 Sam, teh budget is in this documen. \ufffc Thanks\nfrist item\ntwo\nlines\nlast"
BROWSERS = ["chromium", "firefox"]


@pytest.fixture
def hands(accessible_hands):
    return accessible_hands


def showing(hands, words, reach="all"):
    """The document, once the program has told accessibility of it."""
    return wait_until(lambda: (found := hands.document(reach)) and words in found["text"] and found, 60)


def selected(hands):
    document = hands.document()
    return document["text"][document["start"] : document["end"]]


@pytest.mark.parametrize("name", [*BROWSERS, "writer"])
def test_a_formatted_letter_is_read_edited_and_put_back(programs, hands, author, name):
    program = getattr(programs, name).edit(LETTER)
    document = showing(hands, TEXT)
    marks = [(mark["kind"], TEXT[mark["start"] : mark["end"]]) for mark in document["marks"]]
    assert (document["text"], document["rich"], document["whole"]) == (TEXT, True, True)
    assert marks[:3] == [("bold", "teh budget"), ("link", "this documen"), ("image", "\ufffc")]
    assert marks[3:] == [("list item", "frist item"), ("list item", "two\nlines")]

    hands.apply(select=[14, 31])
    assert selected(hands) == "budget is in this"
    programs.desktop.copy(b"OLD")
    changes = [("teh", "The"), ("is in", "is in a"), ("documen", "document"), ("frist", "first")]
    author.change(*changes, ("last", "Läst 👍🏽 שלום"))
    assert program.content() == (
        f"<p>Hi 😀 Sam, <b>The budget</b> is in a {LINK}this document</a>. {IMAGE} Thanks</p>"
        "<ul><li>first item</li><li>two<br>lines</li></ul><p>Läst 👍🏽 שלום</p>"
    )
    assert (selected(hands), programs.desktop.clipboard()) == ("budget is in a this", b"OLD")

    assert author.undo() == "Restored the original."
    assert program.content() == LETTER


@pytest.mark.parametrize("name", [*BROWSERS, "writer"])
def test_paragraphs_are_joined_removed_and_added(programs, hands, author, name):
    program = getattr(programs, name).edit("<p>one</p><p>two <b>b</b></p><p>gone</p><ul><li>a z</li></ul>")
    showing(hands, "gone")
    programs.desktop.copy(b"OLD")
    author.change(("\n", " "), ("gone\n", ""), ("a z", "a\nz"))
    items = "<li>a<br>z</li>" if name == "firefox" else "<li>a</li><li>z</li>"
    assert program.content() == f"<p>one two <b>b</b></p><ul>{items}</ul>"
    assert programs.desktop.clipboard() == b"OLD"


def test_a_paragraph_that_goes_while_it_is_read_does_not_stop_the_edit(programs, hands, monkeypatch):
    writer = programs.writer.edit("<p>one</p><p>two</p>")
    document = showing(hands, "one\ntwo")
    ask, refusals = Bus.ask, [Refused()]

    def ask_of_one_that_has_gone(bus, question):
        if b"GetRelationSet" in question and refusals:
            raise refusals.pop()
        return ask(bus, question)

    monkeypatch.setattr(Bus, "ask", ask_of_one_that_has_gone)
    hands.do("apply", snapshot=document["snapshot"], changes=[{"start": 3, "old": "\n", "new": " "}])
    assert (writer.content(), refusals) == ("<p>one two</p>", [])


@pytest.mark.parametrize("name", BROWSERS)
def test_right_to_left_text_and_tables_are_edited(programs, hands, author, name):
    page = '<p dir="rtl">שלום {} ' + LINK + "{}</a> מאד</p><table><tbody><tr><td>{}</td></tr></tbody></table>"
    browser = getattr(programs, name).edit(page.format("עולם", "טוב", "teh"))
    showing(hands, "שלום")
    author.change(("עולם", "עולמי"), ("טוב", "טובה"), ("teh", "the"))
    assert browser.content() == page.format("עולמי", "טובה", "the")


@pytest.mark.parametrize("name", BROWSERS)
def test_the_spaces_beside_formatting_stay_plain_ones(programs, hands, author, name):
    page = "<p>{} <b>{}</b> {} " + LINK + "{}</a> {}.</p>"
    before, after = (
        ("it go", "teh", "very big", "plans", "ere"),
        ("it goes", "the", "big", "plan", "now here"),
    )
    browser = getattr(programs, name).edit(page.format(*before))
    showing(hands, "very big")
    author.change(*zip(before, after, strict=True))
    assert browser.content() == page.format(*after)


@pytest.mark.parametrize("name", BROWSERS)
def test_text_is_added_beside_an_image_and_the_image_is_removed(programs, hands, name):
    browser = getattr(programs, name).edit(f"<p>a {IMAGE}</p><p>b{IMAGE}c</p>")
    showing(hands, "a \ufffc\nb")
    hands.apply(("a \ufffc|", "!"), ("b|\ufffc", ""))
    assert browser.content() == f"<p>a {IMAGE}!</p><p>bc</p>"


@pytest.mark.parametrize("name", ["chromium", "writer"])
def test_a_long_document_is_read_near_the_caret_or_whole(programs, hands, name):
    page = "".join(f"<p>line {number}.</p>" for number in range(60))
    program = getattr(programs, name).edit(page)
    whole = showing(hands, "line 59.")
    hands.apply(select=[whole["text"].index("50.")] * 2)
    near = hands.document("near")
    assert (near["text"].split("\n"), near["whole"]) == ([f"line {n}." for n in range(48, 53)], False)
    assert near["field"] == whole["field"]
    hands.apply(("51", "fifty-one"), reach="near")
    hands.apply(("line 1.", "line one."))
    assert program.content() == page.replace("51", "fifty-one").replace("line 1.", "line one.")
    near = hands.document("near")
    assert near["text"][near["start"] :].startswith("50.")


@pytest.mark.parametrize("name", BROWSERS)
def test_plain_controls_are_edited_around_emoji(programs, hands, name):
    browser = getattr(programs, name).show("<textarea>a 😀😀 teh\ncd\n</textarea>")
    document = showing(hands, "teh")
    assert (document["text"], document["rich"], document["multiline"]) == ("a 😀😀 teh\ncd\n", False, True)
    hands.apply(("teh", "the"), ("cd\n", "x\n\ty\n"))
    assert browser.content() == "a 😀😀 the\nx\n\ty\n"

    browser.show('<form onsubmit="this.remove()"><input value="Thanks 😀"></form>')
    browser.run("(field = field.firstChild).focus()")
    wait_until(lambda: not showing(hands, "Thanks")["multiline"])  # The page has the focus at first.
    programs.desktop.press("ctrl+a")
    wait_until(lambda: selected(hands) == "Thanks 😀")
    hands.apply(("Thanks 😀", "Thank you 🙏"))
    assert (browser.content(), selected(hands)) == ("Thank you 🙏", "Thank you 🙏")


def test_nothing_is_typed_over_an_old_selection_that_ends_in_the_same_emoji(programs, hands, monkeypatch):
    browser = programs.chromium.show('<input value="Well done 😀">')
    showing(hands, "Well done")
    programs.desktop.press("ctrl+a")
    wait_until(lambda: selected(hands) == "Well done 😀")
    select, tries = WebField._select_in, count()
    monkeypatch.setattr(WebField, "_select_in", lambda *place: next(tries) and select(*place))
    hands.apply(("done 😀", "played"))
    assert browser.content() == "Well played"


@pytest.mark.parametrize("name", BROWSERS)
def test_a_failure_halfway_brings_back_the_link_that_was_removed(programs, hands, name):
    page = f"<p>one two</p><p>see {LINK}this</a></p><ul><li>an item</li></ul>"
    browser = getattr(programs, name).edit(page)
    browser.run(
        "field.onbeforeinput = field.onpaste = event => event.inputType?.match('delete|history') != null"
    )
    showing(hands, "an item")
    with pytest.raises(HostError, match=r"It may be full\.$"):
        hands.apply(("two", "Q"), (" this\nan", ""))
    assert browser.content() == page


def test_a_short_word_before_bold_text_is_no_bullet(programs, hands):
    programs.writer.edit("<p>I <b>think</b></p><p>😀 <b>so</b></p><ul><li>3 <b>apples</b></li></ul>")
    assert showing(hands, "apples")["text"] == "I think\n😀 so\n3 apples"


def test_a_field_that_bars_pasting_is_typed_into(programs, hands):
    browser = programs.chromium.show('<textarea onpaste="return false">call me</textarea>')
    showing(hands, "call me")
    hands.apply(("me", "us"))
    assert browser.content() == "call us"


def test_a_hidden_field_that_only_catches_keys_is_no_document(programs, hands):
    programs.chromium.show('<textarea style="width: 1px; height: 1px; padding: 0; border: 0">part</textarea>')
    wait_until(lambda: hands.document() is None)


def test_a_field_that_lost_the_focus_gets_no_keys(programs, hands):
    browser = programs.chromium.show("<textarea>teh one</textarea><textarea>other</textarea>")
    snapshot = showing(hands, "teh one")["snapshot"]
    browser.run("field.nextSibling.focus()")
    showing(hands, "other")
    with pytest.raises(HostError, match="Another field"):
        hands.do("apply", snapshot=snapshot, changes=[{"start": 0, "old": "teh", "new": "the"}])
    assert browser.run("[field.value, field.nextSibling.value]") == ["teh one", "other"]


def test_a_host_that_starts_after_the_field_got_the_focus_finds_it(programs, hands):
    editor = programs.desktop.mousepad("thé 😀 cta\nsat", select=False)
    showing(hands, "cta")
    late = Hands()
    try:
        assert late.document()["line"] == [0, 9]
        late.apply(("cta\nsat", "cat 🐈\n\nsat."))
    finally:
        late.close()
    assert editor.text() == "thé 😀 cat 🐈\n\nsat."


def test_a_program_without_accessibility_has_no_document(programs, hands):
    programs.desktop.mousepad("accessible", select=False)
    showing(hands, "accessible")
    programs.desktop.quirky_editor("drawn by Tk")
    assert hands.document() is None
