"""What the user's words let a model change."""

import json
from dataclasses import asdict, replace

import pytest

from talon_model.grammar.vocabulary import Prompt, built_in_vocabulary
from talon_model.pipeline.allowance import Allowance, allowance_of, read_allowance
from talon_model.pipeline.reply.reading import read_reply
from talon_model.pipeline.task import Task


@pytest.mark.parametrize(
    "words",
    [
        "make this totally polite",
        "reduce the jargon",
        "make it more up to date",
        "update the tone",
        "double check the wording",
        "reduce the number of adjectives",
        "lower the amount of jargon",
        "round off the ending",
        "address the reader directly",
        "link the two ideas better",
        "make it more positive",
        "say that more politely",
        "make it say the same more kindly",
        "use plain words instead",
        "fix the number agreement",
        "soften it but don't change the numbers",
        "soften it without changing the dates",
        "friendlier, and leave the prices alone",
        "warmer",
        "say that politely",
        "write a friendlier version of this",
        "find a nicer way to say this",
        "sort out the grammar",
        "rewrite this as an email",
    ],
)
def test_a_change_of_manner_frees_no_fact(words):
    for source, reply in [("The fee is 500.", "The fee is 900."), ("I will not sign.", "I will sign.")]:
        assert read_reply(reply, Task(words, source)).concern


@pytest.mark.parametrize(
    ("words", "granted"),
    [
        ("double the amounts", "figures"),
        ("Could you update the due date to next week?", "figures"),
        ("convert this to miles", "figures"),
        ("keep the tone but increase all the prices by ten percent", "figures"),
        ("make it say that I agree", "claims"),
        ("leave the last point out", "cuts"),
        ("put this in French", "language out_of_english"),
        ("polish this", ""),
        ("remove the jargon", "brevity"),
        ("make it less direct", ""),
        ("use British spelling", "dialect"),
        ("turn this into a table", "new_text"),
        ("write this more clearly", ""),
        ("explain this", "report"),
        ("reply that I can't come", "new_text reply"),
    ],
)
def test_what_is_plainly_asked_for_is_granted(words, granted):
    assert read_allowance(words).granted == granted


def test_changing_figures_does_not_free_the_claims():
    task = Task("double the amounts", "The fee is 500. I will not sign.")
    assert not read_reply("The fee is 1000. I will not sign.", task).concern
    assert read_reply("The fee is 1000. I will sign.", task).concern


def test_it_is_stored_and_read_back():
    allowance = Allowance(cuts=True, quotes=True)
    assert Allowance(**json.loads(json.dumps(asdict(allowance)))) == allowance
    assert Allowance.named(f"{allowance.granted} unheard_of") == allowance


def test_a_task_reads_its_words_once_and_only_if_it_was_given_no_allowance():
    assert replace(Task("double it"), instruction="Go.").allowance.figures
    assert not Task("double it", allowance=Allowance()).allowance.figures


def test_shipped_prompts_state_theirs_and_a_users_own_is_read():
    for prompt in built_in_vocabulary().prompts.values():
        assert set(Allowance.named(prompt.allowance).granted.split()) == set(prompt.allowance.split())
    assert allowance_of(Prompt("Translate it. Keep the numbers.")) == Allowance(language=True)
