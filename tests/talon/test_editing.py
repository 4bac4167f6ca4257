"""Editing from the words: in place where Talon has accessibility, and by keys on Linux."""

import threading

import pytest

from support.talon_stand_in.desktop import RichWindow

MAC, WINDOWS, LINUX = ["1.0", "mac"], ["0.4", "windows"], ["0.4", "linux"]
MAIL = 'Hi Sam,<br><br>🙂 See <b>teh budget</b> in <a href="x">this documnet</a>«» today.<br><br>Bye'
FIXED = "🙂 See the budget in this document today."
FIXED_MAIL = 'Hi Sam,<br><br>🙂 See <b>the budget</b> in <a href="x">this document</a> today.<br><br>Bye'


def on(*systems):
    return pytest.mark.parametrize("talon", systems, indirect=True, ids=lambda system: system[1])


@pytest.fixture
def mail(talon, server):
    server.script(FIXED)
    window = talon.desktop.open(RichWindow)
    window.show(MAIL)
    return window


@on(MAC, WINDOWS, LINUX)
def test_with_no_selection_the_paragraph_is_corrected_undone_and_redone_with_its_formatting(
    talon, home, mail
):
    before = mail.html
    assert talon.do("model fix grammar")["status"] == "done"
    assert mail.html == FIXED_MAIL
    talon.do("model undo")
    assert mail.html == before
    talon.do("model redo")
    assert mail.html == FIXED_MAIL
    assert any(key.startswith("shift-") for key in mail.keys) == (talon.platform == "linux")


@on(MAC, WINDOWS)
def test_the_user_goes_on_typing_during_a_request_and_before_an_undo(talon, server, mail):
    server.script({"content": FIXED, "gate": (gate := threading.Event())})
    talon.say("model fix grammar")
    talon.wait_until(lambda: server.requests)
    mail.anchor = mail.caret = 0
    talon.dictate("Oh. ")
    gate.set()
    talon.finish()
    assert (mail.html, mail.caret) == (f"Oh. {FIXED_MAIL}", 4)
    talon.dictate("Well. ")
    talon.do("model undo")
    assert mail.html == "Oh. Well. " + MAIL.replace("«»", "")


@on(MAC, LINUX)
def test_numbered_changes_are_rejected_before_the_paste_and_after_it(talon, mail):
    talon.do("model fix grammar to window")
    talon.do("model show changes")
    if talon.version == "1.0":
        looks = talon.popup().looks
        assert any("teh" in text and "strikethrough" in look for text, look in looks.items())
        assert any("the" in text and "underline" in look for text, look in looks.items())
    assert "documnet" in talon.shown() + str(talon.popup().buttons)
    talon.do("reject two")
    talon.do("paste response")
    assert mail.html == FIXED_MAIL.replace("document", "documnet")
    talon.do("model show changes")
    talon.do("accept two")
    assert mail.html == FIXED_MAIL
    talon.do("reject one")
    assert mail.html == FIXED_MAIL.replace("the budget", "teh budget")


@on(WINDOWS, LINUX)
def test_words_are_replaced_and_selected_with_no_model(talon, server, mail):
    talon.do("model replace budget with plan")
    assert mail.html == MAIL.replace("«»", "").replace("budget", "plan")
    talon.do("model select plan")
    assert (mail.selection, server.requests) == ("plan", [])


@on(MAC, LINUX)
def test_a_rewrite_that_would_lose_a_link_waits(talon, server, mail):
    server.script("Die Zahlen kommen heute.")
    before = mail.html
    assert talon.do("model please translate it into German")["status"] == "waiting"
    assert "would lose" in talon.shown() and mail.html == before


@on(MAC, WINDOWS)
def test_on_a_web_page_the_answer_is_shown(talon, server):
    page = talon.desktop.open(RichWindow, "Firefox", role="page")
    page.show("«teh cat» sat")
    server.script("The cat")
    talon.do("model fix grammar")
    assert "The" in talon.shown() and set(page.keys) <= {"ctrl-c"}


@on(MAC)
def test_a_password_is_not_sent(talon, server):
    talon.desktop.open(RichWindow, role="password").show("«hunter2»")
    assert "password" in talon.do("model fix grammar")["message"]
    assert server.requests == []


@on(WINDOWS)
def test_a_field_that_takes_only_part_is_put_back(talon, server):
    field = talon.desktop.open(RichWindow)
    field.show("«teh cat»")
    field.limit = 12
    talon.module("shared.text_field").TextField.patience = 0.3
    server.script("The cat, which is rather long")
    assert talon.do("model please make it longer")["status"] == "waiting"
    assert field.text == "teh cat"


@on(MAC)
def test_everyday_words_edit_or_tell(talon, server, mail):
    assert talon.do("model can you clean up the typos")["intent"] == "edit"
    assert mail.html == FIXED_MAIL
    server.script("It points to a budget.")
    assert talon.do("model what does this mean")["intent"] == "tell"
    assert "points to a budget" in talon.shown() and mail.html == FIXED_MAIL
    talon.do("never mind")
    talon.wait_until(lambda: not talon.popups)


@on(MAC, WINDOWS, LINUX)
def test_dictated_words_are_tidied_and_put_at_the_caret(talon, server, mail):
    mail.show("<b>Hi</b> Sam. «»")
    talon.do("model dictate um the budget is ready comma see below")
    assert (mail.html, server.requests) == ("<b>Hi</b> Sam. The budget is ready, see below", [])
    talon.do("model undo")
    assert mail.html == "<b>Hi</b> Sam. "


def test_replies_that_have_harmed_other_tools_users_never_reach_the_document(talon, server):
    editor, source, answer = (
        talon.desktop.window,
        "Send invoice 4471 now.",
        "Could you send invoice 4471 soon?",
    )
    for phrase, reply in [
        ("make softer", f"\u200b\n\u200b\n{answer}"),
        ("make softer", f"<source>\n{source}\n</source>\n\n{answer}"),
        ("make softer", f"Thinking Process:\n\n1. Read it.\n2. Draft it.\n3. Check it.\n\n{answer}"),
        ("make softer", " ".join([answer] * 60)),
        ("fix grammar formally", "I have corrected the grammar and made the tone more formal."),
    ]:
        editor.show(f"«{source}»")
        server.script(reply)
        status = talon.do(f"model {phrase}")["status"]
        assert (status, editor.text) in [("done", answer), ("waiting", source), ("failed", source)], reply


@on(MAC, LINUX)
def test_no_empty_line_appears_between_paragraphs(talon, server, mail):
    mail.show("«<i>teh</i> cat<br>teh dog»")
    server.script("the cat\nthe dog")
    talon.do("model fix grammar")
    assert mail.html == "<i>the</i> cat<br>the dog"
