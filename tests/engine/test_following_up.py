"""A second request about the same text, through accessibility and by keys."""

import threading

import pytest

from support.engine_rig import Field, KeysField
from support.waiting import wait_until

LETTER = "Dear Sam,\n\nWe recieved teh parcel. It«» was realy fine.\n\nBest, Jo"
FIXED = "We received the parcel. It was really fine."
THREE = "1. One way.\n2. Another way.\n3. A third way."


@pytest.fixture(params=[Field, KeysField])
def letter(rig, request):
    rig.field = request.param(LETTER)
    return rig


def say(rig, words, reply="OK"):
    rig.server.script(reply)
    return rig.say(words)


def begin(rig, words, reply):
    gate, asked = threading.Event(), len(rig.server.requests)
    rig.server.script({"content": reply, "gate": gate})
    run = rig.start(words)
    wait_until(lambda: len(rig.server.requests) > asked)
    return lambda: gate.set() or run.result(60)


def with_body(body, closing="Best"):
    return f"Dear Sam,\n\n{body}\n\n{closing}, Jo"


@pytest.mark.parametrize("words", ["again", "make it shorter"])
def test_following_up_a_sentence_spares_the_rest_of_its_paragraph(letter, words):
    say(letter, "fix grammar sentence", "It was really fine.")
    say(letter, words, "It was really fine!")
    assert letter.field.text == with_body("We recieved teh parcel. It was really fine!")


def test_again_never_lands_on_an_edit_that_was_made_meanwhile(letter):
    say(letter, "fix grammar", FIXED)
    finish = begin(letter, "again", FIXED.replace(". It", "; it"))
    letter.field.set(with_body(FIXED) + "«»")
    say(letter, "replace Best with Regards")
    finish()
    assert letter.field.text in [
        with_body(each, "Regards") for each in (FIXED, FIXED.replace(". It", "; it"))
    ]


def test_again_waits_if_the_edited_text_has_changed(letter):
    say(letter, "fix grammar", FIXED)
    say(letter, "replace parcel with box")
    assert say(letter, "again", FIXED)["status"] == "waiting"
    assert letter.field.text == with_body(FIXED.replace("parcel", "box"))


@pytest.mark.parametrize(
    ("first", "second"), [("fix grammar to window", "make it shorter"), ("fix grammar", "again to window")]
)
def test_a_held_second_answer_takes_the_place_of_the_first(letter, first, second):
    say(letter, first, FIXED)
    say(letter, second, "We received the parcel; it was really fine.")
    say(letter, "paste response")
    assert letter.field.text == with_body("We received the parcel; it was really fine.")


def test_a_held_reply_never_replaces_its_message_however_often_it_is_refined(letter):
    letter.field.set("«Can you come on Friday?»")
    say(letter, "reply to window", "Yes, I can come.")
    say(letter, "make it shorter", "Yes, I can.")
    say(letter, "make it more formal", "Yes, I am able to.")
    say(letter, "paste response")
    assert letter.field.text == "Can you come on Friday?\nYes, I am able to."


def test_a_refinement_starts_from_what_the_user_kept(letter):
    letter.field.set("«It costs $5M. That is teh most.»")
    say(letter, "fix grammar", "It costs $5B. That is the most.")
    say(letter, "reject one")
    say(letter, "make it shorter")
    assert "It costs $5M. That is the most." in letter.home.sent
    say(letter, "discard response")
    say(letter, "give me three ways to say this", THREE)
    say(letter, "choose two")
    say(letter, "make it shorter")
    assert "<source>\nAnother way.\n</source>" in letter.home.sent


def test_alternatives_wait_behind_an_open_question(letter):
    letter.field.set("a cat and a cat. «We got it.»")
    finish = begin(letter, "give me three ways to say this", THREE)
    letter.field.set("a cat and a cat. We got it.«»")
    say(letter, "replace cat with dog")
    finish()
    say(letter, "choose two")
    assert (letter.field.text, letter.panel["title"]) == ("a dog and a cat. We got it.", "Alternatives")


def test_continue_adds_a_space(letter):
    letter.field.set("It was a dark«»")
    say(letter, "continue", "and stormy night.")
    assert letter.field.text == "It was a dark and stormy night."


def test_an_edit_that_changed_nothing_is_no_step_to_undo(letter):
    say(letter, "fix grammar", FIXED)
    say(letter, "fix grammar", FIXED)
    say(letter, "undo")
    assert "recieved" in letter.field.text


def test_undo_in_another_field_can_still_be_said_in_the_right_one(rig):
    rig.field.set(LETTER)
    say(rig, "fix grammar", FIXED)
    rig.field.traits = {"field": "subject"}
    assert say(rig, "undo")["status"] == "failed"
    rig.field.traits = {}
    say(rig, "undo")
    assert rig.field.shown == LETTER


def test_replace_does_not_drop_an_image_unasked(rig):
    rig.field = Field("See the \ufffc docs.«»", rich=True, marks=[{"start": 8, "end": 9, "kind": "image"}])
    assert "would lose" in say(rig, "replace the docs with it")["message"]
    assert "\ufffc" in rig.field.text


@pytest.mark.parametrize("words", ["fix grammar field", "fix grammar all to window", "check grammar field"])
def test_dictating_while_the_whole_field_is_with_the_model_replaces_nothing(letter, words):
    finish = begin(letter, words, with_body(FIXED))
    say(letter, "dictate more words")
    finish()
    assert all(each in letter.field.text for each in ("Dear Sam", "parcel", "Best, Jo", "ore words"))


@pytest.mark.parametrize(
    "phrases", [["fix grammar field"], ["fix grammar field to window", "paste response"]]
)
def test_an_edit_of_the_whole_field_takes_its_place(letter, phrases):
    for words in phrases:
        say(letter, words, with_body(FIXED))
    assert letter.field.text == with_body(FIXED)


@pytest.mark.parametrize("reference", ["all", "paragraph"])
def test_a_reference_is_never_what_the_answer_replaces(letter, reference):
    letter.field.set(with_body("We got «teh box» today."))
    say(letter, f"shorten this using {reference}", "the box")
    assert letter.field.text in [with_body(f"We got {each} box today.") for each in ("teh", "the")]
