"""How long an exact edit takes through each host, in a paragraph and in 100 pages, and how many are exact.

    .venv/bin/python benchmarks/exact_edits.py

The program's own time is that of the host's effects: reading the text, and making the change. It starts
the tests' own desktop with Mousepad, and their stand-in for Talon.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from queue import SimpleQueue

ROOT = Path(__file__).parents[1]
sys.path[:0] = [str(ROOT / "lib"), str(ROOT / "tests")]

from editing.plain import WORDINGS, edited, wordings  # noqa: E402
from support.engine_rig import running_rig  # noqa: E402
from support.hands import Hands  # noqa: E402
from support.home import Home  # noqa: E402
from support.model_server import ModelServer  # noqa: E402
from support.programs import Programs  # noqa: E402
from support.talon_rig import running_talon  # noqa: E402
from support.talon_stand_in.desktop import RichWindow  # noqa: E402
from talon_model.language.text import words_of  # noqa: E402

ROUNDS = 3
PARAGRAPH = "Can we meet on Tuesday at noon? The invoice is a bit steep. Please bring Katherine along."
PHRASES = (
    "delete the last sentence",
    "change Tuesday to Wednesday",
    "put a comma after invoice",
    "change Catherine to Kate",  # found by its sound
    "swap the last two sentences",
)
Timer = Callable[[str], tuple[float, float]]  # from a phrase to its seconds: in all, and the program's own


def hundred_pages() -> str:
    """50,000 words, drawn from the manual's."""
    manual = " ".join(page.read_text("utf-8") for page in sorted((ROOT / "docs").glob("*.md")))
    words = [
        word for word in words_of(manual) if word not in ("tuesday", "invoice", "katherine", "catherine")
    ]
    draw = random.Random(1)
    sentences = [" ".join(draw.choices(words, k=20)).capitalize() + "." for _ in range(2500)]
    return "".join(" ".join(sentences[at : at + 5]) + "\n\n" for at in range(0, 2500, 5)) + PARAGRAPH


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(host: str, size: str, timer: Timer) -> None:
    timer(PHRASES[0])
    taken = [[timer(phrase) for _ in range(ROUNDS)] for phrase in PHRASES]
    ours = [1000 * statistics.median(whole - own for whole, own in rounds) for rounds in taken]
    own = 1000 * statistics.median(own for rounds in taken for _, own in rounds)
    print(
        f"| {host} | {size} | {statistics.median(ours):.0f} ms | {max(ours):.0f} ms | {own:.0f} ms |",
        flush=True,
    )


def in_terminal(home: Home, size: str, text: str) -> None:
    """Beside a command that only passes the text through."""

    def run(words: str) -> None:
        assert home.run(words, stdin=text.encode()).returncode == 0

    report("terminal", size, lambda phrase: (seconds(lambda: run(phrase)), seconds(lambda: run("pass this"))))


def in_editor(
    folder: Path, do: Callable[..., dict], to_end: Callable[[], object], size: str, *hosts: str
) -> None:
    """The engine runs in this process, so that the time of each effect can be told from its own."""
    effects: SimpleQueue[dict | None] = SimpleQueue()
    replies: SimpleQueue[dict] = SimpleQueue()

    def say(**opening: object) -> tuple[float, float]:
        """Effects are carried out on this thread, as Talon requires."""
        start, own = time.perf_counter(), 0.0
        result = rig.start(**opening)
        result.add_done_callback(lambda _: effects.put(None))
        while effect := effects.get():
            begun = time.perf_counter()
            fields = {name: each for name, each in effect.items() if name not in ("effect", "id")}
            reply = do(effect["effect"], **fields)
            own += time.perf_counter() - begun
            replies.put(reply or {})
        assert result.result()["status"] == "done", result.result()["message"]
        return time.perf_counter() - start, own

    def timer(phrase: str, host: str) -> tuple[float, float]:
        dictated = {"action": {"name": "dictate", "arguments": {"text": phrase, "literal": False}}}
        to_end()
        taken = say(**(dictated if host == "listen" else {"words": f"model {phrase}"}), host=host)
        say(words="model undo", host=host)
        rig.settle()
        return taken

    with running_rig(folder / f"{hosts[0]} {size}") as rig:
        rig.field.reply = lambda effect: effects.put(effect) or replies.get()
        for host in hosts:
            report(host, size, partial(timer, host=host))


def on_desktop(folder: Path, programs: Programs, size: str, text: str) -> None:
    programs.desktop.mousepad(text, select=False)
    time.sleep(3)  # for its layout
    with closing(Hands()) as hands:
        in_editor(folder, hands.do, lambda: programs.desktop.press("ctrl+End"), size, "desktop", "listen")


def under_talon(home: Home, folder: Path, size: str, text: str) -> None:
    with running_talon(home, folder / "talon", "0.4", "windows") as talon:
        window = talon.desktop.open(RichWindow)
        in_editor(folder, talon.effect, lambda: window.show(text.replace("\n", "<br>") + "«»"), size, "talon")


def main() -> None:
    for set_aside in (False, True):
        exact = [edited(WORDINGS["text"], phrase) == want for phrase, want in wordings(set_aside)]
        print(f"Wordings {'set aside' if set_aside else 'tuned on'}: {sum(exact)} of {len(exact)} exact")
    print("| host | text | median edit | slowest edit | the program's own |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, ModelServer() as server:
        folder = Path(name)
        home, programs = Home(folder / "home", server), Programs(folder)
        os.environ.update(programs.desktop.variables)
        os.environ.pop("WAYLAND_DISPLAY", None)
        try:
            for size, text in (("a paragraph", PARAGRAPH), ("100 pages", hundred_pages())):
                in_terminal(home, size, text)
                on_desktop(folder, programs, size, text)
                under_talon(home, folder, size, text)
        finally:
            home.quit()
            programs.close()


if __name__ == "__main__":
    main()
