"""How often misheard words find their span, on Marithime's cases (chaosparrot/marithime_talon, MIT).

    python benchmarks/finding.py marithime.jsonl

A quarter of the texts is set aside, by their MD5. `--misses` lists the misses among the others.
"""

import argparse
import hashlib
import json
from pathlib import Path

from talon_model.language.text import words_of
from talon_model.pipeline.ranges.finding import FAINTLY, SURELY, WordSearch


def is_set_aside(text: str) -> bool:
    return hashlib.md5(text.encode()).digest()[0] % 4 == 3


def found(row: dict[str, str]) -> str:
    text = row["text"]
    search = WordSearch(text, range(len(text)), row["said"].strip('"'), caret=len(text))
    spans = search.same[::-1] or search.resembling(FAINTLY if row["kind"] == "correction" else SURELY)
    return text[spans[0].start : spans[0].stop] if spans else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.cases.read_text(encoding="utf-8").splitlines()]
    for aside in (False, True):
        for kind in ("selection", "correction"):
            part = [row for row in rows if row["kind"] == kind and is_set_aside(row["text"]) == aside]
            misses = [row for row in part if words_of(found(row)) != words_of(row["match"])]
            right = len(part) - len(misses)
            name = "set aside" if aside else "tuned on"
            print(f"{name}, {kind}: {right} of {len(part)}, {right / len(part):.1%}")
            for row in misses if arguments.misses and not aside else ():
                print(f"  {row['said']!r}: {found(row)!r}, not {row['match']!r}")


if __name__ == "__main__":
    main()
