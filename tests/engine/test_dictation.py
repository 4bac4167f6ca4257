import re

import pytest

LISTENING = {"host": "listen", "dictating": True}


def dictate(rig, text):
    return rig.say(None, action={"name": "dictate", "arguments": {"text": text}}, **LISTENING)


@pytest.mark.parametrize(
    ("before", "said", "after"),
    [
        ("«»", "um, hello there.", "Hello there.«»"),
        ("It is done.«»", "we can go.", "It is done. We can go.«»"),
        ("I think«»", "The plan works.", "I think the plan works.«»"),
        ("I think«»", "Alice is right.", "I think Alice is right.«»"),
        ("We sold «»units.", "Twenty new.", "We sold twenty new «»units."),
        ("We go«», then eat.", "On Monday.", "We go on Monday«», then eat."),
        ("See («»)", "Page two.", "See (page two«»)"),
        ("A «bad» day.", "Good.", "A good«» day."),
        ("«»", "We walked to the.", "We walked to the«»"),
        (
            "Ask Katherine about it.«»",
            "I told Catherine too.",
            "Ask Katherine about it. I told Katherine too.«»",
        ),
        ("Ask Jane about it.«»", "I told June too.", "Ask Jane about it. I told June too.«»"),
    ],
)
def test_a_phrase_fits_both_sides_of_the_caret(rig, before, said, after):
    rig.field.set(before)
    assert rig.say(f"dictate {said}")["status"] == "done"
    assert (rig.field.shown, rig.server.requests) == (after, [])


def test_a_mark_that_is_said_after_a_pause_replaces_the_recognisers_stop(rig):
    for said in ("Dear Sam.", "Comma.", "New paragraph.", "Are you well.", "Question mark."):
        dictate(rig, said)
    assert rig.field.text == "Dear Sam,\n\nAre you well?"


def test_phrases_are_taken_back_one_by_one_and_the_raw_words_return(rig):
    rig.field.set("Typed.«»")
    for said in ("One thing.", "Two things.", "On Tuesday, no sorry, Wednesday."):
        dictate(rig, said)
    rig.say("model as spoken", **LISTENING)
    assert rig.field.text == "Typed. One thing. Two things. On Tuesday, no sorry, Wednesday."
    statuses = [rig.say("scratch that", **LISTENING)["status"] for _ in range(5)]
    assert (rig.field.text, statuses[-1]) == ("Typed.", "failed")


def test_a_word_is_corrected_by_number_or_spelt(rig):
    dictate(rig, "We left there bags with Shivon.")
    rig.say("correct there", **LISTENING)
    rig.say("choose " + re.search(r"(\d)\. their$", rig.panel_text, re.M)[1], **LISTENING)
    rig.say("correct Shivon", **LISTENING)
    assert rig.say("spell banana", **LISTENING)["status"] == "failed"
    rig.say("spell S-I-O-B-H-A-N.", **LISTENING)
    assert rig.field.shown == "We left their bags with Siobhan.«»"
    rig.say("choose one", **LISTENING)
    assert (rig.home.path / "dictionary.txt").read_text() == "Siobhan\n"
    assert rig.say("Correct answers are rare.", **LISTENING)["status"] == "not_understood"


def test_the_dictionary_is_kept_by_voice(rig):
    rig.field.set("«TalonVoice»")
    for words in ("add this to dictionary", "add to dictionary K R I S T I N E"):
        assert rig.say(words)["status"] == "done"
    rig.field.set("«»")
    dictate(rig, "Ask Christine about talon voice.")
    assert rig.field.text == "Ask Kristine about TalonVoice."
    assert rig.say(None, action={"name": "names"})["names"] == ["Kristine", "TalonVoice"]
    rig.say("show dictionary")
    rig.say("drop one")
    assert (rig.home.path / "dictionary.txt").read_text() == "Kristine\n"


def test_a_line_break_never_reaches_a_terminal_unseen(rig):
    assert rig.say("dictate list files new line and more", in_terminal=True)["status"] == "waiting"
    assert "\n" not in rig.say("dictate list files new line", in_terminal=True)["pasted"]


def test_in_a_terminal_the_words_are_printed(warm):
    assert warm.run("dictate um see you on Monday no sorry Friday period").stdout == b"See you on Friday."
    assert "model listen" in warm.say("dictate")["message"]


def test_what_was_left_out_is_reported(rig):
    assert dictate(rig, "On Tuesday, no sorry, Wednesday.")["removed"] == ["Tuesday, no sorry,"]
    dictate(rig, "Book a room.")
    assert dictate(rig, "Scratch that. Book the hall.")["removed"] == ["Book a room."]
    assert rig.field.text == "On Wednesday. Book the hall."


@pytest.mark.parametrize("place", ["in_terminal", "in_code_editor"])
def test_code_gets_no_capital_and_no_closing_stop(rig, place):
    assert rig.say("dictate Git status.", **{place: True})["pasted"] == "git status"
