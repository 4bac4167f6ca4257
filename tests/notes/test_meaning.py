"""Search with the real embedding model."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support.records import records_in
from support.waiting import wait_until
from talon_model.base.job import Job
from talon_model.models.store import StoredModel
from talon_model.notes.index import embedder
from talon_model.notes.index.embedder import Embedder
from talon_model.notes.index.search_index import NotesIndex
from talon_model.settings.config import Config

NOTES = {
    "Lease.md": "The lease on the flat ends on 31 March. Rent is 1,450 a month, paid to Mrs Okafor.",
    "Volvo.md": "The car needs new brake pads and an oil change before winter.",
    "Rex.md": "Our puppy gets his rabies vaccination next month. He hates the bath.",
    "Taxes.md": "File the return by 31 January. Capital gains on the shares were 2,300.",
    "n.md": "I am allergic to penicillin.",
    "zh.md": "我的租约在三月到期。",
    "ru.md": "Договор аренды заканчивается в марте.",
}


@pytest.fixture(scope="module", autouse=True)
def model_in_the_cache():
    Embedder().download(Job())


@pytest.fixture
def index(notes_home):
    with closing(NotesIndex()) as index:
        yield index


def test_a_paraphrase_with_no_shared_word_is_found(vault):
    assert not vault.index(NOTES).keywords_only
    wanted = {
        "how much do I owe the landlord": "Lease.md",
        "vehicle repairs": "Volvo.md",
        "dog shots": "Rex.md",
        "which antibiotics must I avoid": "n.md",
    }
    assert {query: vault.find(query) for query in wanted} == {query: [name] for query, name in wanted.items()}


def test_an_unrelated_question_finds_nothing(vault):
    vault.index(NOTES)
    queries = [
        "what is the capital of France",
        "what did I write about submarines",
        "explain quantum entanglement",
        "asdf qwerty zxcv",
        "北京烤鸭好吃吗",
        "рецепт борща",
    ]
    assert {query: vault.find(query) for query in queries} == {query: [] for query in queries}


def test_a_rare_word_is_found_in_a_passage_about_something_else(vault):
    vault.index(NOTES | {"long.md": f"{'Prune the roses and water the ferns. ' * 30}Ask Okonkwo."})
    assert vault.find("okonkwo")[0] == "long.md"


def test_only_new_passages_are_embedded(vault, monkeypatch):
    sections = [f"# {name}\n{text * 4}\n" for name, text in list(NOTES.items())[:3]]
    vault.index({"a/n.md": "".join(sections[:2])})
    texts, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, text: texts.append(text) or embed(self, text))
    (vault.folder / "a").rename(vault.folder / "b")
    assert vault.index({"b/n.md": "".join(sections)}).passages == 3
    assert texts == [sections[2].strip()]


def test_keywords_work_while_the_model_is_on_its_way(vault, tmp_path, monkeypatch):
    arrived = threading.Event()
    monkeypatch.setattr(StoredModel, "obtain", lambda *given: arrived.wait())
    monkeypatch.setattr(StoredModel, "is_ready", property(lambda model: arrived.is_set()))
    vault.write("Rex.md", NOTES["Rex.md"])
    vault.library.configure(Config(notes=[str(vault.folder)]))
    found = vault.find("rabies"), vault.find("dog shots")
    arrived.set()
    assert found == (["Rex.md"], [])
    assert vault.settles_on("dog shots", ["Rex.md"])


def test_a_damaged_model_leaves_the_keywords(vault, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    for name in embedder.MODEL.published.files:
        (embedder.MODEL.path / name).parent.mkdir(parents=True, exist_ok=True)
        (embedder.MODEL.path / name).write_text("junk")
    assert "does not run" in vault.index(NOTES).summary
    assert vault.find("rabies") == ["Rex.md"]


def test_the_model_ends_when_idle_and_comes_back_however_it_ended(vault):
    vault.index(NOTES)
    model = vault.library.index.embedder
    model._child.process.kill()
    assert vault.find("dog shots") == ["Rex.md"]
    process = model._child.process
    vault.library.configure(Config(unload_after_seconds=0.2))
    vault.find("dog shots")
    wait_until(lambda: process.returncode is not None)
    assert vault.find("dog shots") == ["Rex.md"]


def test_a_record_is_found_by_meaning_in_its_own_scope(vault):
    vault.index(NOTES)
    index = vault.library.index
    index.add_record("write a blog post about AI", {"timestamp": 5, "tags": ["qa"]})
    query = "draft an article on machine learning"
    found = {scope: [p.text for p in index.search(query, scope=scope)] for scope in ("notes", "records")}
    assert found == {
        "notes": [],
        "records": ["write a blog post about AI"],
    }
    assert records_in(index) == [{"text": "write a blog post about AI", "tags": ["qa"], "timestamp": 5}]


def test_forgotten_records_leave_no_trace(index, notes_home):
    for number in range(40):
        index.add_record(f"zanzibar {number} " * 50, {"answer": "zanzibar"})
    assert index.search("zanzibar", scope="records")
    index.forget_records()
    assert not any(b"anzibar" in file.read_bytes() for file in notes_home.iterdir())
    assert (records_in(index), index.search("zanzibar", scope="records")) == ([], [])


def test_two_openings_and_many_threads_see_each_others_writes(index):
    def add_and_find(number):
        writer, reader = (index, other) if number % 2 else (other, index)
        writer.add_record(f"parcel p{number}", {})
        return reader.search(f"parcel p{number}", 1, "records")[0].text

    with closing(NotesIndex()) as other, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add_and_find, range(20))) == [f"parcel p{number}" for number in range(20)]
        other.forget_records()
    assert index.search("parcel", scope="records") == []


def test_other_parts_may_embed_a_few_texts(library):
    library.prepare_embedding().result()
    puppy, dog, taxes = library.embed(["a puppy", "my dog", "the tax return"])
    assert math.hypot(*dog) == pytest.approx(1, abs=0.01)
    assert math.dist(dog, puppy) < math.dist(dog, taxes)


def test_embedding_gives_none_until_the_model_is_here(library, offline):
    assert library.embed(["a puppy"]) is None
    assert not library.index.embedder.problem
    library.prepare_embedding().result()
    assert (library.embed(["a puppy"]), library.index.embedder.problem) == (None, "No connection.")
