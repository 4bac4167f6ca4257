"""Notes search: how good it is on Cranfield, and how fast over 50,000 passages.

Cranfield (Cleverdon) is written out as a folder of files, then indexed and searched as the engine does it.
Try a change to the ranking on the first of every two queries, and judge it by the others.
The off-topic questions are CLINC150's (Larson et al., 2019).
"""

import argparse
import json
import math
import os
import random
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

from talon_model.base.job import Job
from talon_model.base.locations import HOME_VARIABLE
from talon_model.notes.library import NotesLibrary
from talon_model.notes.passage import Passage

LARGE = 50_000
OFF_TOPIC_SAMPLE = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument(
        "--keep", type=Path, help="a folder that keeps the index, so that a rerun embeds nothing"
    )
    arguments = parser.parse_args()
    data = arguments.data
    abstracts, queries, relevant = read_cranfield(data / "cranfield")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.keep or temporary
        for copies in Path(scratch, "cranfield").glob("copy *"):
            shutil.rmtree(copies)
        os.environ[HOME_VARIABLE] = os.path.join(scratch, "home")
        with closing(NotesLibrary()) as library:
            started = time.perf_counter()
            report = library.add_folder(write_notes(Path(scratch, "cranfield"), abstracts), Job())
            print(f"{report.summary} ({time.perf_counter() - started:.1f} s)")
            measure_quality(library, queries, relevant)
            measure_refusals(library, data / "clinc-train.jsonl")
            # The index keeps the vector of a text that it has met, so the copies are not embedded again.
            for copy in range(1, math.ceil(LARGE / report.passages)):
                write_notes(Path(scratch, "cranfield", f"copy {copy}"), abstracts)
            print(library.add_folder(None, Job()).summary, "(copies of the same files and vectors)")
            measure_speed(library, queries)


def read_cranfield(folder: Path) -> tuple[dict[str, str], list[str], dict[int, set[str]]]:
    documents = ElementTree.fromstring(f"<all>{(folder / 'cran.all.1400.xml').read_text()}</all>")
    abstracts = {doc.findtext("docno", "").strip(): doc.findtext("text", "") for doc in documents}
    topics = ElementTree.parse(folder / "cran.qry.xml").getroot()
    relevant = defaultdict(set)
    for line in (folder / "cranqrel.trec.txt").read_text().splitlines():
        position, _, number, grade = line.split()
        if int(grade) > 0:
            relevant[int(position) - 1].add(number)
    return abstracts, [" ".join(topic.findtext("title", "").split()) for topic in topics], relevant


def write_notes(folder: Path, abstracts: dict[str, str]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in abstracts.items():
        (folder / f"{number}.md").write_text(text)
    return folder


def ndcg_at_10(found: list[Passage], relevant: set[str]) -> float:
    """Binary judgments. A second passage of a document takes up a place and earns nothing."""
    numbers = [Path(passage.path).stem for passage in found[:10]]
    hits = [numbers.index(number) for number in relevant if number in numbers]
    ideal = range(min(10, len(relevant)))
    return sum(1 / math.log2(rank + 2) for rank in hits) / sum(1 / math.log2(rank + 2) for rank in ideal)


def measure_quality(library: NotesLibrary, queries: list[str], relevant: dict[int, set[str]]) -> None:
    searches = {
        "keywords alone": lambda query: library.index.notes.search(query, 10),
        "keywords and meaning": library.search,
    }
    for name, search in searches.items():
        scores = [ndcg_at_10(search(query), relevant[n]) for n, query in enumerate(queries)]
        parts = {"to try on": scores[::2], "to judge by": scores[1::2], "all": scores}
        means = ", ".join(
            f"{statistics.mean(part):.3f} {label} ({len(part)})" for label, part in parts.items()
        )
        print(f"nDCG@10, {name}: {means}")


def measure_refusals(library: NotesLibrary, file: Path) -> None:
    questions = [json.loads(line)["text"] for line in file.read_text(encoding="utf-8").splitlines()]
    sample = random.Random(0).sample(questions, OFF_TOPIC_SAMPLE)
    refused = sum(not library.search(question) for question in sample)
    print(f"Off-topic questions that find nothing: {refused} of {len(sample)}")


def measure_speed(library: NotesLibrary, queries: list[str]) -> None:
    def milliseconds(query: str) -> float:
        started = time.perf_counter()
        library.search(query)
        return (time.perf_counter() - started) * 1000

    library.index.close()
    print(f"First search, loading the model and the vectors: {milliseconds(queries[0]):.0f} ms")
    started = time.process_time()
    times = [milliseconds(query) for query in queries]
    used = (time.process_time() - started) / len(times) * 1000
    print(f"Processor time of a search, in the engine: {used:.0f} ms")
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"Search, query embedding included: median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms")


if __name__ == "__main__":
    main()
