"""What a model adds to a correction comes off, and the same words stay when they are the user's."""

import pytest

from talon_model.pipeline.reply.reading import read_reply
from talon_model.pipeline.task import Kind, Task

SOURCE, FIXED = "their going too the store", "They're going to the store."
CHANGES = "- their going → they're going\n- too the store → to the store"
LONG = " We keep this long sentence as it is." * 20


def read(reply, source=SOURCE):
    reading = read_reply(reply, Task("Fix it.", source, Kind.PROOFREAD))
    return reading.answer, reading.concern


@pytest.mark.parametrize("more", ["", LONG], ids=["short", "long"])
@pytest.mark.parametrize(
    "template",
    [
        "Sure!\n\n{}",
        "Output:\n{}",
        "**Answer:** {}",
        "## Answer\n{}",
        "Voici le texte corrigé :\n\n{}",
        "Here is the text with the grammar fixed.\n\n{}",
        "No problem! The sentence should read:\n\n{}",
        'I\'d say "{}"',
        '{}\n\nI changed "their" and "too".',
        "{}\n\n**Changes made:**\n" + CHANGES,
        "{}\n\nHere's what I changed:\n" + CHANGES,
        "{}\n\n(Note: I fixed two homophones.)",
        "{}\n\n---\n\nWould you like a more formal version?",
        '"{}"\n\nExplanation:\n1. "their" is wrong.',
        "Sure!\n{}\nI hope this helps!",
        '"""{}"""',
        "> {}",
        "**{}**",
        '```\n"{}"\n```',
    ],
)
def test_removed(template, more):
    assert read(template.format(FIXED + more), SOURCE + more) == (FIXED + more, "")


def test_changes_are_not_left_in_bold():
    assert read("**They're** going **to** the store.") == (FIXED, "")


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("ok we meets at noon", "Okay!\n\nWe meet at noon."),
        ("dear sam\nwe meets at noon", "Dear Sam:\nWe meet at noon."),
        ("it work. i fixed teh bug", "It works.\nI fixed the bug."),
        ("it work\n\nwud u like tea", "It works.\n\nWould you like tea?"),
        (f"It work.{LONG}\nnote it are so", f"It works.{LONG}\nNote: It is so."),
        ("# Log\n\n## Fixes\n- teh bug", "# Log\n\n## Fixes\n- the bug"),
        ("y = (a)^2 + (b)^2", "y = (a)**2 + (b)**2"),
        ("it **are** so", "It **is** so."),
        ('Teh sum."""', '"""The sum."""'),
    ],
)
def test_the_users_own_stays(source, answer):
    assert read(answer, source) == (answer, "")


@pytest.mark.parametrize(
    ("source", "answer"),
    [("a: it are four", "Answer: It is four."), ("title: x\n---\nteh body", "---\ntitle: x\n---\nthe body")],
)
def test_what_may_be_the_users_own_stays_for_the_check_to_judge(source, answer):
    assert read(answer, source)[0] == answer


@pytest.mark.parametrize("reply", [f"Mistakes:\n{CHANGES}", f"{FIXED}\n\nWhat was wrong:\n{CHANGES}"])
def test_a_list_of_changes_is_never_taken_for_the_correction(reply):
    _, concern = read(reply)
    assert concern
