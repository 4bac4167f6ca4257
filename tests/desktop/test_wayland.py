"""wtype, played by a script: missing, failing, or claiming success without effect."""

from contextlib import closing

import pytest

from support.hands import Hands
from talon_model.base.errors import HostError
from talon_model.hosts.desktop import field
from talon_model.hosts.doctor import desktop_findings


@pytest.fixture
def wayland(desktop, tools, x_server, monkeypatch):
    """A compositor that shares its clipboard only with XWayland."""
    monkeypatch.setenv("WAYLAND_DISPLAY", "unused")
    monkeypatch.setenv("DISPLAY", x_server.variables["DISPLAY"])
    monkeypatch.setattr(field, "_READ_SECONDS", 0.2)
    monkeypatch.setattr(field, "_COPY_SECONDS", 0.2)
    with closing(Hands()) as hands:
        hands.do("copy", text="OLD")
        yield hands
        hands.desktop.clipboard.restore({})


def test_a_missing_tool_is_named_and_the_clipboard_is_kept(wayland, tools):
    with pytest.raises(HostError, match="xdg-desktop-portal, or else wtype"):
        wayland.paste("answer")
    assert wayland.read("clipboard") == "OLD"
    remedies = {finding.subject: finding.remedy for finding in desktop_findings()}
    assert "wtype" in remedies["keys"]
    assert "at-spi2-core" in remedies["display"]


def test_a_failing_tool_is_quoted(wayland, tools):
    tools.add("wtype", "echo no virtual keyboard >&2; exit 1")
    with pytest.raises(HostError, match="no virtual keyboard"):
        wayland.paste("answer")
    assert wayland.read("clipboard") == "OLD"


def test_keys_without_effect_read_nothing_and_claim_no_paste(wayland, tools):
    tools.add("wtype")
    assert wayland.read() == ""
    assert wayland.read("clipboard") == "OLD"
    assert "unconfirmed" in wayland.paste("answer")
    assert wayland.read("clipboard") == "answer"


def test_a_window_that_cannot_be_named_never_gets_ctrl_c(wayland, tools):
    tools.add("wtype")
    wayland.read()
    assert tools.calls() == ["wtype -M ctrl -k Insert -m ctrl -p VoidSymbol"]
