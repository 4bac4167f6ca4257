"""The fault test on real programs, with more seeds than the tests have time for.

    .venv/bin/python benchmarks/editors_faults.py [RUNS] [FIRST SEED] [PROGRAM]...

It starts the tests' own desktop and programs.
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path[:0] = [str(ROOT / "lib"), str(ROOT / "tests")]

from support.editors_stage import MOVES, RealStage  # noqa: E402
from support.engine_rig import running_rig  # noqa: E402
from support.programs import NAMES, Programs  # noqa: E402
from talon_model.base.errors import UserError  # noqa: E402
from transaction.faults import run_fault  # noqa: E402

# Each of mousepad's and Writer's documents has a window, so the desktop is started afresh now and then.
RUNS_ON_A_DESKTOP = 60


def run(seeds: range, names: list[str], folder: Path, outcomes: Counter[str]) -> None:
    os.environ["TALON_MODEL_HOME"] = str(folder / "home")
    programs = Programs(folder)
    stage = RealStage(programs)
    try:
        with running_rig(folder / "home") as rig:
            for seed in seeds:
                name = names[seed % len(names)]
                try:
                    outcome = run_fault(seed, stage.use(name), rig, moves=MOVES[name])
                except (AssertionError, UserError) as failure:
                    outcome = "FAILED"
                    print(f"{name}, seed {seed}: {failure!r}", flush=True)
                outcomes[outcome] += 1
                print(seed, name, outcome, file=sys.stderr)
    finally:
        stage.close()
        programs.close()


def main(runs: str = "300", first: str = "0", *names: str) -> None:
    outcomes: Counter[str] = Counter()
    seeds = range(int(first), int(first) + int(runs))
    for start in range(0, len(seeds), RUNS_ON_A_DESKTOP):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            run(seeds[start : start + RUNS_ON_A_DESKTOP], list(names or NAMES), Path(folder), outcomes)
        print(dict(outcomes), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
