"""Runs tasks on the embedded model of any checkout, so that a benchmark can set two side by side."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from unittest.mock import patch

import psutil

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Outcome:
    answer: str
    concern: str  # why it was held, or why there was none
    meta: str
    seconds: float  # to the answer
    cpu_seconds: float
    megabytes: int  # the sum of each process's peak, on Linux
    steps: tuple[tuple[str, int, int], ...] = ()  # each a model, its tokens and its passes over its weights


class Worker:
    """With `saved`, an outcome is kept in that file and never worked out again."""

    def __init__(self, checkout: Path, gguf: str, saved: Path | None = None) -> None:
        self._saved = saved
        lines = saved.read_text("utf-8").splitlines() if saved and saved.exists() else []
        self._known = {key: Outcome(**fields) for key, fields in map(json.loads, lines)}
        self._process = subprocess.Popen(
            [sys.executable, __file__, gguf],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": str(checkout / "lib")},
            text=True,
        )

    def run(
        self,
        prompt: str,
        source: str = "",
        words: str = "",
        kind: str = "",
        meta: bool = False,
        before: str = "",
    ) -> Outcome:
        """`prompt` is an id of prompts.yaml, and `words` are dictated after it.

        `before` is "forget", or "read ahead", which also forgets first.
        """
        key = json.dumps([prompt, source, words, kind, meta, before])
        if key in self._known:
            return self._known[key]
        print(key, file=self._process.stdin, flush=True)
        outcome = Outcome(**json.loads(self._process.stdout.readline()))
        if self._saved:
            with self._saved.open("a", encoding="utf-8") as file:
                print(json.dumps([key, asdict(outcome)]), file=file)
        return outcome

    def close(self) -> None:
        self._process.communicate()


def usage() -> tuple[float, int]:
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    peaks = (re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{p.pid}/status").read_text()) for p in family)
    return sum(sum(p.cpu_times()[:4]) for p in family), sum(int(kb) for each in peaks for kb in each) // 1024


@contextmanager
def counting(steps: list[tuple[str, int, int]]) -> Iterator[None]:
    """llama.cpp says in its JSON what it has done. Refused drafts do not count."""
    loads = json.loads

    def count(*arguments: object, **options: object) -> object:
        match message := loads(*arguments, **options):
            case {"timings": {"prompt_n": read, "predicted_n": written} as timings} if written:
                passes = written - 1 - timings.get("draft_n_accepted", 0)
                steps.extend([("large", read, 1), ("large", written - 1, passes)])
        return message

    with patch("json.loads", count):
        yield


def serve(gguf: str) -> None:
    import yaml

    from talon_model.base.errors import Cancelled, ModelError
    from talon_model.base.job import Job
    from talon_model.base.locations import shipped_folder
    from talon_model.pipeline.session import PromptSession
    from talon_model.pipeline.task import Kind, Task
    from talon_model.providers.choice import Caller
    from talon_model.providers.models import Models
    from talon_model.settings.config import Config

    prompts = yaml.safe_load(Path(shipped_folder("lists"), "prompts.yaml").read_text("utf-8"))
    config = Config(models={"local": {"gguf": gguf}}, timeout_seconds=3600)

    def run(prompt: str, source: str, words: str, kind: str, meta: bool, before: str) -> Outcome:
        if before:
            models.forget()
        if before == "read ahead":
            models.proofread_ahead(source, config, Caller())
            for thread in threading.enumerate():
                if thread.name == "proofreading-ahead":
                    thread.join()
        entry = prompts.get(prompt, {})
        instruction = " ".join(filter(None, [entry.get("text"), words]))
        task = Task(instruction, source, Kind(kind or entry.get("kind", "write")), prompt)
        job, start, (cpu, _) = Job(), time.perf_counter(), usage()
        results, costs, steps = [], [], []

        def stop_clock() -> None:
            seconds, (now, megabytes) = time.perf_counter() - start, usage()
            costs.extend([seconds, now - cpu, megabytes, steps[:]])

        def on_answer(result: object) -> None:
            stop_clock()
            results.append(result)
            if not meta:
                job.cancel()

        try:
            session = PromptSession(task, models.chat(None, config, Caller()), job)
            with counting(steps):
                results.append(session.execute(on_answer=on_answer))
        except (ModelError, Cancelled) as error:
            if not results:
                stop_clock()
                return Outcome(source, str(error), "", *costs)
        return Outcome(results[-1].answer, results[-1].concern, results[-1].meta, *costs)

    with closing(Models()) as models:
        for line in sys.stdin:
            print(json.dumps(asdict(run(*json.loads(line)))), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
