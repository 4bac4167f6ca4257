"""Only a whole reply ends normally, whatever the server does."""

import json
import socket
import threading
from contextlib import nullcontext

import httpx2
import openai
import pytest

from talon_model.base.errors import Cancelled, ModelError, TooLongError
from talon_model.base.job import Job
from talon_model.pipeline.chat import ChatRequest, Message, complete
from talon_model.pipeline.session import PromptSession
from talon_model.pipeline.task import Task

HELLO = ChatRequest((Message("user", "hello"),))
LONG = ChatRequest((Message("user", "many plain words here " * 2000),))


def data(**choice):
    return f"data: {json.dumps({'choices': [choice]}, ensure_ascii=False)}\n\n".encode()


def text(content):
    return data(delta={"content": content})


STOP = data(delta={}, finish_reason="stop")
DONE = b"data: [DONE]\n\n"


def answers_before_too_long(chat, request):
    answers = []
    with pytest.raises(TooLongError):
        PromptSession(Task("Reword it.", "A part."), chat, request=request).execute(on_answer=answers.append)
    return answers


def error(status, message, **fields):
    return {"status": status, "body": {"error": {"message": message, **fields}}}


@pytest.mark.parametrize(
    "step",
    [
        {"content": "Hé\u2028😀", "piece": 1},
        {"content": "Hé\u2028😀", "noisy": True},
        {"content": "Hé\u2028😀", "omits": "[DONE]"},
        {"content": "Hé\u2028😀", "omits": "finish_reason"},
        {"content": "Hé\u2028😀", "never_streams": True},
        {"content": "Hé\u2028😀", "finish": "end_turn", "extra": {"reasoning_content": "Hm."}},
        {"content": [{"type": "thinking", "text": "Hm."}, {"type": "text", "text": "Hé\u2028😀"}]},
        {"content": "Hé\u2028\ud83d\ude00", "piece": 1},
        {"raw": [bytes([byte]) for byte in text("Hé\u2028😀") + STOP]},
        {
            "raw": [
                (text("Hé\u2028") + text("😀") + STOP).replace(b"\n\n", b"\r\n").replace(b"data: ", b"data:")
            ]
        },
        {"raw": [text("Hé\u2028😀").replace(b"[{", b"[\ndata: {"), DONE.strip()]},
        {"raw": [text("Hé\u2028😀"), data(index=1, delta={"content": "a second choice"}), DONE]},
        {"raw": [b"retry: 9\n\nid: 1\n", text("Hé\u2028"), b"data:\n\nevent: ping\n\n", text("😀"), DONE]},
        {"raw": [b"\xef\xbb\xbf" + text("Hé\u2028"), text("😀"), DONE]},
        {"raw": [b"\n \n", json.dumps({"choices": [{"message": {"content": "Hé\u2028😀"}}]}).encode()]},
        {"status": 200, "body": (text("Hé\u2028😀") + DONE).decode()},
        {"raw": [text("Hé\u2028😀") + STOP, b": never closes\n"], "pace": 30},
        {"raw": [text("Hé\u2028😀") + DONE, b": never closes\n"], "pace": 30},
    ],
)
def test_a_whole_reply_in_any_dialect(server, chat_with, step):
    server.script(step)
    assert complete(chat_with(), HELLO, Job()) == "Hé\u2028😀"


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"content": "Half", "finish": "length"}, "cut off.*model again"),
        ({"content": "", "finish": "MAX_TOKENS", "never_streams": True}, "cut off"),
        ({"raw": [text("Half"), data(finish_reason="length"), STOP, DONE]}, "cut off"),
        ({"content": "Half", "finish": "content_filter"}, "filter"),
        (
            {"status": 200, "body": {"choices": [{"message": None, "finish_reason": "content_filter"}]}},
            "filter",
        ),
        ({"content": "Half", "finish": "abort"}, "abort"),
        ({"content": None, "extra": {"refusal": "Not that."}}, "refused.*Not that"),
        ({"content": " \n"}, "empty"),
        ({"content": "Half", "cut": True}, "dropped"),
        ({"raw": [text("One"), b'data: {"choices": [{"del\n\n', text("three"), STOP, DONE]}, "garbled"),
        ({"content": "Half", "error_midway": {"message": "overloaded"}}, "overloaded"),
        ({"raw": [text("Half"), b'event: error\ndata: {"message": "overloaded"}\n\n', DONE]}, "overloaded"),
        ({"raw": [text("Half"), b'error: {"message": "overloaded"}\n\n', DONE]}, "overloaded"),
        ({"raw": [text("Half"), b"event: error\ndata: overloaded\n\n", DONE]}, "overloaded"),
        ({"raw": [text("Half"), b'{"error": "overloaded"}\n']}, "overloaded"),
        ({"raw": [text("Half data: [DONE]")]}, "dropped"),
        ({"raw": [text("Half"), b'data: {"choices": [{"del']}, "garbled"),
        ({"raw": [b": alive\n\n"]}, "dropped"),
        ({"status": 200, "body": {"error": "bad path"}}, "bad path.*/v1"),
        ({"status": 200, "body": "<html><style>p{}</style><p>Please log in</p>"}, '"Please log in".*/v1'),
        ({"status": 200, "body": {"message": "Welcome"}}, "Welcome.*/v1"),
        ({"status": 400, "body": [{"error": {"message": "in a list"}}]}, '400.*"in a list"'),
        (error(401, "Who are you?"), "key.*Who are you.*api_key_env"),
        (error(404, "No such model"), "404.*No such model.*name"),
        (error(429, "You exceeded your current quota", code="insufficient_quota"), "quota is used up"),
        ({"status": 429, "headers": {"Retry-After": "3600"}}, "rate limit.*3600 seconds"),
        ({"status": 503, "headers": {"Retry-After": "100"}}, "503"),
        (
            error(429, "You exceeded your current quota. Metric: requests, limit: 0. Retry in 5s."),
            "no use.*billing",
        ),
        (error(429, "Request too large on tokens per min (TPM): Limit 0, Requested 90."), "no use"),
        (error(400, "Model o3 is enabled only for api versions 2024-12-01-preview and later"), "/openai/v1"),
        ({"status": 404, "body": "404 page not found"}, "path.*/v1"),
        ({"status": 307, "headers": {"Location": "/elsewhere"}}, "moved to /elsewhere"),
    ],
)
def test_a_fault_is_explained_and_not_retried(server, chat_with, step, words):
    server.script(step, "a retry")
    with pytest.raises(ModelError, match=words):
        complete(chat_with(), HELLO, Job())
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "step",
    [
        {"status": 503},
        {"status": 429, "headers": {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}},
        error(429, "You exceeded your current quota. Please retry in 1s."),
        error(429, "Rate limit reached on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000."),
        error(429, "Quota exceeded for metric: requests, limit: 10. Please retry in 1s."),
    ],
)
def test_a_passing_fault_is_retried(server, chat_with, step):
    server.script(step, "Whole")
    chat = chat_with()
    assert complete(chat, HELLO, Job()) == "Whole"
    assert (len(server.requests), len(chat.sent)) == (2, 1)


def test_the_client_alone_would_take_half_a_reply_for_a_whole_one(server):
    """Why `Reply` looks at the body once the client has read it."""
    client = openai.OpenAI(base_url=server.url, api_key="none", http_client=httpx2.Client(trust_env=False))
    for step, read in [
        ({"raw": [text("Half")]}, ["Half"]),
        ({"raw": [text("Half"), b'error: {"message": "overloaded"}\n\n', DONE]}, ["Half"]),
        ({"raw": [b"\xef\xbb\xbf" + text("One"), text("Two"), DONE]}, ["Two"]),
        ({"raw": [text("One"), text("Two").strip()]}, ["One"]),
        ({"content": "Whole", "never_streams": True}, []),
    ]:
        server.script(step)
        chunks = client.chat.completions.create(model="any", messages=[], stream=True)
        assert [chunk.choices[0].delta.content for chunk in chunks] == read
    server.script({"raw": [b"event: ping\n\n", text("Whole"), DONE]})
    with pytest.raises(json.JSONDecodeError):
        list(client.chat.completions.create(model="any", messages=[], stream=True))
    client.close()


def test_retries_end_at_the_deadline_with_the_servers_words(server, chat_with):
    server.script({"status": 502, "body": "<h1>Bad Gateway</h1>"})
    with pytest.raises(ModelError, match=r"502.*Bad Gateway"):
        complete(chat_with(config={"timeout_seconds": 0.7}), HELLO, Job())


@pytest.mark.parametrize(
    "drip",
    [
        b": alive\n\n",
        b"data: \n\n",
        b" ",
        b"\n",
        text(""),
        text(" "),
        text("\n"),
        text([{"type": "text", "text": " "}]),
        data(delta={"role": "assistant", "reasoning": "\n"}),
        None,
    ],
)
def test_silence_has_a_deadline_whatever_trickles(server, chat_with, drip):
    server.script({"raw": [text("A"), *[drip] * 1000, DONE], "pace": 0.02} if drip else {"hang": True})
    with pytest.raises(ModelError, match="timed out"):
        complete(chat_with(config={"timeout_seconds": 0.3}), HELLO, Job())


def test_a_slow_reply_that_keeps_coming_outlasts_the_deadline(server, chat_with):
    server.script({"raw": [data(delta={"reasoning": "hm"})] * 24 + [text("Whole"), DONE], "pace": 0.05})
    assert complete(chat_with(config={"timeout_seconds": 1}), HELLO, Job()) == "Whole"


def test_a_closed_port_is_named(chat_with):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(ModelError, match=f"connect to {address}.*refused.*running"):
            complete(chat_with(base_url=f"http://{address}/v1"), HELLO, Job())


def test_a_cancel_before_the_headers_hangs_up_and_frees_the_client(server, chat_with):
    job = Job()
    server.script(lambda body: job.cancel() or {"hang": True}, "Next")
    with pytest.raises(Cancelled):
        complete(chat_with(), HELLO, job)
    assert server.abandoned.wait(10)
    assert complete(chat_with(), HELLO, Job()) == "Next"


def test_leaving_a_stream_hangs_up(server, chat_with):
    server.script({"content": "One, two", "pace": 30})
    stream = chat_with().stream(HELLO, Job())
    assert next(stream) == "One,"
    stream.close()
    assert server.abandoned.wait(10)


def test_closing_the_models_ends_a_request(server, models, chat_with):
    server.script(lambda body: threading.Thread(target=models.close).start() or {"hang": True})
    with pytest.raises(Cancelled):
        complete(chat_with(), HELLO, Job())


def test_a_connection_that_the_server_closed_is_replaced(server, chat_with):
    def hang_up(body):
        raise ConnectionResetError

    server.script(hang_up, "Whole")
    assert complete(chat_with(), HELLO, Job()) == "Whole"


@pytest.mark.parametrize(
    "step",
    [
        error(400, "This model's maximum context length is 4096 tokens; lower max_tokens."),
        error(400, "prompt is too long: 210000 tokens > 200000 maximum"),
        error(500, "the request exceeds the available context size"),
        {"status": 400, "body": {"error": "Cannot truncate prompt with n_keep (14169) >= n_ctx (4096)"}},
        {"raw": [b'event: error\ndata: {"error": {"message": "n_keep (4270) >= n_ctx (4096)"}}\n\n']},
        error(429, "Request too large for it on tokens per min (TPM): Limit 30000, Requested 31330."),
        error(429, "Rate limit reached on tokens per minute (TPM): Limit 6000, Requested 9000."),
        error(400, "request (831 tokens) exceeds the available context size (512 tokens), try increasing it"),
        {"status": 413, "body": "<h1>Too large</h1>"},
        {"content": "Part\n--- META ---\nAll fine.", "piece": 1, "usage": {"prompt_tokens": 4096}},
        {"content": "Part\n--- META ---\nAll fine.", "usage": {"prompt_tokens": 8191}},
    ],
)
def test_a_prompt_that_was_not_read_whole_gives_no_answer(server, chat_with, step):
    server.script(step)
    assert answers_before_too_long(chat_with(max_tokens=50), LONG) == []
    assert len(server.requests) == 1


DENSE = {
    "csv": "17,4.5,2026-01-03,9\n" * 280,
    "chinese": "我们明天去商店买东西。" * 400,
    "code": "a[i]=f(x,y);\n" * 480,
}


@pytest.mark.parametrize("kind", DENSE)
@pytest.mark.parametrize(("read", "window"), [(2050, None), (2051, None), (4096, None), (2502, 5000)])
def test_dense_text_that_ollama_cut_is_noticed(server, chat_with, kind, read, window):
    server.script({"content": "Part\n--- META ---\nAll fine.", "usage": {"prompt_tokens": read}})
    request = ChatRequest((Message("user", DENSE[kind]),))
    assert answers_before_too_long(chat_with(context_tokens=window), request) == []


@pytest.mark.parametrize(
    ("content", "written", "words"),
    [("Half", 19, "too long for 512"), ("Half", 12, "cut off"), ("Whole\n--- META ---\nHalf", 19, "cut off")],
)
def test_an_answer_that_filled_llama_cpps_window_is_too_long(server, chat_with, content, written, words):
    usage = {"prompt_tokens": 493, "completion_tokens": written}
    server.script({"content": content, "finish": "length", "usage": usage})
    with pytest.raises(ModelError, match=words):
        complete(chat_with(), HELLO, Job())


def test_prose_that_happens_to_be_half_a_window_is_whole(server, chat_with):
    server.script({"content": "Whole", "usage": {"prompt_tokens": 2050}})
    assert (
        complete(chat_with(), ChatRequest((Message("user", "many plain words here " * 500),)), Job())
        == "Whole"
    )


@pytest.mark.parametrize(("read", "written", "whole"), [(400, 100, True), (400, 200, False), (512, 4, False)])
def test_ollama_is_asked_for_its_window(server, chat_with, read, written, whole):
    """As Ollama 0.24 answered with OLLAMA_CONTEXT_LENGTH=512."""
    usage = {"prompt_tokens": read, "completion_tokens": written}
    last = json.dumps({"system_fingerprint": "fp_ollama", "choices": [], "usage": usage}).encode()
    server.script({"raw": [text("Answer"), STOP, b"data: %b\n\n" % last, DONE]})
    running = {"models": [{"name": "some-model:latest", "context_length": 512}]}
    server.listing = lambda path, headers: (200, running) if path == "/api/ps" else (404, "")
    with nullcontext() if whole else pytest.raises(TooLongError, match="512"):
        assert complete(chat_with(), HELLO, Job()) == "Answer"


def test_turns_that_ollama_may_have_dropped_are_noticed_and_its_window_is_learnt(server, chat_with):
    last = {"system_fingerprint": "fp_ollama", "choices": [], "usage": {"prompt_tokens": 450}}
    server.script({"raw": [text("Answer"), STOP, b"data: %b\n\n" % json.dumps(last).encode(), DONE]})
    server.listing = lambda path, headers: (200, {"models": [{"name": "some-model", "context_length": 512}]})
    with pytest.raises(TooLongError, match="conversation"):
        complete(chat_with(), ChatRequest((Message("user", "lengthier wording " * 50),) * 3), Job())
    assert chat_with().traits.window == 512


@pytest.mark.parametrize("read", [1, 8010])
def test_a_long_prompt_that_was_read_gets_its_whole_reply(server, chat_with, read):
    server.script({"content": "All\n--- META ---\nFine.", "usage": {"prompt_tokens": read}})
    assert complete(chat_with(), LONG, Job()) == "All\n--- META ---\nFine."


def test_a_prompt_past_context_tokens_is_not_sent(server, chat_with):
    with pytest.raises(TooLongError, match="4,096"):
        complete(chat_with(context_tokens=4096), LONG, Job())
    assert not server.requests


def test_a_reply_that_groq_broke_off_is_not_whole(server, chat_with):
    last = json.dumps({"choices": [], "x_groq": {"error": "over_capacity"}}).encode()
    server.script({"raw": [text("Half of"), b"data: " + last + b"\n\n", DONE]})
    with pytest.raises(ModelError, match="over_capacity"):
        complete(chat_with(), HELLO, Job())
