import sqlite3
from contextlib import closing

import pytest

from talon_model.store.history import findings


@pytest.fixture
def history(warm, tmp_path):
    """A copy of a history of many pages."""
    warm.say("explain", "Some words. " * 5000)
    with closing(sqlite3.connect(warm.path / "history.db")) as source:
        source.execute("VACUUM INTO ?", (str(tmp_path / "history.db"),))
    return tmp_path / "history.db"


def verdict(path):
    [finding] = findings(path, is_kept=True)
    return f"{finding.level}: {finding.detail}"


def test_damage_anywhere_in_the_file_is_found(history):
    assert verdict(history).startswith("ok")
    sound = history.read_bytes()
    index_page_zeroed = sound[: 3 * 4096] + bytes(4096) + sound[4 * 4096 :]
    for damaged in (b"junk" * 2000, sound[: len(sound) // 2], index_page_zeroed):
        history.write_bytes(damaged)
        assert verdict(history).startswith("fail")
        assert history.read_bytes() == damaged


def test_a_history_that_takes_no_write_is_found(history, monkeypatch):
    assert verdict(history).startswith("ok")
    monkeypatch.setattr("talon_model.store.history._BUSY_SECONDS", 0)
    with closing(sqlite3.connect(history)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert verdict(history) == f"fail: {history} cannot be written: database is locked."


def test_a_folder_that_cannot_hold_a_history_is_found(tmp_path):
    (tmp_path / "file").touch()
    assert verdict(tmp_path / "file/history.db").startswith(f"fail: {tmp_path / 'file'} cannot be written")
