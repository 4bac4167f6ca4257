"""`model --desktop` in real programs, from the words to the whole document, formatting included."""

import json
import os
import signal
import threading
import time

import pytest

from support.home import Home
from support.model_server import ModelServer
from support.programs import IMAGE
from support.system import ROOT
from support.waiting import wait_until

LINK = '<a href="http://127.0.0.1/plan">'
LETTER = (
    f"<p>Hi Sam, <b>{{}} budget</b> is in {LINK}this {{}}</a>. {IMAGE}</p><ul><li>the {{}} item</li></ul>"
)
WRONG, RIGHT = LETTER.format("teh", "documnet", "frist"), LETTER.format("the", "document", "first")
CORRECTED = "Hi Sam, the budget is in this document.\n\nthe first item"
POPUP = "talon-model popup"
CASES = map(json.loads, (ROOT / "tests/cases/edits.jsonl").read_text("utf-8").splitlines())
JUNK = [case for case in CASES if case["kind"] == "junk"]


class User:
    def __init__(self, home, desktop):
        self.home, self.server, self.desktop = home, home.server, desktop

    def say(self, words, reply=None, status="done"):
        if reply:
            self.server.script(reply)
        result = self.home.say(words, None, "--desktop")
        assert result["status"] == status, result["message"]
        return result

    def say_while(self, words, reply, meanwhile):
        asked, gate = len(self.server.requests), threading.Event()
        self.server.script({"content": reply, "gate": gate})
        command = self.home.start("--desktop", "--json", words)
        wait_until(lambda: len(self.server.requests) > asked, seconds=60)
        meanwhile()
        gate.set()
        return json.loads(command.communicate(timeout=90)[0])

    def type(self, text, *keys_before):
        self.desktop.xdotool("key", *keys_before, "type", text)


@pytest.fixture(scope="module")
def resident(tmp_path_factory, programs):
    with ModelServer() as server:
        home = Home(tmp_path_factory.mktemp("in-place") / "home", server)
        home.env |= programs.desktop.variables
        user = User(home, programs.desktop)
        user.say("cancel")  # which switches accessibility on, before any program starts
        yield user
        home.quit()


@pytest.fixture
def user(resident):
    resident.server.requests.clear()
    yield resident
    resident.say("cancel")


@pytest.mark.parametrize("name", ["chromium", "firefox", "writer"])
def test_r59_a_proofread_letter_keeps_its_formatting_through_undo_and_redo(user, programs, name):
    program = getattr(programs, name).edit(WRONG)
    program.select_all()
    user.desktop.copy(b"OLD")
    result = user.say("fix grammar", CORRECTED)
    assert [change["new"] for change in result["changes"]] == ["the", "document", "first"]
    assert program.content() == RIGHT
    user.type(" now", "Right", "ctrl+End")
    wait_until(lambda: " now" in program.content())
    user.say("undo")
    assert program.content() == WRONG.replace("item", "item now")
    user.say("redo")
    assert (program.content(), user.desktop.clipboard()) == (RIGHT.replace("item", "item now"), b"OLD")


def test_with_nothing_selected_the_carets_paragraph_is_edited(user, programs):
    editor = user.desktop.mousepad("teh first\n\nteh 😀 second\n\nteh third", select=False)
    user.desktop.press("Down", "Down", "Right")
    user.say("fix grammar", "the 😀 second")
    assert "first" not in user.server.requests[-1]["messages"][-1]["content"]
    assert editor.text() == "teh first\n\nthe 😀 second\n\nteh third"

    browser = programs.chromium.edit("<p>teh one</p><p><b>teh</b> two</p>")
    browser.select("two", caret=True)
    user.say("fix grammar", "the two")
    assert browser.content() == "<p>teh one</p><p><b>the</b> two</p>"


def test_r60_two_paragraphs_stay_two(user, programs):
    browser = programs.chromium.edit("<p>teh one</p><p>teh two</p>")
    browser.select_all()
    user.say("fix grammar", "the one\n\nthe two")
    assert browser.content() == "<p>the one</p><p>the two</p>"


def test_the_user_keeps_typing_during_a_request_and_keeps_the_caret(user, programs):
    browser = programs.chromium.show("<textarea rows=5>Dear\n\nwe was late</textarea>")
    browser.select("we was late")

    def write_on():
        user.type(" Sam", "ctrl+Home", "End")
        wait_until(lambda: "Sam" in browser.content())
        browser.settle()

    assert user.say_while("fix grammar", "we were late", write_on)["status"] == "done"
    user.type(",", "shift")
    wait_until(lambda: "," in browser.content())
    assert browser.content() == "Dear Sam,\n\nwe were late"


def test_an_answer_waits_if_its_own_range_has_changed(user):
    editor = user.desktop.mousepad("we was late")
    result = user.say_while("fix grammar", "we were late", lambda: user.type("not ", "End", *["Left"] * 4))
    assert (result["status"], editor.text()) == ("waiting", "we was not late")


@pytest.mark.parametrize(("killed", "phrase"), [("engine", "paste response"), ("desktop", "undo")])
def test_one_phrase_mends_hundreds_of_changes_that_a_kill_has_cut_short(user, programs, killed, phrase):
    wrong = "".join(f"<p>Item {number}: {'we sent teh box, ' * 5}sadly.</p>" for number in range(40))
    writer, log = programs.writer.edit(wrong), user.home.path / "undo.json"
    user.say("forget history")
    process = json.loads(next(user.home.path.glob(f"{killed}*.json")).read_text())["pid"]
    command = user.home.start("--desktop", "change every teh to the")
    wait_until(log.exists, seconds=60)
    time.sleep(0.1)
    os.kill(process, signal.SIGKILL)
    command.communicate(timeout=90)
    user.say(phrase)
    assert writer.content() == (wrong if phrase == "undo" else wrong.replace("teh", "the"))


def test_a_change_is_rejected_and_accepted_after_the_paste(user, programs):
    browser = programs.chromium.edit(WRONG)
    browser.select_all()
    user.say("fix grammar", CORRECTED)
    user.home.say("show changes", None, "--desktop")
    user.home.say("reject two", None, "--desktop")
    assert browser.content() == LETTER.format("the", "documnet", "first")
    user.home.say("accept two", None, "--desktop")
    assert browser.content() == RIGHT


def test_words_are_replaced_and_selected_with_no_model(user, programs):
    writer = programs.writer.edit(f"<p>Meet on <b>Monday</b> at {LINK}the office</a>.</p>")
    user.say("replace monday with Friday")
    user.say("select office")
    user.desktop.press("ctrl+c")
    wait_until(lambda: user.desktop.clipboard() == b"office")
    assert writer.content() == f"<p>Meet on <b>Friday</b> at {LINK}the office</a>.</p>"
    assert user.server.requests == []


def test_a_rewrite_that_would_lose_a_link_is_held(user, programs):
    page = f"<p>When you have a moment, please do look at {LINK}the plan</a> for us.</p>"
    browser = programs.chromium.edit(page)
    browser.select_all()
    assert "link" in user.say("make shorter", "Please look.", status="waiting")["message"]
    assert browser.content() == page
    user.say("paste response")
    assert browser.run("[field.innerText, field.querySelector('a')]") == ["Please look.", None]
    user.say("undo")
    assert browser.content() == page


@pytest.mark.parametrize("name", ["chromium", "firefox", "writer"])
def test_markdown_arrives_as_rich_text(user, programs, name):
    program = getattr(programs, name).edit("<p>apples and pears</p>")
    program.select_all()
    user.desktop.copy(b"OLD")
    user.say("format bullets", "- **apples**\n- pears")
    content = program.content()
    assert ("<li>" in content, "*" in content, " and " in content) == (True, False, False)
    assert user.desktop.clipboard() == b"OLD"
    user.say("undo")
    assert program.content() == "<p>apples and pears</p>"


def test_markdown_stays_as_it_is_in_a_plain_field(user, programs):
    browser = programs.firefox.show("<textarea>apples and pears</textarea>")
    browser.select_all()
    user.say("format bullets", "- **apples**\n- pears")
    assert browser.content() == "- **apples**\n- pears"


@pytest.mark.parametrize("case", JUNK, ids=["r51", "r52", "r53", "r54", "r55"])
def test_what_is_no_answer_never_reaches_the_document(user, programs, case):
    browser = programs.chromium.show(f"<textarea>{case['selection']}</textarea>")
    browser.select_all()
    user.server.script(case["reply"])
    is_held = user.home.say(case["phrase"], None, "--desktop")["status"] == "waiting"
    assert browser.content() == (case["selection"] if is_held else case["paste"])


def test_r61_the_answer_about_a_pages_text_is_shown(user, programs):
    browser = programs.chromium.show(page := "<p>Photosynthesis feeds <b>most</b> life.</p>")
    browser.select("feeds most")
    for words in "explain this", "translate to french":
        result = user.home.say(words, None, "--desktop")
        assert (result["pasted"], "feeds most" in user.home.sent) == (None, True)
        wait_until(lambda: user.desktop.window_named(POPUP))
        user.say("discard response")
    assert browser.run("document.body.innerHTML") == page


def test_a_field_that_takes_only_part_is_left_as_it_was(user, programs):
    browser = programs.chromium.show('<input maxlength="12" value="hi there">')
    browser.select_all()
    assert "part" in user.say("make formal", "Good morning to you", status="waiting")["message"]
    assert browser.content() == "hi there"


def test_a_password_is_never_read(user, programs):
    browser = programs.firefox.show('<input type="password" value="dummy-secret">')
    browser.select_all()
    assert "password" in user.say("fix grammar", status="failed")["message"]
    assert (user.server.requests, browser.content()) == ([], "dummy-secret")


def test_without_accessibility_the_copied_html_carries_the_formatting(user, programs):
    page = f"Hi Sam, <b>teh budget</b> is in {LINK}this documnet</a>."
    # To accessibility, this editor is one that draws its own text.
    browser = programs.chromium.show(f'<div contenteditable class="inputarea">{page}</div>')
    browser.select_all()
    user.desktop.copy(b"OLD")
    user.say("fix grammar", "Hi Sam, the budget is in this document.")
    formatted = browser.run("[...field.querySelectorAll('b, a')].map(each => each.textContent)")
    assert formatted == ["the budget", "this document"]
    assert browser.run("field.innerText").replace("\xa0", " ") == "Hi Sam, the budget is in this document."
    assert user.desktop.clipboard() == b"OLD"
