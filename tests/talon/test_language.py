"""Every spoken form, from the words as Talon matches them."""

import pytest

from talon_model.grammar.vocabulary import AXES, PERSONA, built_in_vocabulary

VOCABULARY = built_in_vocabulary()
LISTS = VOCABULARY.lists


def test_every_prompt(talon, home, editor):
    for spoken, value in LISTS["staticPrompt"].items():
        talon.desktop.clipboard = {"text": "The cat"}
        result = talon.do(f"model {spoken} clip to clip")
        assert (result["status"], result["recipe"].split(" · ")[0]) == ("done", spoken)
        assert VOCABULARY.prompts[value].text in home.sent


@pytest.mark.parametrize("axis", AXES)
def test_every_word_of_an_axis(talon, home, editor, axis):
    for spoken, value in LISTS[AXES[axis]].items():
        assert talon.do(f"model explain {spoken} to clip")["recipe"] == f"explain · {spoken}"
        assert VOCABULARY.guidance[axis][value] in home.sent


@pytest.mark.parametrize("part", PERSONA)
def test_every_word_of_the_persona(talon, home, editor, part):
    for spoken, value in LISTS[PERSONA[part]].items():
        talon.do(f"model write {spoken}")
        talon.do("model explain to clip")
        assert VOCABULARY.guidance[part][value] in home.sent


@pytest.mark.parametrize(("spoken", "model"), [("four o", "gpt-4o"), ("four o mini", "gpt-4o-mini")])
def test_the_first_word_picks_the_model(talon, server, editor, spoken, model):
    talon.do(f"{spoken} fix grammar")
    assert server.requests[0]["model"] == model


@pytest.mark.parametrize(
    ("phrase", "instruction", "pasted"),
    [
        ("model describe code", VOCABULARY.prompts["describe code"].text, False),
        ("model shell this", VOCABULARY.prompts["shell"].text, None),
        ("model please fix them all", "fix them all", True),
        ("model please put the apples above", "put the apples above", True),
        ("model please make it rhyme this to clip", "make it rhyme", False),
        ("model prompt make it rhyme to clip", "make it rhyme", False),
        ("model explain gist", VOCABULARY.prompts["explain"].text, False),
    ],
)
def test_talons_choice_of_parse_does_not_matter(talon, home, server, editor, phrase, instruction, pasted):
    parses = talon.parses(phrase)
    assert len(parses) > 1
    for number in range(len(parses)):
        editor.show("«teh cat»")
        talon.do(phrase, number)
        assert instruction in home.sent and "teh cat" in home.sent
        assert pasted is None or (editor.text == "The cat") == pasted
    assert all(request == server.requests[0] for request in server.requests)


def test_both_word_orders_and_the_say_phrase_make_one_request(talon, server, editor):
    result = talon.do("model explain this gist focus steps bullets fog to clip")
    assert result["recipe"] == "explain · gist · focus · steps · bullets · fog"
    talon.do("model this to clip explain gist focus steps bullets fog")
    talon.do(result["say"])
    assert server.requests == [server.requests[0]] * 3


def test_again_uses_the_saved_text(talon, home, editor):
    talon.do("model explain to clip")
    editor.show("«something else»")
    assert talon.do("model again bullets to clip")["recipe"] == "explain · bullets"
    assert "teh cat" in home.sent
    talon.do("model this again to clip")
    assert "something else" in home.sent


def test_chained_commands_run_in_order(talon, home, editor):
    talon.do("model pass this to context")
    talon.desktop.clipboard = {"text": "a dog"}
    talon.do("model clear context model explain clip")
    assert "teh cat" not in home.sent


def test_a_command_of_communitys_may_follow_ours_but_other_words_are_one_request(talon, home, editor):
    talon.do("model clear context copy that")
    assert talon.desktop.clipboard["text"] == "teh cat"
    talon.do("model clear all the typos out of this")
    assert "clear all the typos" in home.sent


def test_an_exact_phrase_that_talon_took_for_free_words_does_the_same(talon, editor):
    talon.do("model fix grammar to clip")
    for words in (
        "last recipe",
        "quick help scope",
        "pass clip to new context",
        "show grammar",
        "explain clip gist",
    ):
        exact, free = (talon.do(f"model {words}", parse) for parse in (0, -1))
        assert "everyday" in str(talon.parses(f"model {words}")[-1])
        assert (exact["message"], exact["say"], "done") == (free["message"], free["say"], free["status"])


@pytest.mark.parametrize(
    "opener",
    ["patterns", "pattern menu explain", "quick help", "show grammar", "what can I say", "history"],
)
def test_a_panel_opens_and_closes_by_voice(talon, editor, opener):
    talon.do("model explain to clip")
    talon.do(f"model {opener}")
    assert talon.popup().buttons
    assert all(map(talon.parses, talon.popup().buttons[-1:]))
    talon.do("close panel")
    talon.wait_until(lambda: not talon.popups)


@pytest.mark.parametrize("choice", ["debug bug", "choose one"])
def test_a_pattern_runs_from_the_picker(talon, editor, choice):
    assert "user.model_command" not in str(talon.parses(choice))
    talon.do("model patterns")
    assert talon.do(choice)["recipe"] == " · ".join(VOCABULARY.patterns["debug bug"].recipe.split())
