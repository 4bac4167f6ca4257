"""Reviewing a long text: how the time grows with its length, and how early the first finding comes."""

import os
import random
import re
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.engine_rig import Rig, running_rig
from talon_model.language.words import listed

MODEL_SECONDS = 0.5  # that the scripted model takes over each request
NOUNS = "depot", "driver", "parcel", "route", "ledger", "morning", "customer", "warehouse", "invoice", "van"


def document(words: int) -> str:
    """Paragraphs of 60 words, with one slip in each."""
    draw, small = random.Random(words), sorted(listed("function", "en"))

    def sentence(slip: str) -> str:
        middle = " ".join(f"{draw.choice(small)} {draw.choice(NOUNS)}" for _ in range(9))
        return f"Then {middle} {slip}."

    return "\n\n".join(" ".join(map(sentence, ("came", "recieved", "left"))) for _ in range(words // 60))


def proofread(body: dict[str, list[dict[str, str]]]) -> dict[str, object]:
    [source] = re.findall(r"<source>\n(.*)\n</source>", body["messages"][-1]["content"], re.DOTALL)
    return {"content": source.replace("recieved", "received"), "piece": 4000, "delay": MODEL_SECONDS}


def review(rig: Rig, words: int) -> tuple[float, float, float]:
    """The seconds until the first finding shows, until all are in the document, and for `next change`."""
    text = document(words)
    rig.say("forget history")
    rig.field.set(f"«»{text}")
    started = time.perf_counter()
    running = rig.start("proofread the whole document")
    while not (running.done() or (rig.panel and "1. " in rig.panel_text)):
        time.sleep(0.002)
    first = time.perf_counter() - started
    running.result()
    whole = time.perf_counter() - started
    assert rig.field.text == text.replace("recieved", "received")
    rig.field.set(f"«»The user typed this.\n\n{rig.field.text}")
    started = time.perf_counter()
    assert rig.say("next change")["status"] == "done"
    return first, whole, time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TALON_MODEL_HOME"] = str(Path(folder, "home"))
        os.environ["TALON_MODEL_ENTAILMENT"] = "off"  # plain slips never reach it
        with running_rig(Path(folder, "home")) as rig:
            rig.home.configure("takeaways = false", "context_tokens = 128000")
            rig.server.script(proofread)
            review(rig, 1200)
            before = 0.0
            for words in (1000, 10_000, 100_000):
                first, whole, step = review(rig, words)
                growth = f", {whole / before:.1f} times the last" if before else ""
                print(f"{words:,} words: first {first:.2f} s; all {whole:.2f} s{growth}; next {step:.3f} s")
                before = whole


if __name__ == "__main__":
    main()
