"""A terminal's program is never interrupted, and never sent Enter."""

from dataclasses import replace

import pytest

from support.waiting import wait_until
from talon_model.base.errors import HostError
from talon_model.hosts.os.keys import keys_for
from talon_model.hosts.shared.applications import kind_of


def highlight_first_word(desktop):
    desktop.xdotool(
        "mousemove", "--window", desktop.xdotool("getwindowfocus"), 12, 8, "click", "--repeat", 2, 1
    )
    wait_until(lambda: desktop.clipboard(selection="primary"))


@pytest.mark.parametrize("options", [[], ["-class", "Renamed", "-name", "renamed"]], ids=["plain", "renamed"])
def test_only_the_answer_reaches_a_terminal(desktop, hands, options):
    received = desktop.xterm("segfault here", *options)
    desktop.copy(b"OLD")
    highlight_first_word(desktop)
    assert hands.read() == "segfault"
    assert hands.paste("ls -l\n") == {}
    wait_until(received.read_bytes)
    assert (received.read_bytes(), desktop.clipboard()) == (b"ls -l", b"OLD")


def test_another_windows_highlight_is_not_the_terminals(desktop, hands):
    desktop.mousepad("private")
    received = desktop.xterm()
    assert hands.read() == ""
    assert received.read_bytes() == b""


def test_what_a_terminal_cannot_do_sends_no_key(desktop, hands):
    received = desktop.xterm("segfault here")
    highlight_first_word(desktop)
    for effect, fields in [
        ("paste", {"text": "fixed", "how": "replace", "expect": "segfault"}),
        ("paste", {"text": "fixed", "how": "below"}),
        ("paste", {"text": "a\x03b", "how": "replace"}),
        ("paste", {"text": "a\nb", "how": "typed"}),
        ("paste", {"text": "ls\n" * 11, "how": "chunked"}),
        ("read", {"source": "all"}),
        ("select_back", {"text": "a", "steps": 1}),
        ("read", {"source": "line"}),
    ]:
        with pytest.raises(HostError):
            hands.do(effect, **fields)
    desktop.press("z")
    assert wait_until(received.read_bytes) == b"z"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Gnome-terminal", "terminal"),
        ("org.kde.konsole", "terminal"),
        ("com.googlecode.iterm2", "terminal"),
        ("WindowsTerminal.exe", "terminal"),
        ("UXTerm", "terminal"),
        ("com.mitchellh.ghostty", "terminal"),
        ("Code", "workbench"),
        ("jetbrains-pycharm", "workbench"),
        ("Emacs", "emacs"),
        ("firefox", "browser"),
        ("Mattermost", "ordinary"),
        ("Mousepad", "ordinary"),
    ],
)
def test_applications_are_known_by_name(name, kind):
    assert kind_of(name) == kind


@pytest.mark.parametrize("session", ["x11", "wayland", "windows", "macos"])
@pytest.mark.parametrize("kind", ["terminal", "workbench", "browser", "emacs", None])
def test_no_window_that_may_hold_a_terminal_gets_ctrl_c(kind, session):
    assert "ctrl+c" not in keys_for(kind, session).copy


def test_a_code_editor_that_offers_no_accessibility_gets_lines_only_where_keys_select(desktop, hands):
    received = desktop.xterm()
    with pytest.raises(HostError, match="would run"):
        hands.paste("cd /tmp\nls", window=replace(hands.desktop.focused(), kind="workbench"))
    assert b"cd" not in received.read_bytes() and b"\x03" not in received.read_bytes()
    editor = desktop.mousepad("old")
    hands.paste("one\ntwo", window=replace(hands.desktop.focused(), kind="workbench"))
    assert editor.text() == "one\ntwo"
