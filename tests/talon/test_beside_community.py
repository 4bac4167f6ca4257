"""Words that talonhub/community has too, and its actions in applications that read them their own way."""

import json

import pytest

from support.talon_stand_in.community import provide_cursorless
from support.talon_stand_in.desktop import Emacs, Terminal

QUESTIONS = [
    {"id": name, "prompt": f"Which {name}?", "options": [{"id": "a", "label": "Warm"}]}
    for name in ("tone", "length")
]


def test_choose_is_ours_while_choices_show_whichever_rule_talon_takes(talon, editor):
    recipes = set()
    for parse in (0, 1):
        editor.show("«teh cat»")
        talon.do("model patterns")
        assert len(talon.parses("choose two")) == 2
        recipes.add(talon.do("choose two", parse)["recipe"])
    assert len(recipes) == 1 and "enter" not in editor.keys


def test_a_number_past_the_choices_presses_no_key(talon, editor):
    talon.do("model patterns")
    assert talon.do("choose ninety")["status"] != "done"
    assert editor.keys == []


def test_choose_is_communitys_when_no_choices_show(talon, editor):
    talon.say("choose two")
    assert editor.keys == ["down", "enter"]


@pytest.mark.parametrize("name", ["Code", "Firefox"])
def test_go_back_navigates_only_while_no_question_shows(talon, server, name):
    window = talon.desktop.open(name=name)
    window.show("«teh cat»")
    server.script(json.dumps({"needs_clarification": True, "questions": QUESTIONS}))
    talon.do("model clarify reword it")
    for parse in range(len(talon.parses("go back"))):
        talon.do("skip question")
        talon.do("go back", parse)
        assert "Which tone?" in talon.shown()
    assert "alt-left" not in window.keys
    talon.do("close panel")
    talon.wait_until(lambda: not talon.popups)
    talon.say("go back")
    assert window.keys[-1] == "alt-left"


def test_reply_all_answers_the_question_and_starts_no_mail(talon, home, server):
    outlook = talon.desktop.open(name="Outlook")
    outlook.show("«teh cat»")
    server.script(json.dumps({"needs_clarification": True, "questions": QUESTIONS}))
    talon.do("model clarify reword it")
    talon.do("reply all")
    assert "Which length?" in talon.shown() and "ctrl-shift-r" not in outlook.keys


@pytest.mark.parametrize("parse", [0, 1])
def test_rerun_takes_our_history_and_not_the_shells(talon, server, editor, parse):
    talon.do("model fix grammar to clip")
    terminal = talon.desktop.open(Terminal)
    talon.api.Context().tags = ["terminal"]
    talon.do("model history")
    talon.do("rerun one", parse)
    assert (len(server.requests), "ctrl-r" in terminal.keys) == (2, False)


def number_changes(talon, server, window):
    window.show("«teh cat sat on teh mat»")
    server.script("the cat sat on the mat")
    talon.do("model fix grammar")
    talon.do("model show changes")


def close_panel(talon):
    talon.do("close panel")
    talon.wait_until(lambda: not talon.popups)


def test_accept_takes_a_change_while_they_are_numbered_and_otherwise_a_meeting(talon, server):
    talon.platform = "windows"
    outlook = talon.desktop.open(name="Outlook")
    number_changes(talon, server, outlook)
    assert talon.parses("accept") == [[("user.model_command", ["accept_current"])]] * 2
    close_panel(talon)
    talon.say("accept")
    assert outlook.keys[-1] == "shift-f10"


@pytest.mark.parametrize("parse", [0, 1])
def test_in_a_quarto_file_go_to_reaches_both_a_change_and_a_symbol(talon, server, parse):
    positron = talon.desktop.open(name="Positron")
    positron.title = "paper.qmd"
    number_changes(talon, server, positron)
    assert talon.do("go to change two", parse)["status"] == "done"
    assert (positron.text, "gotoSymbol" in str(positron.keys)) == ("the cat sat on the mat", False)
    talon.say("go to change log")
    assert "".join(positron.keys).endswith("gotoSymbolchange log")


@pytest.mark.parametrize(
    "phrase",
    [
        "select this sentence",
        "select next three lines",
        "go to the end of the sentence",
        "delete this sentence",
        "hunt this data model name",
    ],
)
def test_talons_own_editing_phrases_and_others_free_words_are_not_ours(talon, server, editor, phrase):
    number_changes(talon, server, editor)
    assert talon.parses(phrase) == []


def test_in_emacs_the_answer_replaces_the_region_and_undo_brings_it_back(talon):
    emacs = talon.desktop.open(Emacs)
    emacs.show("Before. «teh cat» After.")
    talon.do("model fix grammar")
    assert emacs.text == "Before. The cat After."
    talon.do("model undo")
    assert emacs.text == "Before. teh cat After."


def test_in_emacs_a_region_that_was_not_the_source_stays(talon):
    emacs = talon.desktop.open(Emacs)
    emacs.show("«Yanked before. »")
    emacs.is_active, talon.desktop.clipboard = False, {"text": "New."}
    talon.do("model pass clip to this")
    assert emacs.text == "Yanked before. New."


@pytest.mark.parametrize("phrase", ["fix grammar air", "fix grammar row two to air"])
@pytest.mark.parametrize(("hat", "after"), [(0, "The and teh\nteh"), (8, "teh and teh\nteh")])
def test_a_hat_that_has_moved_to_the_same_word_elsewhere_is_not_overwritten(
    talon, server, editor, phrase, hat, after
):
    hats = provide_cursorless(talon)
    editor.show("teh and teh\nteh")
    hats["air"] = 0
    server.script(lambda body: hats.update(air=hat) or "The")
    talon.do(f"model {phrase}")
    assert editor.text == after


@pytest.mark.parametrize(("hat", "after"), [(10, "added\nteh\nThe"), (6, "added\nteh\nteh")])
def test_a_hat_is_followed_down_the_file_but_not_to_a_line_that_is_the_same(
    talon, server, editor, hat, after
):
    hats = provide_cursorless(talon)
    editor.show("teh\nteh")
    hats["air"] = 4
    server.script(lambda body: editor.show("added\nteh\nteh") or hats.update(air=hat) or "The")
    talon.do("model fix grammar air")
    assert editor.text == after


def test_a_hat_that_moves_as_the_phrase_ends_is_not_read(talon, server, editor):
    hats = provide_cursorless(talon)
    editor.show("public private")
    hats["air"] = 0
    command = talon.start("model explain air")
    hats["air"] = 7
    talon.finish()
    assert "hat has moved" in command.result["message"] and server.requests == []
