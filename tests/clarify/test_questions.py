import pytest

from talon_model.base.errors import UserError
from talon_model.clarify.asking import Question, ask_clarifying_questions, with_clarifications


def test_answers_are_appended_with_numbering_that_restarts_each_round():
    rounds = [
        [("What format?", "Bullet points"), ("How detailed?", "Very detailed")],
        [],
        [("Who is it for?", "Developers")],
    ]
    assert with_clarifications("write a blog post about AI", rounds) == (
        "write a blog post about AI\n\n[Clarifications]\n"
        "- Q1: What format?\n  A: Bullet points\n- Q2: How detailed?\n  A: Very detailed\n\n"
        "---\n- Q1: Who is it for?\n  A: Developers"
    )


def test_with_no_answers_the_request_is_unchanged():
    assert with_clarifications("write\n", [[], []]) == "write\n"


def test_each_question_is_asked_once_whatever_its_form():
    asked = []

    def user(question):
        asked.append(question)
        return None if question == "Tone?" else question.upper()

    questions = ["Who?", {"id": "a", "prompt": "Tone?"}, Question("b", "Where?"), {"question": "Who?"}]
    assert ask_clarifying_questions(questions, user) == {"Who?": "WHO?", "Where?": "WHERE?"}
    assert asked == ["Who?", "Tone?", "Where?"]


def test_a_bad_question_is_refused_before_the_user_answers_any():
    with pytest.raises(UserError, match="not a question"):
        ask_clarifying_questions(["Who?", {"id": "a"}], pytest.fail)
