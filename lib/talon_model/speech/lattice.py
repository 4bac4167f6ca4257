"""The grammar token by token, and the search for its phrases in sound."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talon_model.grammar.automaton import Automaton, State
from talon_model.language.numbers import SMALL, TENS
from talon_model.language.sounds import homophones
from talon_model.language.text import unaccented
from talon_model.models.loading import Floats
from talon_model.speech.parakeet import Encoding
from talon_model.speech.search import Path, best_of, search

_MOST_WAYS = 6
_LETTER_CREDIT = 0.4  # or whatever has said least would lead


class Spoken(NamedTuple):
    state: State
    words: tuple[str, ...] = ()
    letters: str = ""  # of the word that has been begun
    marks: int = 0  # that it ends in


class _Arcs(NamedTuple):
    tokens: NDArray[np.intp]
    # For each token: the next state, the words that it completes, and the letters of the word that it leaves.
    targets: list[tuple[State, tuple[str, ...], str]]


class Lattice:
    """Built as it is walked. Capitals, marks and the gaps between words do not count."""

    beam, width = 18, 18.0

    def __init__(self, automaton: Automaton, prefix: str, pieces: list[str]) -> None:
        self._prefix = prefix
        self.automaton, self.start = automaton, Spoken(automaton.start)
        self._tokens: dict[str, list[int]] = defaultdict(list)  # by the letters that they spell
        for token, piece in enumerate(pieces):
            if piece and piece.isascii():
                self._tokens[letters(piece)].append(token)
        self._arcs, self._spelt = cache(self._find_arcs), cache(self._spell)

    def phrases(self, sound: Encoding, floor: float) -> tuple[list[Path[Spoken]], list[Path[Spoken]]]:
        """The words that may be all of the sound, and those that free words may follow."""
        arrivals = search(sound, self, floor)
        whole: dict[tuple[str, ...], Path[Spoken]] = {}
        for path in arrivals[-1]:
            if path.place.words and not path.place.letters:
                pooled = whole.setdefault(path.place.words, path)
                if pooled is not path:
                    pooled.score = float(np.logaddexp(pooled.score, path.score))
        leads: dict[tuple[str, ...], Path[Spoken]] = {}
        for path in (path for paths in arrivals for path in paths):
            place = path.place
            is_lead = " ".join(place.words) == self._prefix or self.automaton.takes_dictation(place.state)
            is_best = path.score >= leads.get(place.words, path).score
            if is_lead and is_best and place.words and not (place.letters or place.marks):
                leads[place.words] = path
        return self._ranked(whole), self._ranked(leads)

    def ways(self, place: Spoken, scores: Floats, least: float) -> Iterator[tuple[int, float, Spoken]]:
        arcs = self._arcs(place.state, place.letters, place.marks < 2)
        scores = scores[arcs.tokens]
        for arc in best_of(scores, _MOST_WAYS, least):
            state, words, begun = arcs.targets[arc]
            marks = 0 if words or begun != place.letters else place.marks + 1
            yield int(arcs.tokens[arc]), float(scores[arc]), Spoken(state, place.words + words, begun, marks)

    def credit(self, place: Spoken) -> float:
        return _LETTER_CREDIT * (sum(map(len, place.words)) + len(place.letters))

    def _ranked(self, paths: dict[tuple[str, ...], Path[Spoken]]) -> list[Path[Spoken]]:
        return sorted(paths.values(), key=lambda path: path.score + self.credit(path.place), reverse=True)

    def _find_arcs(self, state: State, begun: str, may_mark: bool) -> _Arcs:
        ways: dict[tuple[str, tuple[str, ...]], tuple[State, tuple[str, ...], str]] = {}
        if may_mark:
            ways["", ()] = state, (), begun
        for spelling, words, after in self._spelt(state):
            if spelling.startswith(begun) and (rest := spelling.removeprefix(begun)):
                ways[rest, words] = after, words, ""
                for cut in range(1, len(rest)):
                    ways[rest[:cut], ()] = state, (), begun + rest[:cut]
        arcs = [(token, way) for (piece, _), way in ways.items() for token in self._tokens.get(piece, ())]
        return _Arcs(np.array([token for token, _ in arcs], np.intp), [way for _, way in arcs])

    def _spell(self, state: State) -> list[tuple[str, tuple[str, ...], State]]:
        """Each way to write a next word, or two that make one number, and the state after it."""
        found: list[tuple[str, tuple[str, ...], State]] = []
        for word, after in self.automaton.next_words(state).items():
            spellings = [word, *homophones(word), str(SMALL.get(word, word))]
            found += [(spelling, (word,), after) for spelling in set(map(letters, spellings))]
            for unit, after_both in self.automaton.next_words(after).items() if word in TENS else ():
                if 0 < SMALL.get(unit, 0) < 10:
                    found.append((str(TENS[word] + SMALL[unit]), (word, unit), after_both))
        return sorted(found, key=lambda each: each[:2])


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unaccented(text).lower())
