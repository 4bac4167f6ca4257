"""What is sent, with which key, and by which way."""

import json
import logging
import ssl
import subprocess
import traceback
from contextlib import nullcontext
from dataclasses import replace

import pytest

from support.model_server import ModelServer
from support.system import require
from talon_model.base.errors import ModelError
from talon_model.base.job import Job
from talon_model.pipeline.chat import ChatRequest, Message, complete
from talon_model.providers.choice import Caller
from talon_model.providers.client.endpoint import Address, Route
from talon_model.settings.config import Config

HELLO = ChatRequest((Message("user", "hello"),))
KEY = "sk-made-up-0123456789"
WITH_KEY = {"api_key_env": "WORK_KEY", "variables": {"WORK_KEY": KEY}}


def test_nothing_is_sent_that_was_not_set(server, chat_with):
    chat = chat_with()
    preview = chat.preview(HELLO)
    complete(chat, HELLO, Job())
    assert set(server.requests[0]) == {"model", "messages", "stream", "stream_options"}
    address, body = preview.split("\n", 1)
    assert (address, json.loads(body)) == (f"POST {server.url}/chat/completions", server.requests[0])
    assert chat.sent == [preview]


def test_settings_images_and_a_schema_are_sent(server, chat_with):
    request = ChatRequest((Message("user", "a", ("data:image/png;base64,",)),), {"type": "object"}, 500)
    complete(chat_with(temperature=0, max_tokens=900, options={"seed": 7}), request, Job())
    body = server.requests[0]
    assert (body["temperature"], body["max_tokens"], body["seed"]) == (0, 500, 7)
    assert body["response_format"]["json_schema"]["schema"] == {"type": "object"}
    assert [part["type"] for part in body["messages"][0]["content"]] == ["text", "image_url"]


def test_refused_parameters_are_dropped_once_and_the_user_hears_of_their_own(server, chat_with):
    server.script(
        {"content": "OK", "rejects": ["max_tokens", "temperature", "stream_options", "response_format"]}
    )
    request, notices = ChatRequest(HELLO.messages, {"type": "object"}), []
    for _ in range(2):
        assert (
            complete(chat_with(temperature=0.2, max_tokens=9), request, Job(on_notice=notices.append)) == "OK"
        )
    assert len(server.requests) == 4 + 2
    assert server.requests[-1]["max_completion_tokens"] == 9
    assert ["max_tokens" in notices[0], "temperature" in notices[1], len(notices)] == [True, True, 2]


@pytest.mark.parametrize(
    ("table", "fields", "effort"),
    [
        ({"model": "gpt-6-luna"}, {}, "none"),
        ({"model": "gpt-6-luna", "options": {"reasoning_effort": "high"}}, {"reasoning": False}, "high"),
        ({"model": "gpt-6.1-sol"}, {}, None),
        ({"model": "gpt-6.1-sol"}, {"reasoning": False}, "none"),
        ({"model": "openai/gpt-5.4-mini"}, {"max_tokens": 500}, "none"),
        ({"model": "gpt-4o"}, {"reasoning": False}, None),
        ({"model": "gpt-35-turbo"}, {"reasoning": False}, None),
    ],
)
def test_reasoning_is_off_where_it_only_adds_to_the_wait(server, chat_with, table, fields, effort):
    complete(chat_with(**table), ChatRequest(HELLO.messages, **fields), Job())
    assert server.requests[0].get("reasoning_effort") == effort


@pytest.mark.parametrize("taken", ["low", None])
def test_a_model_that_must_reason_reasons_little_and_the_user_hears_nothing(server, chat_with, taken):
    refusal = {"status": 400, "body": {"error": {"message": "Reasoning is mandatory for this endpoint."}}}
    server.script(lambda body: "OK" if body.get("reasoning_effort") == taken else refusal)
    request, notices = ChatRequest(HELLO.messages, max_tokens=500), []
    assert complete(chat_with(model="gpt-6-astra"), request, Job(on_notice=notices.append)) == "OK"
    assert (server.requests[-1]["max_completion_tokens"], notices) == (500, [])


@pytest.mark.parametrize("eaten", ["", "The first", "<think>" + "Hm. " * 500], ids=len)
def test_reasoning_never_uses_up_a_cap_of_ours(server, chat_with, eaten):
    server.script(
        lambda body: "Whole" if body["max_tokens"] > 500 else {"content": eaten, "finish": "length"}
    )
    for _ in range(2):
        assert complete(chat_with(), ChatRequest(HELLO.messages, max_tokens=500), Job()) == "Whole"
    assert [body["max_tokens"] for body in server.requests] == [500, 4500, 4500]


@pytest.mark.parametrize(
    ("table", "content"), [({}, "word " * 500), ({"max_tokens": 100}, "")], ids=["ours", "own"]
)
def test_a_cap_still_holds_for_the_answer_and_the_users_own_for_everything(server, chat_with, table, content):
    server.script({"content": content, "finish": "length"})
    with pytest.raises(ModelError, match="cut off"):
        complete(chat_with(**table), ChatRequest(HELLO.messages, max_tokens=500), Job())
    assert len(server.requests) == 1


def test_a_schema_is_dropped_when_the_server_only_hints_at_it(server, chat_with):
    server.script({"status": 400, "body": {"error": "json_schema is unavailable"}}, "{}")
    assert complete(chat_with(), ChatRequest(HELLO.messages, {"type": "object"}), Job()) == "{}"
    assert "response_format" not in server.requests[-1]


def test_azure_gets_its_header_and_keeps_its_query(server, chat_with):
    url = f"{server.url}/deployments/d/chat/completions?api-version=2024-10-21"
    complete(chat_with(base_url=url, api_key_header="api-key", **WITH_KEY), HELLO, Job())
    assert server.paths == ["/v1/deployments/d/chat/completions?api-version=2024-10-21"]
    assert (server.headers[0]["api-key"], server.headers[0]["authorization"]) == (KEY, None)


def test_the_openai_key_stays_away_from_other_servers(server, chat_with, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    complete(chat_with(variables={"OPENAI_API_KEY": KEY, "OPENAI_ORG_ID": KEY}), HELLO, Job())
    assert KEY not in str(server.headers[0])
    assert server.headers[0]["authorization"] is None


def test_a_key_may_come_from_the_keyring(server, chat_with, monkeypatch):
    monkeypatch.setattr("keyring.get_password", lambda *entry: {("talon-model", "WORK_KEY"): KEY}[entry])
    complete(chat_with(api_key_env="WORK_KEY"), HELLO, Job())
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"


def test_talons_endpoint_gets_the_key_from_the_keyring(server, models, stored_keys):
    stored_keys["OPENAI_API_KEY"] = KEY
    complete(models.chat(None, Config(), Caller({}, {"model_endpoint": server.url})), HELLO, Job())
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("key", ["", "two\nlines", "“quoted”"])
def test_a_missing_or_mangled_key_stops_a_request_but_not_a_preview(server, chat_with, key):
    chat = chat_with(api_key_env="WORK_KEY", variables={"WORK_KEY": key})
    assert "hello" in chat.preview(HELLO)
    with pytest.raises(ModelError, match="keyring set talon-model WORK_KEY"):
        complete(chat, HELLO, Job())
    assert not server.requests


@pytest.mark.parametrize(
    "step",
    [
        {"status": 401, "body": {"error": {"message": f"{'x' * 385} {KEY} in-the-url"}}},
        {"status": 403, "body": f"<p>Bearer {KEY} in-the-url</p>"},
        {"content": "a", "error_midway": {"message": KEY}},
        {"content": None, "extra": {"refusal": KEY}},
    ],
)
def test_an_echoed_key_is_in_no_message_traceback_or_log(server, chat_with, caplog, step):
    caplog.set_level(logging.DEBUG)
    server.script(step)
    chat = chat_with(base_url=f"{server.url}?key=in-the-url", **WITH_KEY)
    with pytest.raises(ModelError) as caught:
        complete(chat, ChatRequest((Message("user", KEY),)), Job())
    shown = "".join([*traceback.format_exception(caught.value), caplog.text, *chat.sent])
    assert KEY[:10] not in shown
    assert "in-the-url" not in shown


def test_loopback_skips_the_proxy(server, chat_with):
    with ModelServer() as proxy:
        complete(chat_with(variables={"HTTP_PROXY": proxy.url, "all_proxy": proxy.url}), HELLO, Job())
    assert (len(server.requests), proxy.requests) == (1, [])


@pytest.mark.parametrize(
    ("variables", "proxy"),
    [
        ({"HTTPS_PROXY": "proxy.test:3128"}, "http://proxy.test:3128"),
        ({"HTTP_PROXY": "proxy.test:3128"}, ""),
        ({"all_proxy": "http://proxy.test", "NO_PROXY": "other.test, .work.test"}, ""),
    ],
)
def test_other_servers_go_through_the_callers_proxy(variables, proxy):
    assert Route.to(Address.parse("https://llm.work.test/v1", ""), variables, None).proxy == proxy


def test_a_company_authority_can_be_trusted(chat_with, tmp_path):
    require("openssl")
    command = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out ca.pem"
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", *command.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    with ModelServer("Trusted", tls=tls) as server:
        with pytest.raises(ModelError, match=r"certificate.*ca_file"):
            complete(chat_with(base_url=server.url), HELLO, Job())
        with pytest.raises(ModelError, match=r"absent\.pem cannot be read"):
            complete(chat_with(base_url=server.url, config={"ca_file": "absent.pem"}), HELLO, Job())
        assert (
            complete(chat_with(base_url=server.url, config={"ca_file": "ca.pem"}), HELLO, Job()) == "Trusted"
        )


@pytest.mark.parametrize(("reply", "is_untried"), [("Hello.", False), ("Hm.</think>Hello.", True)])
def test_a_model_is_untried_until_it_has_answered_without_reasoning(server, chat_with, reply, is_untried):
    server.script(reply)
    assert chat_with().traits.untried
    complete(chat_with(), HELLO, Job())
    assert chat_with().traits.untried == is_untried


def test_commands_share_a_connection_and_what_was_learnt(server, chat_with):
    for _ in range(5):
        complete(chat_with(), HELLO, Job())
    assert len(server.connections) < 5
    chat_with().note_inline_thinking()
    assert chat_with().traits.thinks_inline
    assert not chat_with(model="another").traits.thinks_inline


@pytest.mark.parametrize("source", ["macosx_sysconf", "registry"])
@pytest.mark.parametrize(
    ("url", "variables", "proxy"),
    [
        ("https://llm.test", {}, "http://system.test:80"),
        ("https://llm.test", {"HTTPS_PROXY": "http://shell.test"}, "http://shell.test"),
        ("https://llm.test", {"NO_PROXY": "llm.test"}, ""),
        ("https://excepted.test", {}, ""),
        ("https://localhost", {}, ""),
    ],
)
def test_the_systems_proxy_is_used_when_the_caller_names_none(monkeypatch, source, url, variables, proxy):
    settings = {"https": "http://system.test:80"}
    monkeypatch.setattr(f"urllib.request.getproxies_{source}", lambda: settings, raising=False)
    monkeypatch.setattr(f"urllib.request.proxy_bypass_{source}", "excepted.test".__eq__, raising=False)
    assert Route.to(Address.parse(url, ""), variables, None).proxy == proxy


@pytest.mark.parametrize(
    ("model", "is_remote"),
    [("gemma4:cloud", True), ("gpt-oss:120b-cloud", True), ("Kimi:CLOUD", True), ("cloudy:7b", False)],
)
def test_ollamas_cloud_models_are_remote_and_get_no_secret(server, chat_with, model, is_remote):
    chat = chat_with(model=model)
    with pytest.raises(ModelError, match="Nothing was sent") if is_remote else nullcontext():
        complete(chat, ChatRequest((Message("user", "-----BEGIN RSA PRIVATE KEY-----\nMIIEow"),)), Job())
    assert (chat.traits.remote, len(server.requests)) == (is_remote, 0 if is_remote else 1)


@pytest.mark.parametrize(
    ("table", "effort"),
    [
        ({"model": "gemini-3.7-flash"}, "low"),
        ({"model": "gemini-3.5-flash-lite"}, None),
        ({"model": "gemini-3.7-flash", "options": {"extra_body": {"google": {}}}}, None),
    ],
)
def test_gemini_reasons_little_for_an_edit(server, chat_with, table, effort):
    complete(chat_with(**table), replace(HELLO, reasoning=False), Job())
    assert server.requests[0].get("reasoning_effort") == effort


def test_openrouter_is_told_not_to_shorten_the_text(server, chat_with, monkeypatch):
    monkeypatch.setattr(Address, "host", "openrouter.ai")  # the request still goes to the scripted server
    monkeypatch.setattr(Address, "is_loopback", True)
    complete(chat_with(), HELLO, Job())
    assert server.requests[0]["plugins"] == [{"id": "context-compression", "enabled": False}]
