import os
import subprocess

import pytest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_filter_keeps_the_bytes_around_the_edit(warm, encoding):
    warm.server.script("Café is good.\nIt is.\n--- META ---\nA note.")
    finished = warm.run("model", "fix", "grammar", stdin="\tcafé are good.\r\n\tIt is.\r\n".encode(encoding))
    assert (finished.returncode, finished.stderr) == (0, b"")
    assert finished.stdout == "\tCafé is good.\r\n\tIt is.\r\n".encode(encoding)


@pytest.mark.parametrize(
    ("words", "given", "status", "cause"),
    [
        ("fix grammar", b"my text\r\n", 1, "key"),
        ("fix gramar", b"my text\n", 2, "model fix grammar"),
        ("this to window", b"my text\n", 3, "paste response"),
        ("--jsno", b"my text\n", 2, "no option"),
        ("fix grammar", b"\x89PNG\r\n\x1a\n\x00", 1, "not text"),
        ("fix grammar", b"nul\x00byte", 1, "not text"),
        ("fix grammar", b"x" * 2_000_001, 1, "2,000,000"),
        ("fix grammar", b"x" * 9_000_000, 1, "2,000,000"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_piped_selection_comes_back_when_nothing_is_pasted(warm, words, given, status, cause):
    warm.server.script({"status": 401})
    finished = warm.run(words, stdin=given)
    assert (finished.returncode, finished.stdout) == (status, given)
    assert cause in finished.stderr.decode()


def test_a_megabyte_goes_through_unchanged(warm):
    text = "".join(f"Sentence number {number} is fine.\n\n" for number in range(35_000))
    warm.configure("takeaways = false")

    def echo(body):  # a long text is sent in pieces
        piece = body["messages"][-1]["content"].partition("<source>\n")[2].rpartition("\n</source>")[0]
        return {"content": piece, "piece": 100_000}

    warm.server.script(echo)
    assert warm.run("fix grammar", stdin=text.encode()).stdout == text.encode()


@pytest.mark.parametrize("words", ["last meta", "ask two plus two", "no such phrase", "undo"])
def test_an_open_pipe_is_not_waited_for_unless_a_selection_is_needed(warm, words):
    with warm.start(words, stdin=subprocess.PIPE) as process:
        assert process.wait(timeout=30) in (0, 1, 2)


def test_commands_whose_purpose_is_to_tell_are_heard_through_a_pipe(warm):
    warm.say("explain", "text")
    assert b"The meta." in warm.run("last meta").stderr
    assert warm.run("this to context", "--text", "x").stderr == b""


def test_a_models_text_cannot_drive_the_terminal(warm):
    warm.server.script("\x1b]0;title\x07Hello")
    assert b"\x1b" not in warm.run("explain to window", "--text", "x").stderr


def test_dictated_words_may_look_like_options(warm):
    assert warm.say("shell", None, "--", "shell", "explain", "ls", "--json")["request"].startswith(
        "explain ls --json"
    )
    assert b"--all" in warm.run("shell", "git", "add", "--all", "--dry-run").stderr


def test_the_command_imports_nothing_slow(warm):
    python = [os.sys.executable, "-X", "importtime", "-m", "talon_model", "explain", "--text", "x"]
    log = subprocess.run(python, env=warm.env, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "talon_model.hosts.link" in imported
    assert not imported & {"typing", "pathlib", "dataclasses", "argparse", "subprocess", "http.client"}


def test_completion_offers_the_next_words(warm):
    script = warm.run("--completion", "bash").stdout.decode()
    ask = 'COMP_WORDS=(model fix --json gr); COMP_CWORD=3; _talon_model "$0"; echo "${COMPREPLY[@]}"'
    model = warm.start("--version").args[0]
    offered = subprocess.run(["bash", "-c", f"{script}\n{ask}", model], env=warm.env, capture_output=True)
    assert offered.stdout.split() == [b"grammar"]
    warm.say("explain to window", "x")
    assert warm.run("--complete", "paste", "").stdout.split() == [b"response"]


def test_doctor_names_what_is_wrong_and_how_to_mend_it(warm):
    warm.configure("histroy = true")
    result = warm.say("doctor")
    assert result["status"] == "failed"
    assert "Did you mean 'history'?" in result["message"]
    assert all(
        subject in result["message"].lower() for subject in ("model", "key", "clipboard", "display", "talon")
    )
