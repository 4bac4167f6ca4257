"""How long each program takes to get 500 dictated characters, and a paragraph's ten corrections.

    .venv/bin/python benchmarks/editors.py EARLIER_CHECKOUT [PROGRAM]...

The time is that of all a command's effects, reading included. Each checkout runs its own engine and host,
with a scripted model, on the tests' desktop. The earlier one needs its own `.venv`.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
REPEATS = 3  # of our own; the earlier release is slow, and is timed once
SLIPS = (
    "We {recieved:received} {teh:the} parcel on Monday {adn:and} opened it {immediatly:immediately}. The "
    "{seperate:separate} invoice was {definately:definitely} late, {wich:which} was "
    "{embarassing:embarrassing}. Please {acommodate:accommodate} us {untill:until} Friday."
)
WRONG, RIGHT = (re.sub(r"{(\w+):(\w+)}", side, SLIPS) for side in (r"\1", r"\2"))
SPOKEN = " ".join(["the parcel came on time and we thank you for sending"] * 10)[:500].strip()


def serve(checkout: str) -> None:
    """Runs each phrase that comes in, and prints its status and the seconds of its effects."""
    sys.path[:0] = [f"{checkout}/lib", f"{checkout}/tests"]
    from support.engine_rig import running_rig
    from support.hands import Hands
    from talon_model.base.errors import UserError

    hands, seconds = Hands(), []

    def reply(effect: dict[str, Any]) -> Any:
        start = time.perf_counter()
        try:
            return hands.do(**{name: value for name, value in effect.items() if name != "id"})
        except UserError as error:
            return {"error": str(error)}
        finally:
            seconds.append(time.perf_counter() - start)

    with running_rig(Path(os.environ["TALON_MODEL_HOME"])) as rig:
        rig.field.reply = reply
        for phrase in sys.stdin:
            seconds.clear()
            rig.server.script(RIGHT)
            status = rig.say(phrase.strip())["status"]
            print(json.dumps([status, sum(seconds)]), flush=True)
            rig.say("cancel")


def measure(earlier: Path, names: list[str], folder: Path) -> None:
    sys.path[:0] = [str(ROOT / "lib"), str(ROOT / "tests")]
    from support.programs import CODE_EDITORS, NAMES, Programs

    programs = Programs(folder)

    def start(checkout: Path, python: str | Path) -> "subprocess.Popen[str]":
        home = {"TALON_MODEL_HOME": tempfile.mkdtemp(dir=folder) + "/home"}
        variables = os.environ | programs.desktop.variables | home
        command = [python, __file__, "--serve", checkout]
        return subprocess.Popen(
            command, env=variables, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def say(server: "subprocess.Popen[str]", phrase: str) -> tuple[str, float]:
        assert server.stdin and server.stdout
        print(phrase, file=server.stdin, flush=True)
        status, seconds = json.loads(server.stdout.readline())
        return status, seconds

    def timed(server: "subprocess.Popen[str]", name: str, phrase: str, wanted: str) -> float:
        is_plain = name in ("mousepad", "textarea", *CODE_EDITORS)
        program = programs.showing(name, WRONG if is_plain else f"<p>{WRONG}</p>")
        programs.desktop.press("ctrl+a" if phrase == "fix grammar" else "ctrl+End")
        time.sleep(0.5)
        status, seconds = say(server, phrase)
        content = program.text() if name == "mousepad" else program.content()
        return seconds if status == "done" and wanted in content else float("nan")

    ours, theirs = start(ROOT, sys.executable), start(earlier, earlier / ".venv/bin/python")
    jobs = (f"dictate {SPOKEN}", SPOKEN[1:]), ("fix grammar", RIGHT)
    print("| program | 500 characters | earlier | ratio | ten corrections | earlier | ratio |")
    try:
        for server in ours, theirs:
            say(server, "cancel")
        for name in names or NAMES:
            row = [name]
            for job in jobs:
                now = statistics.median(timed(ours, name, *job) for _ in range(REPEATS))
                before = timed(theirs, name, *job)
                row += [f"{now:.2f} s", f"{before:.2f} s", f"{before / now:.1f}"]
            print("|", " | ".join(row), "|", flush=True)
    finally:
        for server in ours, theirs:
            server.kill()
        programs.close()


if __name__ == "__main__":
    if sys.argv[1] == "--serve":
        serve(sys.argv[2])
    else:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            measure(Path(sys.argv[1]), sys.argv[2:], Path(scratch))
