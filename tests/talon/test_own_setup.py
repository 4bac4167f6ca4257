"""The user's own words, and the files and scripts that they bring from talon-ai-tools."""

import json

import pytest

HOOK = """
from talon import Context
ctx = Context()
@ctx.action_class("user")
class Actions:
    def gpt_additional_user_context():
        return ["The user is a vet."]
"""


@pytest.fixture
def add(talon, user_dir):
    def add_file(name, text):
        (user_dir / name).write_text(text)
        talon.load(name)

    return add_file


def test_own_words_come_and_go_without_a_restart(talon, home, editor):
    words = home.path / "words.yaml"
    words.write_text("prompts:\n  pirate: Talk like a pirate.\naliases:\n  board: clip\n")
    talon.wait_until(lambda: talon.is_exact("model pirate board"))
    talon.desktop.clipboard = {"text": "Good morning"}
    talon.do("model pirate board")
    assert "Talk like a pirate." in home.sent and "Good morning" in home.sent
    words.unlink()
    talon.wait_until(lambda: not talon.is_exact("model pirate") and not talon.is_exact("model explain board"))
    assert talon.is_exact("model explain clip")


def test_another_prefix_replaces_model(talon, home, editor):
    home.configure('prefix = "bot"')
    talon.wait_until(lambda: talon.parses("bot fix grammar"))
    assert not talon.is_exact("model fix grammar")
    talon.do("bot fix grammar")
    assert editor.pastes == ["The cat"]


def test_a_saved_instruction_becomes_a_command(talon, home, server, editor):
    talon.do("model please rewrite it in rhyming couplets to clip")
    talon.do("model save that as rhyme")
    talon.wait_until(lambda: talon.is_exact("model rhyme"))
    talon.do("model rhyme")
    assert len(server.requests) == 2 and "rhyming couplets" in home.sent


@pytest.mark.parametrize("parse", [0, -1], ids=["exact", "free words"])
def test_own_talon_lists(talon, home, server, editor, add, parse):
    add("own-prompts.talon-list", 'list: user.customPrompt\n-\ncheck language: "ask if it\'s idiomatic"')
    add("own-models.talon-list", "list: user.model\nlanguage: en\n-\nmodel\ntiny: tiny-1b")
    talon.do("tiny check language", parse)
    assert "ask if it's idiomatic" in home.sent and "teh cat" in home.sent
    assert server.requests[-1]["model"] == "tiny-1b"


def test_settings_left_alone_do_not_override_the_config(talon, server, editor):
    talon.do("model fix grammar")
    assert server.requests[0]["model"] == "mock-1"
    assert "temperature" not in server.requests[0]


def test_upstream_settings_and_models_json(talon, home, server, user_dir, editor, add):
    entry = {"name": "mine", "model_id": "mine-7b", "api_options": {"seed": 7}}
    (user_dir / "models.json").write_text(json.dumps([entry]))
    add(
        "own.talon",
        f"""settings():
    user.model_default = "mine"
    user.openai_model = "do_not_use"
    user.model_endpoint = "{server.url}/other/chat/completions"
    user.model_temperature = 0.0
    user.model_system_prompt = "Be a parrot."
    user.model_default_destination = "clipboard"
    user.model_verbose_notifications = false
    user.model_llm_path = "llm"
""",
    )
    talon.do("model fix grammar")
    body = server.requests[0]
    assert (body["model"], body["seed"], body["temperature"]) == ("mine-7b", 7, 0)
    assert server.paths[-1] == "/v1/other/chat/completions"
    assert "Be a parrot." in home.sent
    assert (talon.desktop.clipboard, editor.pastes) == ({"text": "The cat"}, [])


def test_a_slow_request_is_announced_unless_the_user_wants_quiet(talon, server, editor, add):
    server.script({"content": "The cat", "delay": 0.2})
    talon.do("model fix grammar chain")
    assert talon.notices == ["Working…", "Done."]
    talon.notices.clear()
    add("own.talon", "settings():\n    user.model_verbose_notifications = false")
    talon.do("model fix grammar")
    assert talon.notices == []


def test_the_answer_can_be_left_on_the_clipboard(talon, editor, add):
    add("own.talon", "settings():\n    user.model_clipboard_seconds = 0.0")
    editor.paste_lag = 60
    talon.do("model fix grammar")
    talon.pass_time(60)
    assert editor.pastes == ["The cat"]


def test_the_hook_and_the_language_reach_the_system_prompt(talon, home, editor, add):
    add("own.py", HOOK)
    editor.language = "haskell"
    talon.do("model explain")
    assert "The user is a vet." in home.sent and "haskell" in home.sent


def test_a_script_runs_in_order_and_gets_the_answer(talon, home, editor):
    user = talon.api.actions.user
    user.gpt_push_context("forgotten")
    user.gpt_clear_context()
    user.gpt_push_context(["first fact", "second fact"])
    talon.desktop.clipboard = {"text": "third fact"}
    user.gpt_pass("clipboard", "context")
    assert user.gpt_apply_prompt("Correct it.", "model", "") == {"type": "text", "text": "The cat"}
    assert all(f"{nth} fact" in home.sent for nth in ("first", "second", "third"))
    assert "forgotten" not in home.sent
    user.gpt_select_last()
    assert editor.marked == "Before. «The cat» After."


def test_a_script_may_send_the_answer_to_the_window(talon, editor):
    assert (
        talon.api.actions.user.gpt_apply_prompt("Correct it.", "model", "", "", "window")["text"] == "The cat"
    )
    assert "The cat" in talon.shown()


def test_a_script_stops_when_the_request_fails(talon, server, editor):
    server.script({"status": 404, "body": {"error": {"message": "No such model"}}})
    with pytest.raises(RuntimeError, match="No such model"):
        talon.api.actions.user.gpt_apply_prompt("Correct it.", "model", "")
