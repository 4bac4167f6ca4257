"""Clarifying questions, and the form in which their answers join a request."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from talon_model.base.errors import UserError

Round = Sequence[tuple[str, str]]  # each question with its answer


@dataclass(frozen=True)
class Option:
    id: str
    label: str


@dataclass(frozen=True)
class Question:
    id: str
    prompt: str
    options: tuple[Option, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, "prompt": self.prompt, "options": list(map(asdict, self.options))}


def ask_clarifying_questions(
    questions: Iterable[str | Mapping[str, Any] | Question], user_callback: Callable[[str], str | None]
) -> dict[str, str]:
    """Puts each question's text to the callback, once and in order. It returns None to skip one."""
    texts = dict.fromkeys(map(_text_of, [questions] if isinstance(questions, str) else questions))
    return {text: answer for text in texts if (answer := user_callback(text)) is not None}


def with_clarifications(request: str, rounds: Sequence[Round]) -> str:
    written = [
        "\n".join(
            f"- Q{number}: {question}\n  A: {answer}" for number, (question, answer) in enumerate(answers, 1)
        )
        for answers in rounds
        if answers
    ]
    return f"{request}\n\n[Clarifications]\n" + "\n\n---\n".join(written) if written else request


def answered_in(text: str) -> list[str]:
    """The questions that `with_clarifications` wrote into the text."""
    return re.findall(r"^- Q\d+: (.+)", text, re.MULTILINE)


def _text_of(question: object) -> str:
    text = question.prompt if isinstance(question, Question) else question
    if isinstance(question, Mapping):
        text = question.get("prompt") or question.get("question")
    if not isinstance(text, str) or not text.strip():
        raise UserError(f"{question!r} is not a question. Give its text, or a dict with a 'prompt'.")
    return text
