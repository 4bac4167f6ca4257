"""An editor replaces its selection with whatever a filter writes, even if that is nothing."""

import os
import select
import signal
import subprocess

import pytest

from support.waiting import wait_until

SELECTION = "café are good.\r\n".encode("utf-16")


def test_a_default_destination_does_not_take_the_selection_away(warm):
    warm.configure('default_destination = "to browser"')
    finished = warm.run("fix grammar", stdin=SELECTION)
    assert (finished.returncode, finished.stdout) == (0, SELECTION)


@pytest.mark.parametrize("words", [["help"], ["clear all"], ["history"], ["fix grammar", "--dry-run"]])
def test_a_command_that_only_tells_or_sets_leaves_the_selection(warm, words):
    finished = warm.run(*words, stdin=SELECTION)
    assert (finished.returncode, finished.stdout) == (0, SELECTION)


def test_a_phrase_may_name_another_destination(warm):
    finished = warm.run("fix grammar to browser", stdin=SELECTION)
    assert (finished.returncode, finished.stdout) == (0, b"")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these")
@pytest.mark.parametrize("names", ["SIGTERM", "SIGHUP", "SIGINT", "SIGTERM SIGHUP SIGINT"])
def test_a_signal_gives_the_selection_back(warm, tmp_path, names):
    warm.server.script({"hang": True})
    (tmp_path / "in").write_bytes(SELECTION)

    def as_from_a_prompt():
        for name in names.split():
            signal.signal(getattr(signal, name), signal.SIG_DFL)

    with (
        (tmp_path / "in").open() as given,
        warm.start("fix grammar", stdin=given, preexec_fn=as_from_a_prompt) as process,
    ):
        wait_until(lambda: warm.server.requests)
        for name in names.split():
            process.send_signal(getattr(signal, name))
        output, said = process.communicate(timeout=60)
    assert (output, said) == (SELECTION, b"Cancelled. Nothing was changed.\n")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these")
def test_a_signal_in_the_middle_of_the_input_loses_none_of_it(warm):
    given = b"Some text.\n" * 50_000  # more than a pipe holds, so it is being read once the write returns
    with warm.start("fix grammar", stdin=subprocess.PIPE) as process:
        process.stdin.write(given)
        process.stdin.flush()
        process.terminate()
        # Python notices a signal that comes just before a read only when the next one does.
        while not select.select([process.stdout], [], [], 1)[0]:
            process.terminate()
        assert process.stdout.read() == given


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_an_output_that_cannot_be_written_is_a_failure_with_its_cause(warm):
    warm.server.script("The cat.")
    with (
        open("/dev/full", "wb") as full,
        warm.start("fix grammar", "--text", "teh cat.", stdout=full) as process,
    ):
        said = process.stderr.read().decode()
    assert (process.returncode > 0, "No space left" in said, "Traceback" in said) == (True, True, False)
