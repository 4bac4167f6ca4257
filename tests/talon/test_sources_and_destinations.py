import json
import webbrowser
from urllib.request import ProxyHandler, build_opener

import pytest

from support.talon_stand_in.community import provide_add_on, provide_cursorless
from support.talon_stand_in.desktop import Image


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("this", "teh cat"),
        ("all", "Before. teh cat After."),
        ("clip", "copied"),
        ("response", "First answer"),
        ("meta", "First reading"),
        ("interpretation", "First reading"),
        ("request", "teh cat"),
        ("exchange", "First answer"),
        ("thread", "First answer"),
        ("context", "copied"),
        ("query", "copied"),
        ("stack air", "copied"),
        ("clip and this", "teh cat"),
        ("style", "bullet"),
        ("takeaways", "Later answer"),
    ],
)
def test_sources(talon, server, editor, source, text):
    server.script("First answer\n--- META ---\nFirst reading", "- Later answer")
    talon.desktop.clipboard = {"text": "copied"}
    talon.do("model and explain to window")
    talon.do("model set style bullets")
    for store in ("context", "query", "stack air"):
        talon.do(f"model pass clip to {store}")
    talon.do(f"model pass {source} to clip")
    assert text in talon.desktop.clipboard["text"]


def test_a_clipboard_image_is_sent(talon, home):
    talon.desktop.clipboard = {"image": Image(b"PNG")}
    talon.do("model describe clip")
    assert "data:image/png;base64,UE5H" in home.sent


@pytest.mark.parametrize("phrase", ["model fix grammar last", "model that was the cat"])
def test_the_last_dictation_is_replaced_only_after_success(talon, server, phrase):
    talon.dictate("Look: ")
    talon.dictate("teh cat")
    server.script({"status": 404}, "The cat")
    talon.do(phrase)
    assert talon.desktop.window.marked == "Look: teh cat«»"
    talon.do(phrase)
    assert (talon.desktop.window.text, talon.phrases[-1]) == ("Look: The cat", "The cat")


def test_a_dictation_sent_elsewhere_is_erased(talon):
    talon.dictate("Look: ")
    talon.dictate("teh cat")
    talon.do("model fix grammar last to clip")
    assert (talon.desktop.window.text, talon.phrases) == ("Look: ", ["Look: "])


def test_a_dictation_that_the_caret_has_left_is_not_replaced(talon):
    talon.dictate("teh cat")
    talon.desktop.window.show("teh cat, and more words«»")
    talon.do("model fix grammar last")
    assert talon.desktop.window.marked == "teh cat, and more words«»"
    assert "The cat" in talon.shown()


@pytest.mark.parametrize("name", ["Slack", "Code"])
@pytest.mark.parametrize(
    ("destination", "before", "after"),
    [
        ("to this", "a «teh cat» b", "a The cat«» b"),
        ("typed", "a «teh cat» b", "a The cat«» b"),
        ("chain", "a «teh cat» b", "a «The cat» b"),
        ("above", "1\na «teh cat» b\n2", "1\nThe cat\na teh cat b\n2"),
        ("below", "1\na «teh cat» b\n2", "1\na teh cat b\nThe cat\n2"),
        ("below", "1\n«teh cat\n»2", "1\nteh cat\nThe cat\n2"),
    ],
)
def test_destinations_in_the_document(talon, name, destination, before, after):
    editor = talon.desktop.open(name=name)
    editor.show(before)
    talon.do(f"model fix grammar {destination}")
    assert (editor.marked if "«" in after else editor.text) == after
    assert name == "Code" or "enter" not in editor.keys


def test_chunks_reach_a_slow_application_in_order(talon, server, editor):
    editor.paste_lag = 1.5
    server.script(answer := "\n".join(f"line {number}" for number in range(25)))
    talon.do("model explain chunked")
    assert ("".join(editor.pastes), len(editor.pastes)) == (answer, 3)


@pytest.mark.parametrize(("destination", "text"), [("to clip", "The cat"), ("to after clip", "OLD\nThe cat")])
def test_destinations_on_the_clipboard(talon, editor, destination, text):
    talon.desktop.clipboard = {"text": "OLD"}
    talon.do(f"model fix grammar {destination}")
    assert (talon.desktop.clipboard["text"], editor.pastes) == (text, [])


@pytest.mark.parametrize("store", ["context", "new context", "query", "thread", "new thread", "stack bat"])
def test_destinations_in_memory(talon, editor, store):
    talon.do(f"model fix grammar to {store}")
    assert editor.pastes == []
    talon.do(f"model pass {store.removeprefix('new ')} to clip")
    assert "The cat" in talon.desktop.clipboard["text"]


def test_the_browser_gets_the_recap(talon, editor, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda url: not opened.append(url))
    talon.do("model fix grammar to browser")
    with build_opener(ProxyHandler({})).open(opened[0]) as page:
        assert b"The cat" in page.read()


@pytest.mark.parametrize(
    ("destination", "action"),
    [("snip", "user.insert_snippet"), ("to draft", "user.draft_show")],
)
def test_an_add_on_is_used_and_its_absence_keeps_the_answer(talon, editor, destination, action):
    talon.do(f"model fix grammar {destination}")
    assert "The cat" in talon.shown() and "need" in talon.shown()
    calls = provide_add_on(talon, action)
    talon.do(f"model fix grammar {destination}")
    assert (calls, editor.pastes) == (["The cat"], [])


def test_take_response_selects_the_answer(talon, editor):
    talon.do("model fix grammar")
    talon.do("model take response")
    assert editor.marked == "Before. «The cat» After."


@pytest.mark.parametrize(
    ("phrase", "answer", "after"),
    [
        ("fix grammar row one", "The cat", "The cat\nkeep\nteh dog"),
        ("fix grammar row one after row two", "The cat", "teh cat\nkeep\nThe cat\nteh dog"),
        ("fix grammar row one and row three", "The cat\nThe dog", "The cat\nkeep\nThe dog"),
        ("join row one and row three", "Both", "teh cat\nkeep\nteh dog"),
        ("blend row one using row three", "The cat", "The cat\nkeep\nteh dog"),
        ("apply clip row one", "The cat", "The cat\nkeep\nteh dog"),
    ],
)
def test_cursorless(talon, home, server, editor, phrase, answer, after):
    assert not talon.is_exact(f"model {phrase}")
    provide_cursorless(talon)
    assert "everyday" not in str(talon.parses(f"model {phrase}"))
    editor.show("teh cat\nkeep\nteh dog")
    talon.desktop.clipboard = {"text": "Fix the spelling"}
    server.script(answer)
    talon.do(f"model {phrase}")
    assert "teh cat" in home.sent
    assert editor.text == after


def test_a_cursorless_target_goes_to_the_context(talon, home, editor):
    provide_cursorless(talon)
    editor.show("«teh cat»\nbackground")
    talon.do("model pass row two to context")
    talon.do("model explain")
    assert "background" in home.sent


def test_a_cursorless_target_that_has_changed_is_not_replaced(talon, server, editor):
    provide_cursorless(talon)
    editor.show("teh cat")
    server.script(lambda body: editor.show("new line\nteh cat") or "The cat")
    talon.do("model fix grammar row one")
    assert editor.text == "new line\nteh cat"
    assert "The cat" in talon.shown()


def test_reading_the_whole_document_leaves_the_selection_as_it_was(talon, server, editor):
    server.script({"status": 401}, "Short.")
    for words in "pass all to context", "fix grammar all", "summarize all to window":
        talon.do(f"model {words}")
        assert editor.marked == "Before. «teh cat» After."


@pytest.mark.parametrize("side", ["above", "below"])
def test_undo_takes_back_the_new_line_too(talon, server, editor, side):
    server.script("Note.")
    talon.do(f"model summarize {side}")
    talon.do("model undo")
    assert editor.marked.replace("«»", "") == "Before. teh cat After."


def test_a_held_answer_still_replaces_its_dictation(talon, server):
    talon.dictate("teh cat")
    server.script("The cat")
    talon.do("model fix grammar last to window")
    talon.do("paste response")
    assert talon.desktop.window.text == "The cat"


def test_an_application_can_have_its_own_default_destination(talon, home, editor):
    home.configure(model=f'[destinations]\n"{editor.app.name.upper()}" = "to window"\nother = "to clip"')
    assert talon.do("model fix grammar")["status"] == "waiting"
    assert editor.pastes == []
    assert talon.do("model fix grammar to this")["pasted"] == "The cat"


def test_a_question_can_be_read_aloud_and_is_never_pasted(talon, home, server, editor):
    calls = provide_add_on(talon, "user.tts")
    home.configure("speak_questions = true")
    question = {"id": "q1", "prompt": "Which tone?", "options": [{"id": "a", "label": "Warm"}]}
    server.script(json.dumps({"needs_clarification": True, "questions": [question]}), "A warm cat")
    talon.do("model clarify reword it")
    assert "Which tone? 1: Warm." in str(calls)
    for phrase in ("choose one", "send request"):
        talon.do(phrase)
    assert editor.pastes == ["A warm cat"]
