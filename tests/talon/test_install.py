import json
import os
import sys

import pytest

from support.talon_stand_in.talon import Talon
from talon_model.base.errors import UserError
from talon_model.hosts.install.talon import findings, install, uninstall


@pytest.fixture
def user(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("TALON_MODEL_HOME", str(tmp_path / "home"))
    folder = tmp_path / ("talon" if sys.platform == "win32" else ".talon") / "user"
    put(folder / "community/core/edit/edit.py")
    return folder


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def levels():
    return {finding.subject: finding.level for finding in findings()}


def test_uninstall_leaves_the_user_folder_as_it_was(user):
    before = sorted(user.rglob("*"))
    install(None)
    assert (user / "talon-model/GPT/gpt.talon").exists()
    uninstall(None)
    assert sorted(user.rglob("*")) == before
    assert "not installed" in uninstall(None)


def test_records_the_home_since_talon_lacks_the_shells_variables(user, tmp_path):
    install(user)
    record = json.loads((user / "talon-model/GPT/installed.json").read_text())
    assert record["variables"]["TALON_MODEL_HOME"] == str(tmp_path / "home")


def test_a_second_install_rewrites_no_script(user):
    install(user)
    script = user / "talon-model/GPT/gpt.py"
    before = script.stat().st_mtime_ns
    install(user)
    assert script.stat().st_mtime_ns == before


def test_a_new_grammar_makes_talon_reload_the_script_that_reads_it(user):
    install(user)
    script = user / "talon-model/GPT/words.py"
    os.utime(script, (0, 0))
    put(script.with_name("grammar.json"), "{}")
    install(user)
    assert script.stat().st_mtime > 0


def test_the_users_files_and_edits_outlive_update_and_removal(user):
    install(user)
    own = put(user / "talon-model/lists/mine.talon-list", "mine")
    put(user / "talon-model/lists/model.talon-list", "edited")
    assert "is kept as" in install(user)
    uninstall(user)
    assert sorted(path.read_text() for path in own.parent.iterdir()) == ["edited", "mine"]
    assert "Installed" in install(user)


def test_an_update_removes_only_retired_files_inside_the_folder(user):
    install(user)
    path = user / "talon-model/GPT/installed.json"
    record = json.loads(path.read_text())
    retired = (path.parent / "lane.py").rename(path.parent / "retired.py")
    digest = record["files"]["GPT/lane.py"]
    record["files"] |= {"GPT/retired.py": digest, "../community/core/edit/edit.py": digest}
    path.write_text(json.dumps(record))
    install(user)
    assert not list(retired.parent.glob("retired*"))
    assert (user / "community/core/edit/edit.py").exists()


@pytest.mark.parametrize("command", [install, uninstall])
def test_refuses_a_folder_that_is_not_ours(user, command):
    theirs = put(user / "talon-model/notes.txt", "theirs")
    with pytest.raises(UserError, match="Move it away"):
        command(user)
    assert list(theirs.parent.iterdir()) == [theirs]


def test_refuses_a_missing_user_folder(user):
    with pytest.raises(UserError, match="--user-dir"):
        install(user / "typo")


def test_findings_follow_the_installation(user):
    assert levels() == {"Talon": "note"}
    install(None)
    assert levels() == {"Talon": "ok"}
    put(user / "talon-model/GPT/gpt.py", "# an older version")
    put(user / "renamed/GPT/gpt.talon")
    (user / "community/core/edit/edit.py").unlink()
    assert levels() == {"Talon": "fail", "Talon community": "note", "talon-ai-tools": "fail"}


def test_findings_look_where_the_plugin_was_put(user, tmp_path):
    elsewhere = tmp_path / "portable"
    elsewhere.mkdir()
    install(elsewhere)
    assert str(elsewhere) in findings()[0].detail


def test_a_missing_command_is_named_on_screen(user):
    install(user)
    path = user / "talon-model/GPT/installed.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"command": [str(user / "gone")]}))
    with Talon(user) as talon:
        talon.load()
        talon.wait_until(lambda: not talon.jobs)
        assert "model install talon" in talon.notices[0]
