"""model.cmd and Notepad, on Windows alone. It takes the keyboard, so it runs only when it is named."""

import json
import subprocess
import threading
from contextlib import closing

import pyperclip
import pytest

from support.hands import Hands
from support.home import Home
from support.model_server import ModelServer
from support.notepad import PATIENCE, Notepad, click, edges, strike, window_named
from support.waiting import wait_until

WRONG, RIGHT = "their going too the store", "They're going to the store."
POPUP, TOAST = "talon-model popup", "talon-model message"


@pytest.fixture(scope="module")
def resident(tmp_path_factory, notepad):
    # Notepad comes first, or Wine would start its desktop from a command, with that command's pipes.
    with ModelServer() as server:
        home = Home(tmp_path_factory.mktemp("Zoë's files") / "home", server)
        yield home
        home.quit()


@pytest.fixture
def user(resident):
    resident.configure()
    resident.server.requests.clear()
    resident.server.script(f"{RIGHT}\n--- META ---\nFixed two homophones.")
    return resident


@pytest.fixture(scope="module")
def notepad(tmp_path_factory):
    with closing(Notepad(tmp_path_factory.mktemp("documents") / "letter.txt")) as notepad:
        yield notepad


@pytest.fixture
def hands():
    with closing(Hands()) as hands:
        yield hands


def say(home, words, status="done"):
    result = home.say(words, None, "--desktop", timeout=2 * PATIENCE)
    assert result["status"] == status, result["message"]
    return result


class TestTerminal:
    def test_the_answer_comes_without_its_meta_and_is_kept_in_the_history(self, user):
        result = user.say("fix grammar", WRONG)
        assert result["status"] == "done", result["message"]
        assert (result["pasted"], result["meta"], result["message"]) == (RIGHT, "Fixed two homophones.", "")
        findings = {each["subject"]: each for each in user.say("doctor")["findings"]}
        for name in "history", "clipboard", "keys", "popup":
            assert findings[name]["level"] == "ok", findings[name]["detail"]
        assert b"going too" in b"".join(path.read_bytes() for path in user.path.glob("history.db*"))

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
    def test_a_pipe_keeps_its_encoding_and_line_ends(self, user, encoding):
        user.server.script("The café is shut.\nWe went home.")
        finished = user.run("fix", "grammar", stdin="teh café is shut.\r\nWe goed home.\r\n".encode(encoding))
        assert finished.stdout == "The café is shut.\r\nWe went home.\r\n".encode(encoding)

    def test_a_failure_gives_the_input_back(self, user):
        user.server.script({"status": 400})
        finished = user.run("fix", "grammar", stdin=b"my\r\ntext\x1a")
        assert (finished.returncode, finished.stdout) == (1, b"my\r\ntext\x1a")

    def test_a_shell_command_is_for_powershell(self, user):
        user.server.script("Get-ChildItem")
        user.say("shell list the files here")
        assert "one PowerShell command" in user.sent

    def test_the_clock_knows_other_places(self, user):
        assert "Tokyo" in json.dumps(user.say("ask what time is it in Tokyo"))
        assert not user.server.requests

    def test_the_plugin_is_installed_with_a_command_that_runs(self, user, tmp_path):
        (folder := tmp_path / "talon/user").mkdir(parents=True)
        variables = {"APPDATA": str(tmp_path)}
        assert user.say("install talon", env=variables)["status"] == "done"
        record = json.loads((folder / "talon-model/GPT/installed.json").read_bytes())
        assert subprocess.check_output([*record["command"], "--version"]).startswith(b"talon-model ")
        assert user.say("uninstall talon", env=variables)["status"] == "done"
        assert not any(folder.iterdir())


class TestNotepad:
    def test_the_carets_paragraph_is_edited_in_place_undone_and_redone(self, user, notepad):
        before = f"Dear Zoë 🐈,\r\n\r\n{WRONG.replace('going', 'go|ing')}\r\n\r\nBye"
        after = f"Dear Zoë 🐈,\r\n\r\n{RIGHT.replace('going', 'go|ing')}\r\n\r\nBye"
        notepad.fill(before)
        pyperclip.copy("OLD")
        for words, expected in ("fix grammar", after), ("undo", before), ("redo", after):
            say(user, words)
            assert notepad.text() == expected.replace("|", "")
            assert notepad.marked() == expected
        assert pyperclip.paste() == "OLD"

    def test_new_lines_get_windows_line_ends(self, user, notepad):
        notepad.fill("|shopping|\r\nend")
        user.server.script("eggs\nmilk")
        say(user, "explain below")
        assert notepad.text() == "shopping\r\neggs\r\nmilk\r\nend"

    def test_a_word_is_replaced_with_no_model(self, user, notepad):
        notepad.fill("🐈\r\nSee you on Tuesday.|")
        say(user, "replace Tuesday with Wednesday")
        assert (notepad.text(), user.server.requests) == ("🐈\r\nSee you on Wednesday.", [])

    def test_exact_edits_dictation_and_keys_are_undone_one_by_one(self, user, notepad):
        notepad.fill("Hi Sam see you on Tuesday.|")
        steps = [
            ("put a comma after Sam", "Hi Sam, see you on Tuesday."),
            ("delete on", "Hi Sam, see you Tuesday."),
            ("dictate bring the slides", "Hi Sam, see you Tuesday. Bring the slides"),
        ]
        texts = [notepad.text()]
        for words, expected in steps:
            say(user, words)
            texts.append(notepad.text())
            assert texts[-1].removesuffix(".") == expected.removesuffix(".")
        for expected in reversed(texts[:-1]):
            say(user, "undo")
            assert notepad.text() == expected
        say(user, "go before Sam")
        say(user, "press delete")
        wait_until(lambda: notepad.marked() == "Hi |am see you on Tuesday.", PATIENCE)
        assert user.server.requests == []

    def test_a_range_that_is_named_is_all_that_is_sent_and_changed(self, user, notepad):
        notepad.fill(f"Dear Zoë,\r\n\r\n{WRONG}\r\n\r\nIt rains. Bye now.|")
        say(user, "proofread the second paragraph")
        assert notepad.marked() == f"Dear Zoë,\r\n\r\n{RIGHT}\r\n\r\nIt rains. Bye now.|"
        say(user, "select the first sentence of the last paragraph")
        assert notepad.marked().endswith("\r\n|It rains.| Bye now.")

    def test_a_key_of_the_users_stops_an_edit_between_two_steps(self, notepad, hands, monkeypatch):
        def type_after_the_first_step(window):
            if notepad.text() == "one two THREE end":
                strike("x", True)
                wait_until(lambda: "x" in notepad.text(), PATIENCE)
            check_user(window)

        notepad.fill("one two three end|")
        check_user = hands.desktop.check_user
        monkeypatch.setattr(hands.desktop, "check_user", type_after_the_first_step)
        try:
            reply = hands.apply(("one", "ONE"), ("three", "THREE"))
        finally:
            strike("x", False)
        assert "You typed" in reply["unconfirmed"]
        assert notepad.text() == "one two THREEx end"

    def test_the_popup_leaves_the_focus_alone_and_its_first_button_pastes(self, user, notepad):
        notepad.fill(f"|{WRONG}|")
        say(user, "fix grammar to window", "waiting")
        popup = edges(wait_until(lambda: window_named(POPUP), PATIENCE))
        assert (notepad.has_focus(), notepad.text()) == (True, WRONG)
        click(popup.left + 50, popup.bottom - 55)
        wait_until(lambda: notepad.text() == RIGHT and not window_named(POPUP), PATIENCE)
        assert notepad.has_focus()

    def test_an_answer_waits_when_its_text_has_changed(self, user, notepad):
        notepad.fill(f"|{WRONG}|")
        user.server.script({"content": RIGHT, "gate": (gate := threading.Event())})
        command = user.start("--desktop", "--json", "fix grammar")
        wait_until(lambda: user.server.requests, PATIENCE)
        notepad.fill("Other words. |")
        gate.set()
        assert json.loads(command.communicate(timeout=PATIENCE)[0])["status"] == "waiting"
        assert notepad.text() == "Other words. "
        notepad.fill("Other |words|. ")
        say(user, "paste response")
        assert notepad.text() == f"Other {RIGHT}. "

    def test_read_only_text_is_left_alone(self, user, notepad):
        notepad.fill(f"|{WRONG}|", read_only=True)
        say(user, "fix grammar", "waiting")
        say(user, "discard response")
        assert notepad.text() == WRONG

    def test_a_message_leaves_the_focus_alone(self, user, notepad):
        notepad.fill("|")
        say(user, "fix grammar", "failed")
        wait_until(lambda: window_named(TOAST), PATIENCE)
        assert (notepad.has_focus(), user.server.requests) == (True, [])


class TestKeys:
    """As in a program that offers no accessibility."""

    def test_a_paste_has_windows_line_ends_and_the_clipboard_comes_back(self, hands, notepad):
        notepad.fill("top\r\n|one 🐈\r\ntwo|\r\nend")
        pyperclip.copy("OLD\nwith a bare line feed")
        assert (selection := hands.read()).splitlines() == ["one 🐈", "two"]
        assert hands.paste("One 🐈\nTwo\nThree", expect=selection) == {}
        assert notepad.marked() == "top\r\nOne 🐈\r\nTwo\r\nThree|\r\nend"
        assert pyperclip.paste() == "OLD\nwith a bare line feed"

    @pytest.mark.xfail(
        strict=True, reason="In an edit control, Right leaves a selection one step past its end"
    )
    def test_below(self, hands, notepad):
        notepad.fill("|top| line\r\nend")
        assert hands.paste("under", "below") == {}
        assert notepad.marked() == "top line\r\nunder|\r\nend"

    def test_typing(self, hands, notepad):
        notepad.fill("top line\r\nunder|\r\nend")
        hands.desktop.type(" é猫")
        wait_until(lambda: len(notepad.text()) >= len("top line..under é猫..end"), PATIENCE)
        assert notepad.marked() == "top line\r\nunder é猫|\r\nend"


class TestModels:
    def test_the_embedded_model_answers(self, user):
        user.configure(model='[models.small]\ngguf = "smollm2-135m"\ntemperature = 0\nmax_tokens = 30')
        path = user.path / "config.toml"
        path.write_text(path.read_text().replace('default_model = "mock"', 'default_model = "small"'))
        result = user.say("ask what is the capital of France", timeout=10 * PATIENCE)
        assert "Paris" in json.dumps(result), result["message"]
        assert not user.server.requests

    def test_a_recording_is_heard(self, user, tmp_path):
        from support import voices

        recording = voices.say("model fix grammar", tmp_path / "fix.wav")
        finished = user.run("--audio", recording, stdin=WRONG.encode(), timeout=10 * PATIENCE)
        assert (finished.stdout, finished.stderr) == (RIGHT.encode(), b"")


def test_the_engine_stops_and_starts_again(user):
    first = user.say("status")["pid"]
    assert user.say("quit")["message"] == "The engine has stopped."
    assert not [*user.path.glob("engine.json"), *user.path.glob("desktop-*.json")]
    assert user.say("status")["pid"] != first
    assert not [log.name for log in user.path.glob("*.log") if b"Traceback" in log.read_bytes()]
