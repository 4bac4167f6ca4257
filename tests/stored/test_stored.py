"""A home that a release wrote opens whole. A folder here is never edited; a new format gets a new one."""

import shutil
import tomllib
from pathlib import Path

import pytest

from support.records import records_in
from talon_model.notes.index.search_index import NotesIndex
from talon_model.settings.loading import load_settings
from talon_model.store.history import History


@pytest.fixture
def version_1(tmp_path):
    return shutil.copytree(Path(__file__).parent / "1", tmp_path / "home")


def test_the_config_and_the_words(version_1):
    settings = load_settings()
    assert settings.problems == ()
    written = tomllib.loads((version_1 / "config.toml").read_text())
    assert settings.config.model_dump(mode="json", exclude_unset=True) == written
    vocabulary = settings.vocabulary
    assert vocabulary.grammar.match("office proofread").value("modelOwnPrompt") == "fix grammar"
    assert vocabulary.prompts["british spelling"].kind == "proofread"
    assert vocabulary.prompts["greeting"].recipe == "pirate gist to window"
    assert vocabulary.patterns["standup"].recipe == "todo gist bullets"


def test_the_history(version_1):
    clarified, pirate, fixed = History(version_1 / "history.db").newest(10)
    assert (fixed.source, fixed.answer) == ("their going too the café", "They're going to the café.")
    assert (fixed.label, fixed.say, fixed.meta) == ("fix grammar", "model fix grammar", "Two homophones.")
    assert "They are going out" in fixed.takeaways
    recipe = pirate.attempt.recipe
    assert (recipe.prompt, recipe.axes, recipe.destination) == (
        "pirate",
        (("completeness", "gist"),),
        "window",
    )
    assert clarified.attempt.recipe.text.endswith("- Q1: Which language?\n  A: Haskell")


@pytest.mark.parametrize("version", ["1", "2", "3"])
def test_the_clarifications(tmp_path, version):
    shutil.copytree(Path(__file__).parent / version, tmp_path / "home")
    index = NotesIndex()
    [record] = records_in(index)
    index.close()
    assert record["original_input"] == "write a function that parses dates"
    assert record["clarifications"] == [{"q": "Which language?", "a": "Haskell"}]


def move_in(rig, version):
    rig.engine.close()
    shutil.copytree(Path(__file__).parent / version, rig.home.path, dirs_exist_ok=True)
    rig.engine = type(rig.engine)("http://127.0.0.1:1")


def test_what_outlasts_a_restart_in_the_second_format(rig):
    move_in(rig, "2")
    fixed, held = rig.engine.runs.history.newest(10)
    assert (fixed.answer, fixed.intent, "$5B" in held.answer, bool(held.concern)) == (
        "The café.",
        "edit",
        True,
        True,
    )
    assert rig.say("last meta")["meta"] == "A slip."
    rig.field.set("The café.«»")
    rig.say("undo")
    assert rig.field.text == "Teh café."
    assert rig.say("pass stack air to window")["answer"] == "zebra facts"
    assert rig.say("again to window")["recipe"] == "fix grammar · bullets"
    assert all(
        each in rig.home.sent for each in ("zebra facts", "patient teacher", "British spelling", "$5M")
    )
    assert "tidy up" in load_settings().vocabulary.prompts
    assert rig.engine.files.dictionary() == ["Siobhan"]
    assert rig.engine.pages.path("help") == f"/page/{'help-' * 7}/help"


def test_the_history_and_the_notes_in_the_third_format(rig):
    move_in(rig, "3")
    notes = rig.engine.notes.index.notes
    assert {path: entry.withheld for path, entry in notes.entries().items()} == {"diary.md": 1, "lease.md": 0}
    assert [each.text for each in notes.search("cafe", 5)] == ["The lease on the café ends in March."]
    assert notes.count_unembedded() == 0
    reviewed, written = rig.engine.runs.history.newest(10)
    assert (written.answer, written.language) == ("main = pure ()", "haskell")
    assert reviewed.source.count("teh") == 2 and "Part 500 " in reviewed.answer
    assert rig.engine.pages.in_view.history.query == {"q": "depot"}
    assert rig.engine.pages.in_view.recap.query == {"entry": str(reviewed.history_id)}
    assert rig.engine.state.memory.context == ("zebra facts",)
    assert (rig.engine.files.dictionary(), load_settings().preferences) == (
        ["Siobhan"],
        ("use British spelling",),
    )


def test_a_review_and_its_undo_in_the_third_format(rig):
    move_in(rig, "3")
    original = rig.engine.runs.history.newest(1)[0].source
    rig.field.set("«»" + original.replace("teh", "the"))
    rig.say("accept all")
    assert rig.field.text == original.replace("teh", "the").replace("Part 5 ", "Part 500 ")
    rig.say("undo the last two things")
    assert rig.field.text == original
    assert not list(rig.home.path.glob("*.unreadable"))
