import json

import pytest

from editing.plain import CASES, FOR_A_MODEL, WORDINGS, edited, wordings

LINES = (CASES / "exact-edits.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda case: case["phrase"])
def test_an_edit_is_exact(case):
    assert edited(case["text"], case["phrase"]) == case["want"]


def test_nine_in_ten_wordings_that_were_set_aside_are_exact():
    results = [edited(WORDINGS["text"], phrase) == want for phrase, want in wordings(set_aside=True)]
    assert sum(results) >= 0.9 * len(results)


@pytest.mark.parametrize("phrase", ["change the tone to friendly", "remove the jargon", "make this shorter"])
def test_a_request_for_judgement_is_no_exact_edit_even_if_its_words_are_there(phrase):
    assert edited("I like the tone, but not the jargon.", phrase) == FOR_A_MODEL
