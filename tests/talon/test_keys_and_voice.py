"""Pressing a key, reading aloud, and an editor's built-in terminal."""

import pytest

from support.talon_stand_in.community import provide_add_on
from support.talon_stand_in.desktop import Terminal


@pytest.mark.parametrize(
    ("talon", "pressed"), [(["1.0", "mac"], "cmd-s"), (["0.4", "windows"], "ctrl-s")], indirect=["talon"]
)
def test_cmd_is_the_systems_own_modifier(talon, editor, pressed):
    assert talon.effect("press", key="cmd-s") == {}
    assert editor.keys == [pressed]


def test_sight_free_talon_reads_aloud_where_it_is_installed(talon, editor):
    calls = provide_add_on(talon, "user.tts")
    talon.do("model fix grammar to speech")
    assert (calls, editor.pastes) == (["The cat"], [])


def test_the_systems_voice_reads_aloud_until_it_is_stopped(talon, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Install espeak-ng" in talon.effect("speak", text="Hello")["error"]
    voice, heard, process = (tmp_path / name for name in ("espeak-ng", "heard", "process"))
    voice.write_text(f"#!/bin/sh\necho $$ > {process}; /bin/cat > {heard}; exec /bin/sleep 60\n")
    voice.chmod(0o755)
    assert talon.effect("speak", text="--help é") == {}
    talon.wait_until(lambda: heard.exists() and heard.read_text("utf-8") == "--help é")
    assert talon.effect("control", name="stop_speaking") == {}
    talon.wait_until(lambda: not (tmp_path / "/proc" / process.read_text().strip()).exists())


def test_lines_go_into_a_code_editor_and_never_into_its_terminal(talon):
    terminal = talon.desktop.open(Terminal, "Code")
    assert "would run" in talon.effect("paste", text="cd /tmp\nls", how="replace")["error"]
    assert terminal.pastes == []
    for before in "«»", "one «»two", "one «two»":
        editor = talon.desktop.open(name="Code", copies_lines=True)
        editor.show(before)
        assert talon.effect("paste", text="a\nb", how="replace") == {}
        assert editor.text == before.replace("«»", "a\nb").replace("«two»", "a\nb")


def test_an_empty_note_in_obsidian_takes_lines(talon):
    note = talon.desktop.open(name="Obsidian")
    assert talon.effect("paste", text="a\nb", how="replace") == {}
    assert note.text == "a\nb"


def test_gnome_console_is_never_sent_the_key_that_interrupts_it(talon):
    terminal = talon.desktop.open(Terminal, "kgx")
    terminal.output = "segfault"
    assert talon.effect("read", source="selection")["text"] == "segfault"
    assert terminal.keys == ["ctrl-insert"]
