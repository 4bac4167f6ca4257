"""How likely each label is for a phrase.

Two linear models are added up. One reads the wording. The other reads a sentence embedding, and joins in
when that can be had. scripts/learn_examples.py learns both from the examples, ahead of time.
"""

import gzip
import json
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import mul
from pathlib import Path

from talon_model.intent.wording import Label, features, read_examples, spoken, word_kinds
from talon_model.language.words import without_courtesies

# Gives a unit vector for each text, or None at once while its model is not there.
Embed = Callable[[Sequence[str]], Sequence[Sequence[float]] | None]

# These turn margins into log odds. They are the best fit to examples that were left out in turn.
_WORDING_ALONE, _WORDING, _MEANING = 4.0, 2.7, 2.0
_DECISIVE = 0.998  # no embedding is asked for then, since its process may have to start


@dataclass(frozen=True)
class LinearWeights:
    """A column is an outcome, or a label among those of its outcome. Weights are in thousandths."""

    wording: dict[str, dict[str, int]]  # feature, to column, to weight
    meaning: dict[str, list[int]]  # column, to a weight for each dimension and then a constant
    words: dict[str, int]  # how many examples have each
    learnt_from: str = ""  # a digest, by which a test sees that they are up to date


class Classifier:
    def __init__(self, examples: Mapping[Label, Sequence[str]], weights: LinearWeights) -> None:
        self.examples, self.weights = examples, weights
        self._exact = {spoken(line).lower(): label for label, lines in examples.items() for line in lines}
        self._outcomes: dict[str, list[Label]] = defaultdict(list)
        for label in examples:
            self._outcomes[label.outcome].append(label)

    def knows(self, stem: str) -> bool:
        return stem in self.weights.words or stem in word_kinds()

    def rank(self, words: str, embed: Embed | None = None) -> list[dict[Label, float]]:
        """The chance of each label, grouped by outcome, with the likeliest outcome first."""
        text = without_courtesies(words) or words
        # A recogniser puts a comma wherever the speaker takes a breath.
        if label := self._exact.get(text.lower()) or self._exact.get(text.lower().replace(",", "")):
            return [{label: 1.0}]
        margins: dict[str, float] = defaultdict(float)
        for feature, strength in features(words, self.weights.words).items():
            for column, weight in self.weights.wording.get(feature, {}).items():
                margins[column] += weight * strength
        ranked = self._ranked({column: _WORDING_ALONE * margin for column, margin in margins.items()})
        if embed and max(ranked[0].values()) < _DECISIVE and (vectors := embed([text])):
            vector = (*vectors[0], 1.0)
            return self._ranked(
                {
                    column: _WORDING * margins[column] + _MEANING * sum(map(mul, row, vector))
                    for column, row in self.weights.meaning.items()
                }
            )
        return ranked

    def _ranked(self, scores: dict[str, float]) -> list[dict[Label, float]]:
        def shares(columns: Sequence[object]) -> list[float]:
            odds = [math.exp(scores.get(str(column), 0.0) / 1000) for column in columns]
            total = sum(odds)
            return [each / total for each in odds]

        groups = [
            {label: chance * share for label, share in zip(labels, shares(labels), strict=True)}
            for labels, chance in zip(self._outcomes.values(), shares([*self._outcomes]), strict=True)
        ]
        return sorted(groups, key=lambda group: -sum(group.values()))


def weights_file(examples: Path) -> Path:
    return examples.with_suffix(".weights.gz")


@cache
def classifier_for(examples: Path) -> Classifier:
    weights = LinearWeights(**json.loads(gzip.decompress(weights_file(examples).read_bytes())))
    return Classifier(read_examples(examples), weights)
