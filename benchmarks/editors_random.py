"""Random changes to random documents in real programs. Each must come out right and be undone, or be refused.

.venv/bin/python benchmarks/editors_random.py [RUNS] [FIRST SEED] [PROGRAM]...
"""

import os
import random
import re
import sys
import tempfile
import time
from collections import Counter
from html import unescape
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path[:0] = [str(ROOT / "lib"), str(ROOT / "tests")]

from support.editors import Author, on_desktop, outline  # noqa: E402
from support.engine_rig import running_rig  # noqa: E402
from support.hands import Hands  # noqa: E402
from support.programs import CODE_EDITORS, NAMES, Programs  # noqa: E402
from talon_model.base.errors import UserError  # noqa: E402
from talon_model.pipeline.changes.change import Change, applied  # noqa: E402

WORDS = [
    "parcel",
    "budget",
    "we",
    "sent",
    "it,",
    "late.",
    "café",
    "Plan",
    "a",
    "office",
    "(soon)",
    "😀",
    "42",
]
LOOKS = ["{}"] * 8 + ["<b>{}</b>", '<a href="http://127.0.0.1/plan">{}</a>']
PLAIN = ("mousepad", "textarea", *CODE_EDITORS)


def document(chance: random.Random, is_rich: bool) -> str:
    def line() -> str:
        looks = [
            chance.choice(LOOKS) if is_rich and place % 2 else "{}" for place in range(chance.randint(2, 9))
        ]
        return " ".join(look.format(chance.choice(WORDS)) for look in looks)

    count = chance.randint(1, 9)
    if not is_rich:
        return "".join(line() + chance.choice(["\n", "\n\n", "\n  "]) for _ in range(count)) + line()
    blocks = [f"<p>{line()}</p>" for _ in range(count)]
    blocks.insert(chance.randint(0, count), f"<ul><li>{line()}</li><li>{line()}</li></ul>")
    return "".join(blocks)


def change_in(text: str, chance: random.Random) -> Change:
    """Of whole words, as a model or an exact edit makes them."""
    words = list(re.finditer(r"\S+", text))
    first = chance.randrange(len(words))
    last = min(first + chance.choice([0, 0, 1, 3, 8]), len(words) - 1)
    start, end = words[first].start(), words[last].end()
    new = chance.choice([" ", " ", " ", "\n"]).join(chance.sample(WORDS, chance.randint(1, 3)))
    match chance.choice(["replace", "replace", "add", "delete"]):
        case "add":
            return Change(end, "", chance.choice(" \n") + new)
        case "delete" if last + 1 < len(words):
            return Change(start, text[start : words[last + 1].start()], "")
    return Change(start, text[start:end], new)


def run(seed: int, name: str, programs: Programs, author: Author) -> str:
    chance, is_rich = random.Random(seed), name not in PLAIN
    program = programs.showing(name, document(chance, is_rich))
    programs.desktop.press(chance.choice(["ctrl+Home", "ctrl+End", "ctrl+a"]))
    time.sleep(0.5)

    def content() -> str:
        found = program.text() if name == "mousepad" else program.content()
        return outline(found).replace("&nbsp;", " ") if is_rich else found

    def text_of(html: str) -> str:
        lines = re.sub("</p>|</li>|<br>", "\n", html).removesuffix("</ul>").removesuffix("\n")
        return unescape(re.sub("<.*?>", "", lines)) if is_rich else html

    before, editor = content(), author.editor()
    read = editor.whole()
    assert read.text == text_of(before), f"{before!r} was read as {read.text!r}"
    change = change_in(read.text, chance)
    try:
        editor.change(read, [change], accepts_loss=True)
    except UserError as error:
        assert content() == before, f"{change} in {before!r} failed with '{error}', and left {content()!r}"
        print(f"{name}, seed {seed}: {change} in {before!r} was refused: {error}", file=sys.stderr)
        return "refused"
    after = content()
    assert text_of(after) == applied(read.text, [change]), f"{change} in {before!r} gave {after!r}"
    message = author.undo()
    assert content() == before, f"{change} in {before!r} was undone to {content()!r}: {message}"
    return "right"


def main(runs: str = "200", first: str = "0", *chosen: str) -> None:
    outcomes: Counter[str] = Counter()
    names = chosen or NAMES
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        programs, home = Programs(Path(scratch)), Path(scratch, "home")
        os.environ.pop("WAYLAND_DISPLAY", None)
        os.environ.update(programs.desktop.variables, TALON_MODEL_HOME=str(home))
        try:
            with running_rig(home) as rig:
                author = Author(rig.engine, on_desktop(Hands()))
                for seed in range(int(first), int(first) + int(runs)):
                    name = names[seed % len(names)]
                    try:
                        outcomes[run(seed, name, programs, author)] += 1
                    except (AssertionError, UserError) as failure:
                        outcomes["FAILED"] += 1
                        print(f"{name}, seed {seed}: FAILED: {failure}", flush=True)
        finally:
            programs.close()
    print(dict(outcomes))


if __name__ == "__main__":
    main(*sys.argv[1:])
