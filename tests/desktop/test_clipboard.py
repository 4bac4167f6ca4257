"""The clipboard comes back, once the paste has been read and never over something newer."""

import base64
import os
import random
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest

from support.waiting import wait_until
from talon_model.hosts.desktop import field
from talon_model.hosts.os import read_clipboard
from talon_model.hosts.os.x11 import transfer
from talon_model.hosts.os.x11.connection import XConnection
from talon_model.hosts.os.x11.transfer import Format, Offer, text_formats

PNG = b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(1_500_000)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(field, "_READ_SECONDS", 0.4)


@pytest.fixture
def blind(hands, monkeypatch):
    """As on the desktops where a read cannot be seen."""
    monkeypatch.setattr(
        hands.desktop.clipboard, "write_briefly", lambda text, html: hands.desktop.clipboard.write(text)
    )


@pytest.mark.parametrize("lag", [150, 400, 1500])
def test_a_slow_application_gets_the_answer_while_a_manager_reads_too(desktop, hands, lag):
    editor = desktop.quirky_editor("old text", "--paste-lag", str(lag))
    desktop.copy(b"OLD")
    desktop.start("sh", "-c", "while sleep 0.05; do xclip -out -selection clipboard; done")
    assert hands.paste("answer", expect="old text") == {}
    assert (editor.text(), desktop.clipboard()) == ("answer", b"OLD")


def test_an_unread_paste_is_not_claimed_and_stays_until_it_is_read(desktop, hands, impatient):
    editor = desktop.quirky_editor("old text", "--paste-lag", "1200")
    desktop.copy(b"OLD")
    assert "cannot tell" in hands.paste("answer")["unconfirmed"]
    assert desktop.clipboard() == b"answer"
    wait_until(lambda: desktop.clipboard() == b"OLD" and editor.is_changed())
    assert editor.text() == "answer"


def test_the_next_paste_gives_back_what_an_ignored_one_kept(desktop, hands, impatient):
    desktop.quirky_editor("read only", "--ignores", "paste")
    desktop.copy(b"OLD")
    assert "unconfirmed" in hands.paste("answer")
    desktop.quirky_editor("old text")
    assert hands.paste("answer") == {}
    assert desktop.clipboard() == b"OLD"


def test_where_reads_cannot_be_seen_the_paste_is_read_back(desktop, hands, blind):
    editor = desktop.mousepad("old text")
    desktop.copy(b"OLD")
    assert hands.paste("answer") == {}
    desktop.press("s")
    assert (editor.text(), desktop.clipboard()) == ("answers", b"OLD")


def test_where_reads_cannot_be_seen_a_slow_application_still_gets_it(desktop, hands, blind, impatient):
    editor = desktop.quirky_editor("", "--paste-lag", "1200", "--caret", "1.0")
    desktop.copy(b"OLD")
    assert "unconfirmed" in hands.paste("answer")
    wait_until(editor.is_changed)
    assert editor.text() == "answer"


def test_an_image_survives_and_can_be_read(desktop, hands):
    desktop.mousepad("old")
    desktop.copy(PNG, "image/png")
    assert hands.paste("new", expect="old") == {}
    assert desktop.clipboard("image/png") == PNG
    assert read_clipboard() == {"image": "data:image/png;base64," + base64.b64encode(PNG).decode()}


def test_every_format_survives(desktop, hands):
    desktop.mousepad("old")
    Offer("CLIPBOARD", text_formats("bold") | {"text/html": Format("text/html", 8, b"<b>bold</b>")}, [])
    hands.paste("new", expect="old")
    assert (desktop.clipboard(), desktop.clipboard("text/html")) == (b"bold", b"<b>bold</b>")


def test_an_empty_clipboard_stays_empty(desktop, hands):
    desktop.mousepad("old")
    hands.paste("new", expect="old")
    assert desktop.clipboard("TARGETS") == b""


def test_a_newer_copy_is_never_overwritten(desktop, hands):
    editor = desktop.quirky_editor("old text", "--paste-lag", "300")
    desktop.copy(b"OLD")

    def copy_once_pasted():
        wait_until(lambda: desktop.clipboard() == b"answer")
        desktop.copy(b"NEWER")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(field, "_REREAD_SECONDS", 1)
        user = threading.Timer(0.7, copy_once_pasted)
        user.start()
        hands.paste("answer")
        user.join()
    assert (editor.text(), desktop.clipboard()) == ("answer", b"NEWER")


def test_a_paste_is_served_and_the_clipboard_comes_back_although_the_host_is_killed(desktop):
    desktop.copy(b"OLD")
    script = """import os, signal
from talon_model.hosts.desktop.borrowed_clipboard import Loan
from talon_model.hosts.os.x11.clipboard import X11Clipboard
Loan(X11Clipboard()).put("answer")
os.kill(os.getpid(), signal.SIGKILL)"""
    subprocess.run([sys.executable, "-c", script], timeout=30)
    assert desktop.clipboard() in (b"answer", b"OLD")
    wait_until(lambda: desktop.clipboard() == b"OLD")


def copy_in_another_process(text):
    script = "from talon_model.hosts.os import *; write_clipboard(open(0, 'rb').read().decode())"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.run(
        [sys.executable, "-c", script], input=text.encode(), env=environment, capture_output=True, timeout=30
    )


def test_a_long_paste_ends_whole_although_something_else_is_copied_meanwhile(desktop, monkeypatch):
    text = "A long text arrives in pieces. " * 9000
    copy_in_another_process(text)
    take, newer = transfer._take, [b"NEWER"]

    def take_after_a_newer_copy(*arguments):
        if newer:
            desktop.copy(newer.pop())
            time.sleep(0.5)  # Long enough for a keeper that does not wait to have gone.
        return take(*arguments)

    with closing(XConnection()) as connection:
        monkeypatch.setattr(transfer, "_take", take_after_a_newer_copy)
        assert transfer.fetch(connection, "CLIPBOARD", "UTF8_STRING").data == text.encode()
    assert desktop.clipboard() == b"NEWER"


def test_a_copy_outlives_its_process_and_holds_no_pipes(desktop):
    text = "naïve\r\nline 🐈\n" * 9000
    done = copy_in_another_process(text)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert desktop.clipboard() == text.encode()
    assert read_clipboard() == {"text": text}
    desktop.copy(b"This ends the process that kept it.")
