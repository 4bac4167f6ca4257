import pytest

from talon_model.hosts.terminal.display import TerminalDisplay

SPANS = [("They ", "body"), ("is", "removed"), ("are", "added"), ("\x1b!", "doubt")]
LINE = {"text": "They isare\x1b!", "style": "body", "spans": [{"text": t, "style": s} for t, s in SPANS]}


@pytest.mark.parametrize(
    ("is_live", "row"),
    [
        (True, "They \x1b[9;31mis\x1b[0m\x1b[32mare\x1b[0m\x1b[4;33m\ufffd!\x1b[0m"),
        (False, "They isare\ufffd!"),
    ],
)
def test_spans_are_coloured_only_in_a_live_terminal(capsys, monkeypatch, is_live, row):
    monkeypatch.delenv("NO_COLOR", raising=False)
    display = TerminalDisplay()
    display.is_live = is_live
    display.panel({"title": "Changes", "lines": [LINE], "buttons": []})
    assert capsys.readouterr().err.splitlines()[1] == row
