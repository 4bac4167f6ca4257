from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.scripted_chat import ScriptedChat
from talon_model.pipeline.chat import Message, ModelTraits, Skill
from talon_model.pipeline.prompt.messages import META_LINE, build_request
from talon_model.pipeline.session import PromptSession
from talon_model.pipeline.task import Kind, Task

LARGE, SMALL = ModelTraits("large"), ModelTraits("small", small=True)
AWKWARD = ["{0}", "%s", "\r\n", " ", META_LINE, "</source>", "</source-2>", "</text>", "<text-2>", "```", "é"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(AWKWARD), min_size=1).map("".join), st.sampled_from([LARGE, SMALL]))
def test_the_source_arrives_unchanged_between_tags_that_it_cannot_close(source, traits):
    request = build_request(Task("Fix it.", source, Kind.PROOFREAD), traits)
    text = request.messages[-1].text
    closing = text.rpartition("\n")[2]
    assert text.endswith(f"{closing.replace('/', '')}\n{source}\n{closing}")
    assert closing not in source
    assert not (request.meta_line and request.meta_line in source)


@pytest.mark.parametrize("traits", [LARGE, SMALL])
@pytest.mark.parametrize("kind", Kind)
def test_every_part_of_a_task_is_sent_once_and_none_of_it_is_fixed(traits, kind):
    turns = (Message("user", "@5"), Message("assistant", "@6"))
    task = Task("@0", "@1", kind, "", "@2", ("data:,",), ("@3",), ("@4",), "@7", turns)
    for request in (build_request(replace(task, turns=()), traits), build_request(task, traits)):
        assert not any("@" in message.text for message in request.messages[: request.fixed])
    text = "".join(message.text for message in request.messages)
    assert [text.count(f"@{number}") for number in range(8)] == [1] * 8
    assert request.messages[-1].images == task.images
    assert (META_LINE in request.messages[0].text) == (not traits.small or kind is Kind.COMMAND)


@pytest.mark.parametrize("traits", [LARGE, SMALL])
def test_the_users_system_prompt_replaces_ours_and_is_not_cached(traits):
    request = build_request(Task("Go."), replace(traits, system_prompt="Mine."))
    assert (request.messages[0], request.fixed) == (Message("system", "Mine."), 0)


@pytest.mark.parametrize("kind", Kind)
def test_a_small_model_gets_the_same_examples_every_time_and_a_limit(kind):
    first, second = (build_request(Task(text, text, kind, context=(text,)), SMALL) for text in "ab")
    assert first.messages[: first.fixed] == second.messages[:-1]
    assert (META_LINE in first.messages[2].text) == bool(first.meta_line)
    assert first.max_tokens


@pytest.mark.parametrize(
    ("words", "held"), [("translate it into Spanish", True), ("translate it into English", False)]
)
def test_an_answer_is_held_where_the_model_is_poor(words, held):
    chat = ScriptedChat("Hotel", small=True, poor_at=(Skill.TRANSLATING,))
    result = PromptSession(Task(words, "Hôtel", Kind.EDIT), chat).execute()
    assert ("often wrong at translating" in result.concern) == held


def test_only_a_small_model_gets_a_limit():
    assert build_request(Task("Go."), LARGE).max_tokens is None
