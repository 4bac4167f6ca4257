"""Fits the embedded proofreader's weights, on the rows that benchmarks/embedded.py does not measure on."""

import argparse
import json
import re
from pathlib import Path

from embedded import TUNING, TUNING_ROWS, detokenised, jfleg_sample, locness, marked_slips, rows_of
from rapidfuzz.distance import Levenshtein
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from talon_model.base.job import Job
from talon_model.pipeline.changes.change import Change, applied
from talon_model.pipeline.prompt.sentences import Sentence
from talon_model.providers.embedded.catalog import SCREEN
from talon_model.providers.embedded.scoring import PROMISING, WEIGHTS, Evidence, Examination, chance
from talon_model.providers.embedded.screen import ScreenModel


def fitting_rows(folder: Path) -> list[dict]:
    wrong, right = marked_slips(TUNING)
    set_aside = jfleg_sample(folder)
    learners = [row for row in rows_of(folder / "jfleg-dev.jsonl") if row not in set_aside]
    return [
        *locness(folder, set_aside=False),
        *(
            {"source": source, "references": [mended]}
            for source, mended in zip(wrong + right, right * 2, strict=True)
        ),
        *rows_of(folder / "cweb-dev.jsonl")[:TUNING_ROWS:2],
        *(row | {"source": detokenised(row["source"])} for row in learners[::5]),
    ]


def is_wanted(change: Change, text: str, references: list[str]) -> bool:
    """Whether all of it brings the text nearer to a corrector's, who may have changed the next word too."""

    def distance(one: str, other: str) -> int:
        return Levenshtein.distance(*(re.findall(r"\w+(?:'\w+)?|[^\w\s]", each) for each in (one, other)))

    changed = applied(text, [change])
    size = distance(text, changed)
    return any(distance(text, each) - distance(changed, each) >= size > 0 for each in references)


def fitted(examples: list[tuple[Evidence, bool]]) -> dict[str, float]:
    table = DictVectorizer()
    columns = table.fit_transform([evidence for evidence, _ in examples])
    model = LogisticRegression(C=2, fit_intercept=False, solver="newton-cholesky")
    model.fit(columns, [wanted for _, wanted in examples])
    weights = zip(table.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    return {name: weight for name, weight in weights if weight}


def fit(screen: ScreenModel, rows: list[dict]) -> dict[str, dict[str, float]]:
    """Each sentence is scanned twice, since a scan is too large to keep."""
    sentences, glanced = [Sentence(row["source"].strip()) for row in rows], []
    for sentence, row in zip(sentences, rows, strict=True):
        references = [Sentence(detokenised(each)).text for each in row["references"]]
        references = [each for each in references if each != sentence.text]
        found = Examination(screen, sentence).at_a_glance().items()
        glanced.append(
            [
                (each, evidence, bool(references) and is_wanted(each.change, sentence.text, references))
                for each, evidence in found
            ]
        )
    glance = fitted([(evidence, wanted) for found in glanced for _, evidence, wanted in found])
    read = []
    for sentence, found in zip(sentences, glanced, strict=True):
        examination = Examination(screen, sentence)
        for candidate, evidence, wanted in found:
            if chance(evidence, glance) >= PROMISING and sentence.allows(candidate.change):
                read.append((evidence | examination.on_reading(candidate), wanted))
    return {"glance": glance, "reading": fitted(read)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"), help="holds the sets' .jsonl files")
    weights = fit(ScreenModel(SCREEN.obtain(Job())), fitting_rows(parser.parse_args().data))
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")
