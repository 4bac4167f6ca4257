"""The effects on a field, as the engine would send them: through accessibility, and by keys."""

import pytest

from support.talon_stand_in.accessibility import MacElement
from support.talon_stand_in.desktop import RichWindow

BOTH = pytest.mark.parametrize("talon", [["1.0", "mac"], ["0.4", "windows"]], indirect=True, ids="".join)
MAC = pytest.mark.parametrize("talon", [["1.0", "mac"]], indirect=True, ids="".join)
MAIL = '🙂 Hi,<br>see <b>teh</b> <a href="x">documnet</a>«» now.'


@pytest.fixture
def mail(talon):
    window = talon.desktop.open(RichWindow)
    window.show(MAIL)
    return window


def correct(talon, document, **words):
    changes = [{"start": document["text"].index(old), "old": old, "new": new} for old, new in words.items()]
    return talon.effect("apply", snapshot=document["snapshot"], changes=changes, select=None)


def read(talon):
    return talon.effect("document", reach="near")["document"]


@BOTH
def test_offsets_count_code_points_and_nothing_is_pressed(talon, mail):
    document = read(talon)
    assert (document["text"], document["start"], document["end"]) == (mail.text, mail.caret, mail.caret)
    assert document["marks"] == [{"start": 14, "end": 22, "kind": "link"}]
    assert mail.keys == []


@pytest.mark.parametrize("is_web", [True, False])
@BOTH
def test_only_the_words_change(talon, mail, is_web):
    mail.is_web = is_web
    assert "error" not in correct(talon, read(talon), teh="the", mne="men")
    assert mail.html == '🙂 Hi,<br>see <b>the</b> <a href="x">document</a> now.'
    assert mail.marked.endswith("document«» now.")


@MAC
def test_a_line_break_is_never_typed(talon, mail):
    talon.desktop.clipboard = {"text": "OLD"}
    correct(talon, read(talon), now="now,\nplease")
    assert mail.text.endswith("now,\nplease.") and "enter" not in mail.keys
    assert talon.desktop.clipboard == {"text": "OLD"}


@BOTH
def test_a_field_that_has_lost_the_focus_gets_no_keys(talon, mail, monkeypatch):
    document = read(talon)
    monkeypatch.setattr(RichWindow, "has_focus", False)
    assert "focus" in correct(talon, document, teh="the")["error"]
    assert mail.keys == []


@MAC
def test_a_field_that_miscounts_is_left_unharmed_and_then_worked_by_keys(talon, mail, monkeypatch):
    monkeypatch.setattr(talon.module("shared.text_field").TextField, "patience", 0.1)
    mail.drift, mail.is_web, before = 1, False, mail.html
    monkeypatch.setattr(MacElement, "_string_for", lambda *_: None)
    assert "did not select" in correct(talon, read(talon), teh="the")["error"]
    assert (mail.html, read(talon)) == (before, None)


@MAC
def test_a_program_that_alters_what_is_typed_gets_a_paste(talon, mail):
    mail.curls_quotes = True
    assert "error" not in correct(talon, read(talon), now="now's")
    assert mail.text.endswith("now's.")


@BOTH
def test_a_password_is_never_read(talon):
    field = talon.desktop.open(RichWindow, role="password")
    field.show("«hunter2»")
    assert (read(talon)["secret"], read(talon)["text"]) == (True, "")
    assert "password" in talon.effect("read", source="selection")["error"]
    assert field.keys == []


@BOTH
def test_a_web_page_cannot_be_edited(talon):
    talon.desktop.open(RichWindow, "Safari" if talon.platform == "mac" else "msedge", role="page").show(
        "Read «this»."
    )
    document = read(talon)
    assert (document["editable"], document["text"][document["start"] : document["end"]]) == (False, "this")


@MAC
def test_each_field_that_offers_too_little_falls_back(talon):
    for name, offers, text in [("Mail", False, MAIL), ("Code", True, MAIL), ("Safari", True, "\u200b«»")]:
        talon.desktop.open(RichWindow, name, has_accessibility=offers).show(text)
        assert read(talon) is None
    hidden = talon.desktop.open(RichWindow)
    hidden.show(MAIL)
    hidden.height = 1
    assert read(talon) is None


@BOTH
def test_by_keys_formatting_travels_both_ways(talon, mail):
    mail.show("é <b>«teh»</b> cat")
    html = talon.effect("read", source="selection")["html"]
    assert html.startswith("<") and "<b>teh</b>" in html and "cat" not in html
    talon.effect("paste", text="thé", html="<i>thé</i>", how="replace", expect="teh")
    assert mail.html == "é <i>thé</i> cat"


@pytest.mark.parametrize(("source", "first"), [("line", ""), ("paragraph", "two\n")])
def test_by_keys_a_line_or_paragraph_is_found_however_it_wraps(talon, source, first):
    editor, words = talon.desktop.open(), "word " * 30
    editor.width = 40
    editor.show(f"one\n\ntwo\n{words}«»{words}\n\nfour")
    reply = talon.effect("read", source=source)
    assert (reply["text"], reply["caret"]) == (first + words * 2, len(first + words))
    assert editor.marked == f"one\n\ntwo\n{words}«»{words}\n\nfour"


@pytest.mark.parametrize("name", ["Code", "Notepad++"])
@pytest.mark.parametrize(
    "marked", ["«»\nOne.\nTwo.", "\n«»\nOne.", "One.\n«»\nTwo.", "One.\n«»", "«\nOne.»", "One.«\n»Two."]
)
def test_by_keys_an_empty_line_is_read_as_it_is_in_an_editor_that_copies_it(talon, name, marked):
    editor = talon.desktop.open(name=name, copies_lines=True)
    editor.show(marked)
    document = talon.effect("read", source="document")["document"]
    assert (document["text"], [document["start"], document["end"]]) == (editor.text, editor.span)
    assert editor.marked == marked


@pytest.mark.parametrize("missed", [{1}, {2}, {1, 2}])
def test_by_keys_a_copy_that_is_missed_is_never_taken_for_the_documents_edge(talon, monkeypatch, missed):
    editor, copies = talon.desktop.open(), iter(range(99))
    editor.show("One cat. Two «»cat end.")
    obey = editor._obey
    monkeypatch.setattr(
        editor, "_obey", lambda key: (key == "ctrl-c" and next(copies) in missed) or obey(key)
    )
    reply = talon.effect("read", source="field")
    assert "too slow" in reply["error"] if len(missed) > 1 else reply["text"] == editor.text


def test_by_keys_a_sentence_is_corrected_from_the_space_after_it(talon, server):
    editor = talon.desktop.open()
    editor.show("Hi. See teh cat. «»")
    server.script("See the cat.")
    talon.do("model fix grammar sentence")
    assert editor.marked == "Hi. See the cat. «»"


def test_by_keys_a_field_keeps_its_kind_of_line_end(talon):
    editor = talon.desktop.open()
    editor.show("«one\r\ntwo»")
    talon.effect("paste", text="One\nTwo", how="replace", expect="one\ntwo")
    assert editor.text == "One\r\nTwo"


@pytest.mark.parametrize("marked", ["One.\n«»\nTwo.", "«»\nTwo.", "One.\n «» \nTwo."])
def test_by_keys_a_blank_line_is_no_paragraph(talon, marked):
    talon.desktop.open().show(marked)
    assert talon.effect("read", source="paragraph")["text"] == ""


def test_by_keys_a_selection_whose_first_copy_is_missed_is_still_what_is_edited(talon, server, monkeypatch):
    editor, copies = talon.desktop.open(), iter(range(99))
    editor.show("One teh cat. «Two teh» cats.")
    obey = editor._obey
    monkeypatch.setattr(editor, "_obey", lambda key: (key == "ctrl-c" and next(copies) == 0) or obey(key))
    server.script("Two the")
    talon.do("model fix grammar")
    assert editor.text == "One teh cat. Two the cats."


@pytest.mark.parametrize("selected", [1, 8, 16, 26])
@pytest.mark.parametrize(("phrase", "word"), [("model undo", "teh"), ("paste response", "the")])
def test_by_keys_one_phrase_mends_a_key_that_comes_while_text_is_being_selected(
    talon, server, monkeypatch, selected, phrase, word
):
    editor, wrong = talon.desktop.open(), "We sent teh parcel to you."
    editor.show(f"Top.\n\n{wrong}«»")
    obey = editor._obey

    def obey_and_type(key):
        obey(key)
        if (
            key == "shift-left"
            and editor.selection == wrong[-selected:]
            and editor.keys[-2:] != ["shift-home", key]
        ):
            monkeypatch.setattr(editor, "_obey", obey)
            editor.type("7")

    monkeypatch.setattr(editor, "_obey", obey_and_type)
    server.script(wrong.replace("teh", "the"))
    talon.do("model fix grammar")
    talon.do(phrase)
    assert "7" in editor.text
    assert editor.text.replace("7", "") == f"Top.\n\nWe sent {word} parcel to you."
