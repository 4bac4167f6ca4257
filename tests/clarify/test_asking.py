import json

import pytest

from support.scripted_chat import ScriptedChat
from talon_model.base.errors import ModelError, TooLongError
from talon_model.base.job import Job
from talon_model.clarify.asking import Background, find_questions, with_clarifications
from talon_model.pipeline.chat import Message, estimate_tokens

FORMAT = {
    "id": "format",
    "prompt": "What format?",
    "options": [{"id": "a", "label": "Bullet points"}, {"id": "b", "label": "Prose"}],
}
REPLY = json.dumps({"needs_clarification": True, "questions": [FORMAT]})
CLEAR = '{"needs_clarification": false, "questions": []}'
NOTHING = Background()


def questions(reply, forced=False):
    found = find_questions("write a post", NOTHING, ScriptedChat(reply), Job(), forced=forced)
    return [question.as_json() for question in found]


def sent(background=NOTHING, request="write a post", forced=False, vague=False, **traits):
    chat = ScriptedChat(REPLY, **traits)
    find_questions(request, background, chat, Job(), forced=forced, vague=vague)
    (only,) = chat.requests
    return only


def turns(*texts):
    return [Message("assistant" if index % 2 else "user", text) for index, text in enumerate(texts)]


@pytest.mark.parametrize(
    "reply",
    [
        REPLY,
        f"```json\n{REPLY}\n```",
        f'Sure {{"so": here it is: {REPLY} Anything else?',
        f"<think>Perhaps {CLEAR}</think>\n{REPLY}",
        f"{REPLY}\n\n## Model interpretation\nI could have said {CLEAR}",
    ],
)
def test_the_json_is_found_among_what_else_the_model_wrote(reply):
    assert questions(reply) == [FORMAT]


@pytest.mark.parametrize(
    "reply",
    [
        *("", "What format?", REPLY[:-9], "[1, 2]", '{"a": 1}', f"<think>{REPLY}", '[{"a":' * 5000),
        '{"needs_clarification": true, "questions": "What format?"}',
        '{"needs_clarification": true, "questions": [{"prompt": " "}, null]}',
        ModelError("down"),
    ],
    ids=lambda reply: str(reply)[:40],
)
def test_a_bad_reply_is_an_error(reply):
    with pytest.raises(ModelError):
        questions(reply)


def test_a_loose_reply_is_put_in_order():
    listed = [
        {"prompt": "Who\nfor? \ud83d", "options": ["Me", "me", "", 7]},
        "Why?",
        "why?",
        "When?",
        "Where?",
    ]
    assert questions(json.dumps({"questions": listed})) == [
        {
            "id": "q1",
            "prompt": "Who for?",
            "options": [{"id": "o1", "label": "Me"}, {"id": "o2", "label": "7"}],
        },
        {"id": "q2", "prompt": "Why?", "options": []},
        {"id": "q3", "prompt": "When?", "options": []},
    ]


def test_questions_that_the_model_finds_needless_are_kept_only_when_forced():
    reply = REPLY.replace("true", "false")
    assert (questions(reply), questions(reply, forced=True)) == ([], [FORMAT])
    assert questions(CLEAR, forced=True) == []


@pytest.mark.parametrize(
    ("circumstances", "fewest"),
    [({}, 0), ({"forced": True}, 1), ({"vague": True}, 0), ({"vague": True, "small": True}, 1)],
)
def test_the_schema_says_when_the_model_must_ask(circumstances, fewest):
    assert sent(**circumstances).schema["properties"]["questions"]["minItems"] == fewest


def test_a_small_model_does_not_get_to_ask_the_same_thing_twice():
    request = with_clarifications("write a post", [[("What tone should the post have?", "Casual")]])
    remembered = with_clarifications("write an article", [[("How long should it be?", "Short")]])
    asked = ["What's the tone of the post?", "How long should the post be?", "Who is the post for?"]
    chat = ScriptedChat(json.dumps({"questions": asked}), small=True)
    found = find_questions(request, Background(passages=[remembered]), chat, Job(), forced=True)
    assert [question.prompt for question in found] == ["Who is the post for?"]


def test_the_background_is_capped():
    background = Background(
        summary="They chose Rust.",
        turns=turns("oldest", "old", "first", "one", "second", "two", "¹" * 7000, "²" * 9000),
        passages=[f"passage{number} " + "³" * 2000 for number in range(9)],
    )
    text = sent(background).messages[-1].text
    assert (text.count("¹"), text.count("²"), text.count("³") + 8 * len("passage0 ")) == (6000, 8000, 6000)
    assert all(part in text for part in ("They chose Rust.", "first", "two", "passage7"))
    assert not any(part in text for part in ("old", "passage8"))
    assert text.endswith("write a post")


def test_empty_parts_are_left_out():
    assert sent(Background(" ", (), ["", "\n"])).messages[-1].text == "Request:\nwrite a post"


@pytest.mark.parametrize("traits", [{"window": 1500}, {"window": 4096, "small": True}])
@pytest.mark.parametrize("filler", ["word ", "漢字"])
def test_everything_is_trimmed_to_fit_and_what_matters_most_is_kept(traits, filler):
    long = filler * 4000
    background = Background(
        "SUMMARY" + long,
        turns(long, long, long, "LATEST" + long),
        ["BEST" + long, *[long] * 7],
        "CHOSEN" + long,
    )
    messages = sent(background, f"START {long} END", **traits).messages
    assert sum(estimate_tokens(message.text) for message in messages) < 1200
    assert all(word in messages[-1].text for word in ("SUMMARY", "LATEST", "BEST", "CHOSEN", "START", "END"))


def test_a_window_with_no_room_is_named():
    with pytest.raises(TooLongError, match="context_tokens"):
        sent(window=200)
