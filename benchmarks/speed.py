"""Every speed target, each beside its baseline in one run. Run it on a quiet Linux machine."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

import openai  # noqa: E402

from support.home import Home  # noqa: E402
from support.model_server import ModelServer  # noqa: E402
from support.waiting import wait_until  # noqa: E402
from talon_model.base.locations import ADDRESS_FILE, cache_folder  # noqa: E402
from talon_model.hosts.link import open_link  # noqa: E402
from talon_model.pipeline.recipe import Recipe  # noqa: E402
from talon_model.pipeline.run import Attempt, Material, Run  # noqa: E402
from talon_model.store.history import History  # noqa: E402

SELECTION, ANSWER = "their going too the store", "They're going to the store."
REPLY = f"{ANSWER}\n--- META ---\nI fixed two homophones."
BARE_REQUEST = """\
import socket, sys
connection = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
connection.sendall(b"GET /v1/models HTTP/1.0\\r\\n\\r\\n")
connection.recv(65536)
"""


@contextmanager
def new_home() -> Iterator[Home]:
    with tempfile.TemporaryDirectory() as folder, ModelServer(REPLY) as server:
        home = Home(Path(folder, "home"), server)
        home.configure("takeaways = false")
        os.environ["TALON_MODEL_HOME"] = str(home.path)
        # As our child, the engine is scheduled as the baselines are. A host would give it its own session.
        with subprocess.Popen([sys.executable, "-m", "talon_model.engine"], env=home.env, cwd=ROOT / "lib"):
            try:
                wait_until((home.path / ADDRESS_FILE).exists)
                yield home
            finally:
                home.quit()


def side_by_side(rounds: int, *contestants: Callable[[], object]) -> list[list[float]]:
    """Milliseconds. Taking turns spreads any drift of the machine over all of them."""
    times: list[list[float]] = [[] for _ in contestants]
    for _ in range(rounds + 1):
        for contestant, own in zip(contestants, times, strict=True):
            start = time.perf_counter()
            end = contestant()
            own.append(1000 * ((end if isinstance(end, float) else time.perf_counter()) - start))
    return [own[1:] for own in times]


def medians(rounds: int, *contestants: Callable[[], object]) -> list[float]:
    return [statistics.median(times) for times in side_by_side(rounds, *contestants)]


def command(words: str, selection: str = SELECTION) -> float:
    """Runs it as a host does, to its end, and returns the moment of the paste effect or else the result."""
    moments = []
    with open_link("/command", {"words": words, "selection": selection}) as link:
        for message in link:
            if message["effect"] in ("paste", "result"):
                moments.append(time.perf_counter())
            if "id" in message:
                link.send({"id": message["id"]})
            if message["effect"] == "result":
                assert message["result"]["status"] == "done", message
    return moments[0]


def streamed_call(home: Home) -> Callable[[], object]:
    """The request that the engine last sent, on a warm client."""
    client = openai.OpenAI(
        base_url=home.server.url, api_key="none", http_client=openai.DefaultHttpxClient(trust_env=False)
    )
    body = home.server.requests[-1]
    return lambda: list(client.chat.completions.create(**body))


def report(work: str, figures: str, target: str, reached: bool) -> None:
    print(f"{'ok  ' if reached else 'MISS'} {work}: {figures} (target: {target})", flush=True)


def llm_program() -> Path:
    folder = Path(cache_folder(), "benchmark-llm")
    if not (folder / "bin/llm").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "llm"], check=True)
    return folder / "bin/llm"


def whole_process() -> None:
    llm = llm_program()
    with new_home() as home:
        (settings := home.path.parent / "llm").mkdir()
        (settings / "extra-openai-models.yaml").write_text(
            f"- {{model_id: mock, model_name: mock-1, api_base: '{home.server.url}'}}"
        )

        def process(*words: object) -> Callable[[], object]:
            environment = home.env | {"LLM_USER_PATH": str(settings)}
            options = {"stdin": subprocess.DEVNULL, "capture_output": True, "check": True, "env": environment}
            return lambda: subprocess.run(list(map(str, words)), **options)

        ours, peer, bare = medians(
            25,
            process(ROOT / "model", "fix", "grammar", "--text", SELECTION),
            process(llm, "-m", "mock", "-s", "Fix the grammar.", SELECTION),
            process(sys.executable, "-c", BARE_REQUEST, home.server.server_port),
        )
    version = subprocess.check_output([llm, "--version"], text=True).split()[-1]
    figures = f"{ours:.0f} ms against {peer:.0f} ms, {peer / ours:.1f} times faster"
    report(f"whole process against llm {version}", figures, "12 times", peer / ours >= 12)
    figures = f"{ours:.0f} ms against {bare:.0f} ms, {ours / bare:.2f} times its time"
    report("whole process against bare Python", figures, "at most 2.5", ours / bare <= 2.5)


def engine_overhead() -> None:
    with new_home() as home:
        command("fix grammar")
        times = side_by_side(300, lambda: command("fix grammar"), streamed_call(home))
    ours, client = (statistics.quantiles(each, n=20)[-1] for each in times)
    figures = f"p95 {ours:.1f} ms against {client:.1f} ms, {ours - client:+.1f} ms"
    report(
        "command to paste effect against a warm client", figures, "at most 10 ms more", ours - client <= 10
    )


def early_paste() -> None:
    answer = " ".join(["This sentence is already right."] * 12)
    with new_home() as home:
        home.server.script({"content": f"{answer}\n--- META ---\n{'n' * len(answer)}", "pace": 0.005})
        command("fix grammar", answer)
        ours, whole = medians(5, lambda: command("fix grammar", answer), streamed_call(home))
    figures = f"{ours:.0f} ms against {whole:.0f} ms, {ours / whole:.2f} of it"
    report("paste against the whole reply", figures, "at most 0.6", ours / whole <= 0.6)


def long_history() -> None:
    with new_home() as empty, new_home() as full:
        history = History(full.path / "history.db")
        for number in range(10_000):
            attempt = Attempt(Recipe("fix grammar"), Material(f"{number} {SELECTION * 20}"))
            history.add(Run(attempt, "fix grammar", "model fix grammar", answer=ANSWER * 20, meta="A note."))
        history.close()
        for words in ("fix grammar", "history", "last meta"):
            few, many = medians(
                40, *(lambda h=h, w=words: h.run(w, "--text", SELECTION) for h in (empty, full))
            )
            figures = f"{many:.0f} ms against {few:.0f} ms, {many / few:.2f} times"
            report(f"`{words}` with 10,000 history entries", figures, "at most 1.2", many / few <= 1.2)


def large_selection() -> None:
    def edit(home: Home, sentences: int) -> Callable[[], object]:
        text = "".join(f"We ships order {number} to teh depot on Monday.\n" for number in range(sentences))

        def reply(body: dict[str, list[dict[str, str]]]) -> dict[str, object]:
            piece = body["messages"][-1]["content"].partition("<source>\n")[2].rpartition("\n</source>")[0]
            return {"content": piece.replace("ships", "ship").replace("teh", "the"), "piece": 400}

        def run() -> float:
            home.server.script(reply)
            return command("fix grammar", text)

        return run

    with new_home() as home:
        sizes = (12, 120, 1_200, 12_000)
        times = medians(5, *(edit(home, size) for size in sizes))
    for size, usual, larger in zip(sizes, times, times[1:], strict=False):
        figures = f"{larger:.0f} ms against {usual:.0f} ms, {larger / usual:.1f} times"
        report(f"{10 * size:,} sentences against {size:,}", figures, "at most 10", larger / usual <= 10)


def idle_engine() -> None:
    def status(pid: int, field: str) -> int:
        lines = [line for task in Path(f"/proc/{pid}/task").iterdir() for line in (task / "status").open()]
        values = [int(line.split()[1]) for line in lines if line.startswith(field)]
        return values[0] if field == "VmRSS" else sum(values)

    with new_home() as home:
        pid = home.say("status")["pid"]
        megabytes = []
        for count in (200, 2_000):
            for number in range(count):
                command(("fix grammar", "meta to browser", "again gist", "quick help")[number % 4])
            megabytes.append(status(pid, "VmRSS") / 1024)
        time.sleep(12)  # for the web server's idle threads to end
        before = status(pid, "voluntary_ctxt_switches")
        time.sleep(10)
        wakings = status(pid, "voluntary_ctxt_switches") - before
    first, last = megabytes
    figures = f"{first:.0f} MB, then {last:.0f} MB after 2,000 commands; {wakings} wakings in 10 s"
    report(
        "idle engine",
        figures,
        "under 150 MB, flat, no polling",
        last < min(150, first * 1.05) and wakings <= 0,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="data", help="the folder that holds jfleg-dev.jsonl")

    def script(name: str) -> Callable[[], object]:
        call = [sys.executable, ROOT / f"benchmarks/{name}.py", "--data"]
        return lambda: subprocess.run([*call, arguments.data], check=True)

    rows = {
        row.__name__: row
        for row in (whole_process, engine_overhead, early_paste, long_history, large_selection, idle_engine)
    }
    rows |= {name: script(name) for name in ("talon_thread", "embedded")}
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(rows):
        parser.error(f"no such row: {', '.join(unknown)}")
    for name in arguments.rows or rows:
        rows[name]()


if __name__ == "__main__":
    main()
