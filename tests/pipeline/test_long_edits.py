import re

import pytest

from support.scripted_chat import ScriptedChat
from talon_model.base.errors import ModelError, TooLongError
from talon_model.base.job import Job
from talon_model.pipeline.prompt.fitting import request_tokens, split_to_fit
from talon_model.pipeline.session import PromptSession
from talon_model.pipeline.task import Kind, Task

SEPARATORS = ["\n\n", "\r\n\r\n", "\n \n\n    "]
PARAGRAPHS = "\n  " + "".join(f"Part {n} has teh cat. It sat there.{SEPARATORS[n % 3]}" for n in range(150))
WINDOW = 1000


def sent_source(request):
    return re.search(r"<source>\n(.*)\n</source>", request.messages[-1].text, re.DOTALL)[1]


def correct(request):
    return f"```\n{sent_source(request).strip().replace('teh', 'the')}\n```\n--- META ---\nA typo."


def session(source, chat, job=None, kind=Kind.PROOFREAD):
    return PromptSession(Task("Fix it.", source, kind), chat, job)


@pytest.mark.parametrize(
    "source",
    [PARAGRAPHS, "It is teh cat.  " * 400, "これは teh 猫です。" * 300, "    teh = f(x)\n" * 400],
    ids=["paragraphs", "sentences", "no spaces", "code"],
)
def test_a_long_edit_is_split_and_rejoined(source):
    chat, progress, answers = ScriptedChat(correct, window=WINDOW), [], []
    planned = session(source, chat).planned_requests()
    result = session(source, chat, Job(progress.append)).execute(on_answer=answers.append)
    assert result.presentation.paste_text == source.replace("teh", "the")
    assert (result.meta, result.concern, answers) == ("A typo.", "", [result])
    assert sorted(map(sent_source, chat.requests)) == sorted(map(sent_source, planned))
    assert all(request_tokens(request) < WINDOW for request in planned)
    assert [step.done for step in progress] == list(range(len(planned) + 1))


def test_a_server_that_refuses_the_length_gets_smaller_pieces():
    def small_server(request):
        return correct(request) if len(sent_source(request)) < 1000 else TooLongError("Too long.")

    chat = ScriptedChat(small_server)
    assert session(PARAGRAPHS, chat).execute().presentation.paste_text == PARAGRAPHS.replace("teh", "the")
    assert sum(len(sent_source(request)) >= 1000 for request in chat.requests) <= 3


def test_a_server_that_refuses_everything_is_not_asked_for_ever():
    chat = ScriptedChat(TooLongError("Too long."))
    with pytest.raises(TooLongError):
        session(PARAGRAPHS, chat).execute()
    assert len(chat.requests) < 12


def test_one_damaged_piece_holds_the_whole():
    chat = ScriptedChat(lambda request: correct(request).replace("Part 90 ", "Part 91 "), window=WINDOW)
    assert "“90”" in session(PARAGRAPHS, chat).execute().concern


def test_one_failed_piece_fails_the_whole():
    with pytest.raises(ModelError, match="dropped"):
        session(PARAGRAPHS, ScriptedChat(correct, ModelError("dropped"), window=WINDOW)).execute()


@pytest.mark.parametrize(
    ("source", "kind"),
    [(PARAGRAPHS, Kind.WRITE), ("word " * 2000, Kind.EDIT)],
    ids=["summary", "one sentence"],
)
def test_what_cannot_be_split_is_refused_unsent(source, kind):
    chat = ScriptedChat("Done.", window=WINDOW)
    with pytest.raises(TooLongError, match="Select less"):
        session(source, chat, kind=kind).execute()
    assert chat.requests == []


def test_a_fence_that_fits_stays_in_one_piece():
    block = "```\na = 1\n\nb = 2\n```\n\n"
    assert block in split_to_fit(f"One paragraph.\n\n{block}Another one.", 9)
