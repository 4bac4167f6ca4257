import time
from contextlib import closing

import pytest

from support.records import records_in
from talon_model.base.errors import UserError
from talon_model.clarify.asking import store_qa_in_rag
from talon_model.notes.index.search_index import NotesIndex


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.setenv("TALON_MODEL_HOME", str(tmp_path))
    with closing(NotesIndex()) as index:
        yield index


@pytest.mark.parametrize("pairs", [{"Who?": "Me"}, [("Who?", "Me")], [{"q": "Who?", "a": "Me"}]])
def test_a_record_reaches_this_homes_index(index, pairs):
    before = time.time()
    record = store_qa_in_rag("write a post", pairs, "the whole request")
    assert before <= record["timestamp"] <= time.time()
    assert record == {
        "original_input": "write a post",
        "clarifications": [{"q": "Who?", "a": "Me"}],
        "final_context": "the whole request",
        "timestamp": record["timestamp"],
        "tags": ["clarification", "sentinel", "context", "qa"],
    }
    assert records_in(index) == [record | {"text": "write a post\n\n[Clarifications]\n- Q1: Who?\n  A: Me"}]


def test_nothing_is_kept_when_history_is_off(index, tmp_path):
    (tmp_path / "config.toml").write_text("history = false")
    store_qa_in_rag("write a post", {"Who?": "Me"}, "")
    assert records_in(index) == []


def test_a_given_index_is_used_instead(index, tmp_path):
    with closing(NotesIndex(tmp_path / "other")) as other:
        store_qa_in_rag("write a post", {"Who?": "Me"}, "", other)
        assert (len(records_in(other)), records_in(index)) == (1, [])


@pytest.mark.parametrize("pair", ["ab", ("Who?",), {"q": "Who?"}])
def test_a_malformed_pair_is_refused(index, pair):
    with pytest.raises(UserError, match="not a question with its answer"):
        store_qa_in_rag("write a post", [pair], "")
