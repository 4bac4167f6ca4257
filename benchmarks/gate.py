"""How many real requests the gate passes with no model call, how much noise it stops, and how fast."""

import argparse
import json
import random
import statistics
import string
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from talon_model.clarify.verdict import validate_actionability

_MASHES = 500
_FIRST_CALL = """
import time
start = time.perf_counter()
from talon_model.clarify.verdict import validate_actionability
validate_actionability("write a haiku about autumn")
print(time.perf_counter() - start)
"""


def _column(path: Path, name: str) -> list[str]:
    return [json.loads(line)[name] for line in path.read_text("utf-8").splitlines()]


def _mashes(keys: str) -> list[str]:
    """Two to five runs of four to nine random keys."""
    dice = random.Random(0)
    return [
        " ".join("".join(dice.choices(keys, k=dice.randint(4, 9))) for _ in range(dice.randint(2, 5)))
        for _ in range(_MASHES)
    ]


def _outcome(text: str) -> str:
    result = validate_actionability(text)
    return "doubtful" if result["confidence"] <= 0.5 else str(result["verdict"]).lower()


def _seconds(text: str) -> float:
    start = time.perf_counter()
    validate_actionability(text)
    return time.perf_counter() - start


def _report(name: str, texts: Sequence[str]) -> None:
    counts = Counter(map(_outcome, texts))
    shares = (counts[outcome] / len(texts) for outcome in ("actionable", "doubtful", "vague", "gibberish"))
    cells = " | ".join(f"{share:.1%}" for share in shares)
    print(f"| {name} | {len(texts)} | {cells} | {statistics.median(map(_seconds, texts)) * 1e3:.2f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    data = parser.parse_args().data
    print("| Requests, nothing selected | Count | Run at once | To the model | Vague | Gibberish | Median |")
    print("|---" * 7 + "|")
    _report("Self-Instruct seed tasks", _column(data / "instructions.jsonl", "instruction"))
    _report("CLINC assistant queries", _column(data / "clinc-train.jsonl", "text"))
    _report("JFLEG learner sentences", _column(data / "jfleg-dev.jsonl", "source"))
    _report("Random letters", _mashes(string.ascii_lowercase))
    _report("Random home-row keys", _mashes("asdfghjkl"))
    first = subprocess.run([sys.executable, "-c", _FIRST_CALL], capture_output=True, check=True, text=True)
    print(f"\nImport and first call: {float(first.stdout) * 1e3:.0f} ms")
    short, long = (min(_seconds("write a haiku " * count) for _ in range(5)) for count in (100, 100_000))
    print(f"A request 1,000 times as long takes {long / short:.1f} times as long")


if __name__ == "__main__":
    main()
