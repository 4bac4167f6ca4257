"""Numbers, money, dates, times and addresses: the test cases of NVIDIA's NeMo text processing.

NeMo has a style of its own, so only values are compared: the digits in their order, or an address's letters.
A case that stays in words is not wrong, since a bare "third" or "two thirty" may be meant as words.
The odd rows are counted, unless --tuning is given.
"""

import argparse
import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "lib"))

from talon_model.dictation.writing import Caret, write  # noqa: E402
from talon_model.language.numbers import SCALES  # noqa: E402

OUTCOMES = ("same value", "left in words", "other")


def value(text, kind):
    text = text.lower().replace(",", "")
    if kind in ("electronic", "telephone"):
        return re.sub(r"[ -]", "", text).rstrip(".")
    numbers = re.findall(rf"(-?\d*\.?\d+)(?: ({'|'.join(SCALES)}))?", text.replace(":00", ""))
    return [round(float(digits) * SCALES.get(scale, 1), 6) for digits, scale in numbers]


def outcome(row, written):
    if value(written, row["kind"]) == value(row["written"], row["kind"]):
        return "same value"
    return "left in words" if written.lower() == row["spoken"].lower() else "other"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT / "data")
    parser.add_argument("--tuning", action="store_true", help="use the even rows, and list the misses")
    options = parser.parse_args()
    lines = (options.data / "nemo-numbers.jsonl").read_text("utf-8").splitlines()
    counts = defaultdict(Counter)
    for row in map(json.loads, lines[0 if options.tuning else 1 :: 2]):
        written = write(row["spoken"], Caret()).text
        for kind in (row["kind"], "all"):
            counts[kind][outcome(row, written)] += 1
        if options.tuning and outcome(row, written) != "same value":
            print(f"{row['spoken']} -> {written} != {row['written']}")
    print(f"| kind | {' | '.join(OUTCOMES)} |\n|---|---|---|---|")
    for kind in sorted(counts, key=lambda kind: kind == "all"):
        print(f"| {kind} | {' | '.join(str(counts[kind][each]) for each in OUTCOMES)} |")


if __name__ == "__main__":
    main()
