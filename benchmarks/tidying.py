"""What dictation takes out: nothing of ordinary prose (CWEB, LOCNESS), and plain self-corrections (Disfl-QA).

The rules were tried on the even rows. The odd rows were kept aside, and --show lists none of them.
"""

import argparse
import json
import re
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "lib"))

from talon_model.dictation.writing import Caret, write  # noqa: E402
from talon_model.dictation.written_forms import in_written_form  # noqa: E402


def words(text):
    return re.findall(r"\w+(?:'\w+)?", text.casefold())


def holds(text, part):
    remaining = iter(words(text))
    return all(word in remaining for word in words(part))


def as_from_talon(text):
    return " ".join(re.findall(r"\w+(?:['’-]\w+)*", text.lower()))


def report(name, rows, is_right, show):
    """A number that went into digits is no loss, so the meant text is put into written form too."""
    results = [(said, write(said, Caret()).text, in_written_form(meant)) for said, meant in rows]
    wrong = [at for at, (_, written, meant) in enumerate(results) if not is_right(written, meant)]
    aside = len(rows) // 2 - sum(at % 2 for at in wrong)
    print(f"{name}: {len(rows) - len(wrong)} of {len(rows)}; odd rows {aside} of {len(rows) // 2}")
    for at in wrong:
        if show and at % 2 == 0:
            print("  {}\n  -> {}".format(*results[at]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT / "data")
    parser.add_argument("--show", action="store_true", help="list the losses among the even rows")
    options = parser.parse_args()

    def rows(name):
        return [json.loads(line) for line in (options.data / name).read_text("utf-8").splitlines()]

    def is_same(written, meant):
        return words(written) == words(meant)

    for name in ("cweb-dev.jsonl", "locness.jsonl"):
        prose = [row["source"] for row in rows(name)]
        report(f"{name}, every word kept", [(each, each) for each in prose], is_same, options.show)
        bare = [(each, each) for each in map(as_from_talon, prose)]
        report(f"{name} without marks or capitals, every word kept", bare, is_same, options.show)
    corrections = [(row["spoken"], row["meant"]) for row in rows("disfl-qa-dev.jsonl")]
    corrections = [pair for pair in corrections if holds(*pair)]
    report("Disfl-QA's deletion-only rows, word for word", corrections, is_same, False)
    report("the same rows, no meant word lost", corrections, holds, options.show)
    for count in (1, 100, 1000):
        text = " ".join(prose[:count] * (count // len(prose) or 1))
        started = time.process_time()
        write(text, Caret())
        print(f"{len(text.split())} words: {(time.process_time() - started) * 1000:.1f} ms")


if __name__ == "__main__":
    main()
