"""When an answer counts as whole, and what is shown until then."""

import pytest

from support.scripted_chat import ScriptedChat
from talon_model.base.errors import Cancelled, ModelError, TooLongError
from talon_model.base.job import Job
from talon_model.pipeline.chat import ChatRequest, Message
from talon_model.pipeline.session import PromptSession
from talon_model.pipeline.task import Kind, Task

FIX = Task("Fix it.", "their going too the store", Kind.PROOFREAD)
EDIT = Task("Soften it.", FIX.source, Kind.EDIT)
WRITE = Task("Summarise it.", "A long report.")
FIXED = "They're going to the store."
META = "\n--- META ---\nA note."
CUT = ModelError("The reply was cut off.")


def run(reply, task=FIX, job=None, **traits):
    """Streams a character at a time. Gives the result, and how much was unread when the answer came."""
    unread, deliveries = list(reply)[::-1], []

    class Watched(ScriptedChat):
        def stream(self, request, job):
            for piece in super().stream(request, job):
                unread.pop()
                yield piece

    session = PromptSession(task, Watched(list(reply), **traits), job)
    result = session.execute(on_answer=lambda early: deliveries.append((early.answer, len(unread))))
    [(answer, left)] = deliveries
    assert answer == result.answer
    return result, left


@pytest.mark.parametrize("task", [FIX, WRITE])
@pytest.mark.parametrize("answer", [FIXED, f"Here is the text:\n```\n{FIXED}\n```"])
def test_the_answer_is_delivered_at_the_delimiter(answer, task):
    result, unread = run(answer + META, task)
    assert unread == len("A note.")
    assert (result.answer, result.meta, result.presentation.meta_text) == (FIXED, "A note.", "A note.")


@pytest.mark.parametrize(
    ("reply", "task", "traits"),
    [
        (FIXED + META, FIX, {"thinks_inline": True}),
        (f"<think>x</think>{FIXED}{META}", FIX, {}),
        (f"{FIXED}\n## Model interpretation\nA note.", FIX, {}),
        (FIXED + META, Task("Summarise.", "a\n## Model interpretation\nb"), {}),
        (FIXED + META, Task("Summarise.", "word " * 3000), {}),
        (f"Two homophones.{META}\n</think>\n{FIXED}{META}", FIX, {}),
        (f"Okay, a summary.{META}\n</think>\n{FIXED}{META}", WRITE, {}),
        (f"A summary is wanted. The format is:{META}\n</think>\n{FIXED}{META}", WRITE, {}),
        (f"A summary. Then I must write{META}\n</think>\n{FIXED}{META}", WRITE, {}),
        (f"A summary, and then the meta.{META}\n</think>\n{FIXED}{META}", WRITE, {}),
        (f"Short.{META}\n</think>\n{FIXED}{META}", WRITE, {"untried": True}),
        (f"Just soften. Going too the store.{META}\n</think>\n{FIXED}{META}", EDIT, {"untried": True}),
    ],
)
def test_any_doubt_waits_for_the_end(reply, task, traits):
    result, unread = run(reply, task, **traits)
    assert (result.answer, result.meta, result.concern, unread) == (FIXED, "A note.", "", 0)
    assert result.thought_inline == ("</think>" in reply)


@pytest.mark.parametrize("task", [FIX, EDIT])
def test_even_an_untried_models_edit_is_delivered_at_the_delimiter(task):
    assert run(FIXED + META, task, untried=True)[1] == len("A note.")


def test_a_draft_that_was_taken_for_the_answer_is_owned_up_to():
    notices = []
    result, _ = run(
        f"Short.{META}</think>Shorter.\n--- META ---\nReal.", WRITE, Job(on_notice=notices.append)
    )
    assert (result.answer, result.meta, result.thought_inline) == ("Short.", "Real.", True)
    assert "model undo" in notices[0]


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (FIXED + META, CUT),
        (FIXED + META, Cancelled()),
        (f"{FIXED}\n--- META ---", CUT),
        (f"<think>x</think>{FIXED}{META}", CUT),
        (f"{FIXED}\n## Model interpretation\nA no", CUT),
    ],
)
def test_a_fault_after_the_marker_loses_only_meta(reply, fault):
    assert run([*reply, fault])[0].answer == FIXED


@pytest.mark.parametrize(
    ("reply", "task", "traits"),
    [
        ("They're going", FIX, {}),
        (f"{FIXED}\n--- ME", FIX, {}),
        (META, FIX, {}),
        (f"<think>{FIXED}{META}", FIX, {}),
        (FIXED + META, FIX, {"thinks_inline": True}),
        (f"Okay, so I end with{META}", WRITE, {}),
        (f"```{META}", WRITE, {}),
        ("Intro.\n## Model interpretation\nTenure", WRITE, {}),
        (f"A.{META}", Task("Soften.", f"a{META}", Kind.EDIT), {}),
    ],
)
def test_any_other_fault_gives_no_answer(reply, task, traits):
    answers = []
    with pytest.raises(ModelError, match="cut off"):
        PromptSession(task, ScriptedChat([reply, CUT], **traits)).execute(on_answer=answers.append)
    assert answers == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("", "empty"),
        (" \n", "empty"),
        ("```\n```", "empty"),
        ('""', "empty"),
        ("<think>x</think>", "empty"),
        ("Here is the corrected text:\n", "empty"),
        ("<think>hmm", "thinking"),
        (META, "only a note: “A note.”"),
        ("## Model interpretation\nNothing to do.", "Nothing to do"),
    ],
)
def test_a_reply_without_an_answer_names_the_cause_and_the_next_step(reply, cause):
    with pytest.raises(ModelError, match=f"{cause}.*model again"):
        PromptSession(WRITE, ScriptedChat(reply)).execute()


def test_a_reply_that_ends_after_a_cancel_is_dropped():
    job, answers = Job(), []
    with pytest.raises(Cancelled):
        PromptSession(FIX, ScriptedChat(FIXED), job).execute(lambda text: job.cancel(), answers.append)
    assert answers == []


def test_a_callbacks_error_is_not_taken_for_the_models():
    def refuse(result):
        raise Cancelled()

    with pytest.raises(Cancelled):
        PromptSession(FIX, ScriptedChat(FIXED + META)).execute(on_answer=refuse)


@pytest.mark.parametrize(
    "reply",
    [
        FIXED + META,
        f"{FIXED}\n\n## Model interpretation\nA note.",
        f"{FIXED}\n\n---\n\n**Model interpretation:** A note.",
        f"{FIXED} #ModelInterpretation",
        f"<think>Two homophones.</think>\n{FIXED}{META}",
        f"Okay, the user wants a fix.</think>\n{FIXED}",
        f"```text\n{FIXED}\n```{META}",
    ],
)
def test_the_streaming_text_is_only_ever_answer(reply):
    shown = []
    PromptSession(FIX, ScriptedChat(list(reply))).execute(on_text=shown.append)
    assert [text for text in shown if not FIXED.startswith(text)] == []
    assert len(shown) > 5
    assert shown[-1] == FIXED


def test_the_streaming_text_costs_a_fixed_multiple_of_the_reply():
    sizes = []
    PromptSession(WRITE, ScriptedChat(["word "] * 40_000)).execute(
        on_text=lambda text: sizes.append(len(text))
    )
    assert sum(sizes) < 10 * sizes[-1]


def test_a_request_that_the_server_read_in_part_is_not_saved_by_its_marker():
    chat = ScriptedChat([FIXED + META, TooLongError("Only a part was read.")])
    with pytest.raises(TooLongError):
        PromptSession(Task("Summarise.", "word " * 3000), chat).execute()


def test_a_given_request_is_sent_as_it_is():
    request, chat = ChatRequest((Message("user", "again"),)), ScriptedChat(FIXED)
    PromptSession(FIX, chat, request=request).execute()
    assert chat.requests == [request]
