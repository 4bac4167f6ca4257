"""Going through numbered changes: those of one correction, and the findings in a long text."""

import random
import re
import threading

import pytest

from support.waiting import wait_until
from talon_model.pipeline.changes.change import Change, applied
from talon_model.pipeline.review import Review

PARAGRAPHS = 90


def paragraph(number, slip="teh"):
    return (
        f"Part {number} of this report covers {slip} work of the depot. "
        "The drivers left on time, the vans were clean, and the customers had nothing to complain about. "
        "We shall carry on in the same way until the spring."
    )


def report(mended=()):
    return "\n\n".join(paragraph(at, "the" if at in mended else "teh") for at in range(1, PARAGRAPHS + 1))


EVERY = range(1, PARAGRAPHS + 1)


def source_of(body):
    return re.search(r"<source>\n(.*)\n</source>", body["messages"][-1]["content"], re.DOTALL)[1]


def proofread(body):
    return {"content": source_of(body).replace("teh", "the"), "piece": 2000}


def selected(rig):
    return rig.field.text[rig.field.start : rig.field.end]


def part_at_selection(rig):
    return int(re.findall(r"Part (\d+)", rig.field.text[: rig.field.start])[-1])


@pytest.fixture
def long(rig):
    rig.field.set(f"«»{report()}")
    rig.server.script(proofread)
    return rig


@pytest.fixture
def undecided(long):
    """The user began on the findings while the last piece was on its way, so none has been made."""
    gate = threading.Event()
    last = f"Part {PARAGRAPHS} "
    long.server.script(lambda body: proofread(body) | ({"gate": gate} if last in source_of(body) else {}))
    running = long.start("proofread the whole document")
    wait_until(lambda: long.panel and "1. " in long.panel_text)
    assert "reading" in long.panel["title"]
    long.say("next change")
    gate.set()
    assert running.result(60)["status"] == "waiting"
    assert long.field.text == report()
    return long


def test_the_sure_findings_go_in_as_one_edit(long):
    assert long.say("proofread the whole document")["status"] == "done"
    assert long.field.text == report(EVERY)
    long.say("reject eighty five")
    assert long.field.text == report(set(EVERY) - {85})
    long.say("undo")
    long.say("undo")
    assert long.field.text == report()
    long.say("accept 70")
    assert long.field.text == report({70})


def test_one_doubtful_piece_holds_no_other(long):
    def careless(body):
        return {"content": proofread(body)["content"].replace("Part 40 ", "Part 400 "), "piece": 2000}

    long.server.script(careless)
    assert "for you to decide" in long.say("proofread the whole document")["message"]
    assert long.field.text.replace("teh", "the") == report(EVERY)
    assert long.field.text.count("teh") <= 1
    long.say("next change")
    assert selected(long) == "40"


def test_the_findings_start_at_the_caret(long):
    long.field.set(report().replace("Part 60 ", "«»Part 60 "))
    long.say("proofread everything")
    long.say("go to change one")
    assert 45 < part_at_selection(long) <= 60


def test_the_user_goes_through_the_findings(undecided):
    assert (selected(undecided), part_at_selection(undecided)) == ("teh", 1)
    undecided.say("accept")
    undecided.say("reject")
    assert (undecided.field.text, part_at_selection(undecided)) == (report({1}), 3)
    undecided.say("previous change")
    undecided.say("read change")
    assert "teh becomes the" in undecided.field.spoken[-1]
    assert "Part 2 of this report covers the work of the depot." in undecided.field.spoken[-1]
    undecided.say("go to change seventy two")
    assert part_at_selection(undecided) == 72
    assert "up to 90" in undecided.say("go to change one hundred and five")["message"]
    undecided.say("accept all")
    assert undecided.field.text == report(set(EVERY) - {2})


def test_a_review_survives_other_commands_the_users_edits_and_a_restart(undecided):
    undecided.server.script("Lima.")
    undecided.say("what is the capital of Peru")
    undecided.say("close panel")
    assert "for you to decide" in undecided.panel_text
    edited = "A new opening.\n\n" + report().replace(paragraph(3), "The user wrote this instead.")
    undecided.field.set(f"«»{edited}")
    undecided.restart()
    undecided.say("go to change four")
    assert (selected(undecided), part_at_selection(undecided)) == ("teh", 4)
    assert "have changed since" in undecided.say("go to change three")["message"]
    assert "1 of 90 could not be made" in undecided.say("accept all")["message"]
    assert undecided.field.text == edited.replace("teh", "the")


def test_a_review_changes_no_other_field_unless_that_holds_the_same_document(long):
    long.say("proofread the whole document")
    long.field.traits["field"] = "chat"
    long.field.set("«»Note to self: this covers the work of the depot.")
    assert long.say("reject all")["status"] == "failed"
    assert "teh" not in long.field.text
    long.field.set(f"«»{report(EVERY)}")
    long.say("reject all")
    assert long.field.text == report()


def test_a_number_counts_in_a_newer_correction(long):
    long.say("proofread the whole document")
    long.field.set(f"{report(EVERY)}\n\n«We got teh parcel.»")
    long.say("fix grammar")
    long.say("reject one")
    assert long.field.text == f"{report(EVERY)}\n\nWe got teh parcel."


def test_a_finding_follows_its_paragraph_past_others_that_begin_alike(long):
    long.say("proofread the whole document")
    rest = report(EVERY).replace(paragraph(9, "the") + "\n\n", "")
    long.field.set(f"«»{rest}\n\n{paragraph(9, 'the')}")
    long.say("reject nine")
    assert long.field.text == f"{rest}\n\n{paragraph(9)}"


@pytest.mark.parametrize("words", ["again", "now make it shorter"])
def test_a_follow_up_takes_the_document_as_it_is_now(long, words):
    long.say("proofread the whole document")
    long.field.set(f"«»{report(set(EVERY) - {7})}")
    assert long.say(words)["status"] == "done"
    assert long.field.text == report(EVERY)


def test_what_an_exact_edit_changed_is_told(rig):
    rig.field.set("We meet on Tuesday.«»")
    rig.say("replace Tuesday with Friday")
    assert "Tuesday → Friday" in rig.say("what did you change")["message"]


def test_a_review_changes_nothing_in_another_window_and_is_forgotten_with_the_history(undecided):
    assert undecided.say("accept all", window=2)["status"] != "done"
    assert undecided.field.text == report()
    undecided.say("forget history")
    assert "depot" not in undecided.on_disk()


@pytest.mark.parametrize("seed", range(60))
def test_a_finding_is_found_again_only_where_its_own_words_are(seed):
    draw = random.Random(seed)
    words = [f"w{number}" for number in range(60)]
    original, findings = " ".join(words), []
    for word in sorted(draw.sample(words[:-1], 12), key=words.index):
        start = original.index(f"{word} ")
        kinds = [(word, f"{word}x"), (f"{word} ", ""), ("", f"{word}y ")]
        findings.append(Change(start, *draw.choice(kinds)))
    made = frozenset(draw.sample(range(12), draw.randrange(12)))
    text = "Typed before. " + applied(original, [findings[at] for at in sorted(made)]) + " and after"
    places = Review("", original, tuple(findings), made).places(text)
    assert {at for at, place in places.items() if place.is_made} == made
    rest = [
        Change(place.span.start, text[place.span.start : place.span.stop], findings[at].new)
        for at, place in sorted(places.items())
        if not place.is_made
    ]
    assert applied(text, rest) == f"Typed before. {applied(original, findings)} and after"


SLIPS = "We recieved the parcel. It cost $40 in all. Send teh receipt."
MIXED = "We received the parcel. It cost $90 in all. Send the receipt."


def test_a_corrections_sure_sentences_go_in_and_the_doubtful_one_is_numbered(rig):
    rig.field.set(f"«{SLIPS}»")
    rig.server.script(MIXED)
    result = rig.say("fix grammar")
    assert rig.field.text == result["pasted"] == MIXED.replace("$90", "$40")
    assert "`accept 2`" in result["message"]
    rig.say("go to change two")
    assert "40" in selected(rig)
    rig.say("accept two")
    assert rig.field.text == MIXED
    rig.say("undo")
    assert rig.field.text == SLIPS


def test_a_correction_that_is_partly_in_is_never_pasted_again(rig):
    rig.field.set(f"«{SLIPS}»")
    rig.server.script(MIXED)
    rig.say("fix grammar")
    rig.say("reject two")
    rig.say("accept all")
    assert "$40" in rig.field.text
    rig.say("reject all")
    assert rig.field.text == SLIPS
    rig.say("accept all")
    assert rig.field.text == MIXED
    rig.field.set(MIXED.replace("parcel", "big parcel") + "«»")
    rig.say("paste response")
    assert rig.field.text == MIXED.replace("parcel", "big parcel")


def test_in_a_terminal_the_whole_answer_waits_and_one_change_can_be_rejected(warm):
    warm.server.script(MIXED)
    assert warm.say("fix grammar", SLIPS)["status"] == "waiting"
    warm.say("reject two")
    assert warm.say("accept all")["pasted"] == MIXED.replace("$90", "$40")


def test_reject_one_on_a_held_answer_rejects_one(rig):
    rig.field.set("«We recieved teh parcel.»")
    rig.server.script("We received the parcel.")
    rig.say("fix grammar to window")
    rig.say("reject one")
    rig.say("paste response")
    assert rig.field.text == "We recieved the parcel."


def test_a_rewrite_says_what_it_changed(rig):
    rig.field.set("«Send me the report.»")
    rig.server.script("Please send me the report.")
    assert "Please send" in rig.say("make this more polite")["message"]
