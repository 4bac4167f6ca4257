import re
import threading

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


def test_pieces_come_from_the_caret_on_and_a_doubt_stays_in_its_own():
    chat = ScriptedChat(lambda request: correct(request).replace("Part 90 ", "Part 91 "), window=WINDOW)
    caret = PARAGRAPHS.index("Part 120 ")
    *events, answer, _ = session(PARAGRAPHS, chat).events(previews=False, start=caret)
    starts = [piece.changes[0].start for piece in events]
    assert starts[0] <= caret + 20 and starts.index(min(starts)) > 0
    changes = sorted((change for piece in events for change in piece.changes), key=lambda each: each.start)
    assert changes == list(answer.result.changes)
    assert [change.old for change in changes if change.doubt] == ["90"]
    assert "“90”" in answer.result.concern


def test_a_hosted_model_gets_pieces_side_by_side():
    together = threading.Barrier(2, timeout=60)

    def reply(request):
        if "Part 0 " in sent_source(request) or "Part 149 " in sent_source(request):
            together.wait()
        return correct(request)

    assert "teh" not in session(PARAGRAPHS, ScriptedChat(reply, remote=True)).execute().answer


def test_a_quotation_that_spans_pieces_is_kept():
    source = f"Teh end.\n\n-----Original Message-----\n{PARAGRAPHS}"
    chat = ScriptedChat(lambda request: correct(request).replace("Teh", "The"), window=WINDOW)
    result = session(source, chat).execute()
    assert (result.presentation.paste_text, result.concern) == (source.replace("Teh", "The"), "")


@pytest.mark.parametrize(("copies", "is_partial"), [(1, False), (30, True)])
def test_a_question_about_a_long_text_is_answered_from_notes(copies, is_partial):
    def reply(request):
        has_it = "deposit is 900" in sent_source(request)
        return "The deposit is 900 euros." if has_it else "Nothing."

    source = f"{PARAGRAPHS * copies}The deposit is 900 euros.\n\n{PARAGRAPHS}"
    chat, notices = ScriptedChat(reply, window=WINDOW), []
    task = Task("what does it say about the deposit", source, Kind.QUESTION)
    assert (
        PromptSession(task, chat, Job(on_notice=notices.append)).execute().answer
        == "The deposit is 900 euros."
    )
    assert all(request_tokens(request) < WINDOW for request in chat.requests)
    assert ["saw only" in notice for notice in notices] == [True] * is_partial


def test_one_failed_piece_fails_the_whole():
    with pytest.raises(ModelError, match="dropped"):
        session(PARAGRAPHS, ScriptedChat(correct, ModelError("dropped"), window=WINDOW)).execute()


@pytest.mark.parametrize(
    ("source", "kind"),
    [(PARAGRAPHS, Kind.WRITE), ("word " * 2000, Kind.EDIT)],
    ids=["a new text", "one sentence"],
)
def test_what_cannot_be_split_is_refused_unsent(source, kind):
    chat = ScriptedChat("Done.", window=WINDOW)
    with pytest.raises(TooLongError, match="Select less"):
        session(source, chat, kind=kind).execute()
    assert chat.requests == []


def test_a_fence_that_fits_stays_in_one_piece():
    block = "```\na = 1\n\nb = 2\n```\n\n"
    assert block in split_to_fit(f"One paragraph.\n\n{block}Another one.", 9)
