"""The recorded cases that need no HTTP server, and the replies of real small models."""

import json
import re
from pathlib import Path

import pytest

from support.scripted_chat import ScriptedChat
from talon_model.base.errors import ModelError
from talon_model.pipeline.reply.meta import split_answer_and_meta
from talon_model.pipeline.session import PromptSession
from talon_model.pipeline.task import Kind, Task


def load(name):
    lines = (Path(__file__).parents[1] / "cases" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


CASES = [case for case in load("replies.jsonl") if set(case["script"][0]) <= {"content", "finish", "piece"}]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    step = case["script"][0]
    pieces = [*step["content"], *([ModelError("Cut off.")] if "finish" in step else [])]
    session = PromptSession(Task("Fix it.", case["selection"], Kind.PROOFREAD), ScriptedChat(pieces))
    try:
        result = session.execute()
    except ModelError:
        assert case["paste"] is None
        return
    assert (None if result.concern else result.presentation.paste_text) == case["paste"]
    if "meta" in case:
        assert result.meta == case["meta"]
    elif not result.concern and not re.search("meta|interpretation", step["content"], re.IGNORECASE):
        assert result.meta == ""


@pytest.mark.parametrize(
    "reply", [case["reply"] for case in load("small-model-replies.jsonl")], ids=lambda _: ""
)
def test_a_small_models_heading_never_reaches_the_answer(reply):
    answer, meta = split_answer_and_meta(reply)
    assert answer
    assert "#modelinterpretation" not in (answer + meta).lower().replace(" ", "")
    if "# Model" not in reply and "#Model" not in reply:
        assert (answer, meta) == (reply.strip(), "")
