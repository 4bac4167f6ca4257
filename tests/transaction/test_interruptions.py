"""The seeded fault test, on fields in memory."""

from collections import Counter

import pytest

from transaction.faults import run_fault
from transaction.memory import MemoryStage

FIELDS = {
    "a text area": {},
    "a text view": {"writes_itself": True, "writes_by_offset": True},
    "a rich editor": {"spans": "formatted", "has_undo": True},
    "a slow rich editor": {"spans": "formatted", "has_undo": True, "lag": 2},
    "a word processor": {
        "spans": "nothing",
        "writes_itself": True,
        "writes_by_offset": True,
        "most_at_once": 3,
        "has_undo": True,
    },
    "a rich field with no undo": {"spans": "nothing"},
}


@pytest.mark.parametrize("name", FIELDS)
def test_after_any_interruption_one_phrase_gives_the_original_or_the_result(rig, name):
    stage = MemoryStage(**FIELDS[name])
    moves = 60 if stage.is_rich else 25
    outcomes = Counter(run_fault(f"{name} {seed}", stage, rig, moves=moves) for seed in range(120))
    assert min(outcomes[each] for each in ("done", "held", "unfinished")) > 0, outcomes
