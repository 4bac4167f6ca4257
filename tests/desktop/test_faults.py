"""The seeded fault test, on real programs. benchmarks/editors_faults.py runs many more seeds."""

import pytest

from support.editors_stage import MOVES, RealStage
from transaction.faults import run_fault


@pytest.fixture(scope="module")
def stage(programs):
    stage = RealStage(programs)
    yield stage
    stage.close()


@pytest.mark.parametrize("seed", [2259, 2279])  # a key just before the text is selected, and just after
def test_by_keys_a_key_around_our_selection_neither_loses_nor_doubles_the_text(stage, rig, seed):
    assert run_fault(seed, stage.use("monaco"), rig, moves=MOVES["monaco"]) != "undisturbed"


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("chromium", "typing"),
        ("textarea", "tab"),
        ("tiptap", "window"),
        ("mousepad", "freeze"),
        ("writer", "kill"),
    ],
)
def test_one_phrase_gives_the_original_or_the_result(stage, rig, name, fault):
    assert run_fault(name, stage.use(name), rig, fault, MOVES[name] // 2) != "undisturbed"
