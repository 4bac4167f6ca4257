"""Everyday words, from what is said to what happens to the text."""

import pytest

NOTE = "Sam, we recieved teh parcel."
NEW = "Sam, we received the parcel."
# None of these is among the examples.
NEWCOMER = {
    "edit": """sort the spelling out in this one|could this sound a little kinder please|trim it to one line
        make it less whiny|I'd like this in Hungarian|change parcel to package|take Sam's name out
        add a friendly sign off|put it in the passive|rewrite that for a customer|make this sound grateful
        turn it into a text message|make the whole thing upper case|word that better|cut the comma
        polish this a little|make it longer and warmer|use plainer words here|translate it to Czech
        correct the two typos""",
    "write": """write back that we are delighted|reply thanking him|draft a note to the courier about the dent
        write a couplet about the post|carry on with the message|tell him it arrived broken
        compose an invitation to my birthday|write a line to finish with|respond and ask for a receipt
        create a returns checklist""",
    "tell": """is that spelt right|does this sound ungrateful|what is wrong with it|how many letters is this
        who invented cardboard|what's a posher word for parcel|explain the mistake|would Sam be offended
        how do you say parcel in Greek|give me two other ways to write this|what's seven times eight
        is it going to rain on Friday|tell me what you make of it|should there be a greeting
        sum this one up""",
    "model undo": "no put that back|undo what you just changed",
    "model again": "give that another try|try it once again",
    "model cancel": "oh just forget it|stop that now",
    "model show changes": "show me what you altered",
    "model response to clip": "copy your last reply",
    "model history": "bring up my history",
    "model help": "what sort of things can you do",
    "model remember the parcel came on Monday": "make a note that the parcel came on Monday",
    None: "the postman was early today|snerk blib|trains were late again|we had soup for lunch",
}


@pytest.fixture
def note(rig, monkeypatch):
    """As a new user meets it, before the embedding model is there."""
    monkeypatch.setattr(rig.engine.notes, "prepare_embedding", lambda: None)
    monkeypatch.setattr(rig.engine.notes, "embed", lambda texts: None)
    rig.field.set(f"«{NOTE}»")
    rig.server.script(NEW)
    return rig


def test_nine_in_ten_of_a_newcomers_phrases_are_understood(note):
    wrong, count = [], 0
    for expected, phrases in NEWCOMER.items():
        for words in phrases.replace("\n        ", "|").split("|"):
            result, count = note.say(words, dry_run=True), count + 1
            if (result["say"] if result["intent"] == "command" else result["intent"]) != expected:
                wrong.append((words, result["intent"], result["say"]))
    assert count == 60
    assert len(wrong) <= 6, wrong


def test_in_a_terminal(warm):
    warm.server.script(NEW)
    fixed = warm.say("could you fix my typos", NOTE)
    assert (fixed["intent"], fixed["say"], fixed["pasted"]) == ("edit", "model fix grammar", NEW)
    told = warm.run("does this sound rude", stdin=NOTE.encode())
    assert (told.returncode, told.stdout.decode(), NOTE in warm.sent) == (0, NEW, True)
    assert warm.say("undo that", None, "--dry-run")["say"] == "model undo"
    assert warm.run("railways are a fine hobby").returncode == 2


@pytest.mark.parametrize(
    "words",
    ["does this sound rude", "ask does this sound rude", "please is this too blunt", "give me the gist"],
)
def test_a_question_about_the_text_is_sent_with_it_and_changes_nothing(note, words):
    assert note.say(words)["intent"] == "tell"
    assert (note.field.text, NOTE in note.home.sent, NEW in note.panel_text) == (NOTE, True, True)


def test_a_question_about_a_thing_in_the_selection_is_sent_with_it(note):
    note.say("when is the parcel coming")
    assert (note.field.text, NOTE in note.home.sent) == (NOTE, True)


def test_another_question_is_sent_without_the_text(note):
    note.say("what is the capital of Chile")
    assert (note.field.text, NOTE in note.home.sent) == (NOTE, False)


@pytest.mark.parametrize(
    "words", ["reply", "reply to this", "reply saying thanks", "please write back and agree"]
)
def test_a_reply_leaves_the_message(note, words):
    note.server.script("Good to hear.")
    note.say(words)
    assert note.field.text.split() == f"{NOTE} Good to hear.".split()


@pytest.mark.parametrize("words", ["make it shorter", "and please make it shorter", "less formal"])
def test_a_refinement_takes_the_place_of_the_draft(note, words):
    note.field.set("Hello. «»")
    note.server.script("A long first draft.", "A draft.")
    note.say("write a line about parcels")
    note.say(words)
    assert (note.field.text, "A long first draft." in note.home.sent) == ("Hello. A draft.", True)


def test_a_new_selection_is_not_taken_for_the_last_answer(note):
    note.say("fix my typos")
    note.field.set(f"{NEW} «It was very very big.»")
    note.server.script("It was big.")
    note.say("make it shorter")
    assert note.field.text == f"{NEW} It was big."


@pytest.mark.parametrize("answer", ["choose two", "the second one", "the one with arrived"])
def test_alternatives_are_offered_and_one_goes_in(note, answer):
    note.server.script("1. Sam, we have the parcel.\n2. Sam, the parcel arrived.\n3. We got it, Sam.")
    note.say("give me three ways to say this")
    assert note.field.text == NOTE
    note.say(answer)
    assert note.field.text == "Sam, the parcel arrived."


def test_a_doubtful_edit_is_held_until_it_is_wanted(note):
    assert note.say("can this be made tidier")["pasted"] is None
    assert note.field.text == NOTE
    note.say("paste it")
    assert note.field.text == NEW


def test_the_history_is_erased_only_once_that_is_confirmed(note):
    note.say("fix my typos")
    assert note.say("wipe all my history")["status"] == "waiting"
    note.say("never mind")
    assert "received" in note.on_disk()
    note.say("wipe all my history")
    note.say("yes")
    assert "received" not in note.say("history")["message"]


@pytest.mark.parametrize(
    "items", ["A\nB\nC\nD", "- A\n- B\n- D", "A, B, C and D", "1. Plan A\r\n2. Plan D\r\n"]
)
def test_whatever_was_shown_can_be_asked_about(note, items):
    note.field.set(f"«{items}»")
    note.say("pass this to window")
    assert note.say("ask is D in the list")["answer"].startswith("Yes")
    assert note.say("is F in the list")["answer"].startswith("No")
    assert note.server.requests == []


def test_the_model_can_decline_a_question_that_the_routing_let_through(note):
    note.server.script("NEED LIVE DATA")
    result = note.say("ask who is the tallest living person")
    assert (result["route"], "NEED LIVE DATA" in note.home.sent) == ("unsupported", True)
    assert "`use web`" in result["answer"]
    assert note.say("use web")["url"].endswith("tallest+living+person")
