"""Free words: what Parakeet writes when it is told only the user's names and languages."""

import math
import re
import string
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from talon_model.models.loading import Floats
from talon_model.speech.parakeet import FRAME_SECONDS, Encoding, Parakeet, Tokens
from talon_model.speech.search import best_of, search

ALPHABETS: dict[str, str] = tomllib.loads(Path(__file__).with_name("alphabets.toml").read_text("utf-8"))

_NAME_CREDIT = 1.2  # for each letter
_DOUBTFUL_WORD = -2
_CLEAR_WORDS, _CLEAR_SCORE = 4, -0.35  # a sentence has so many words, and scores so much for each token


class Word(NamedTuple):
    text: str  # with its marks
    start: float  # in seconds
    after_pause: bool = False


@dataclass(frozen=True)
class Transcript:
    words: tuple[Word, ...]  # the best, even if silence is likelier
    score: float
    tokens: Tokens = ()
    silence: float = -math.inf  # the score of writing nothing

    def likely_words(self, is_noisy: bool) -> tuple[Word, ...]:
        """Parakeet may write a clatter as "Yeah" or "Mm-hmm", but without conviction."""
        is_clatter = is_noisy and len(self.words) == 1 and self.score < _DOUBTFUL_WORD
        return () if is_clatter or self.score < self.silence else self.words

    @property
    def text(self) -> str:
        return text_of(self.words)


def text_of(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def transcribe(
    sound: Encoding, names: tuple[str, ...] = (), languages: Sequence[str] = ("en",), opening: Tokens = ()
) -> Transcript:
    """It begins with the whole words of `opening`.

    Parakeet cannot be told the language, and may take a fragment for any. So unless it heard a clear
    sentence, it is held to the letters of `languages`.
    """
    heard = _best(sound, _FreeWords(sound.model, names, opening))
    own = frozenset(string.printable + "€£").union(*(ALPHABETS.get(each, "") for each in languages), *names)
    is_clear = len(heard.words) >= _CLEAR_WORDS and heard.score > _CLEAR_SCORE * len(heard.tokens)
    if own.issuperset(heard.text.lower()) or (is_clear and not _mixes_scripts(heard.text)):
        return heard
    return _best(sound, _FreeWords(sound.model, names, opening, _barred(sound.model, own)))


def _mixes_scripts(text: str) -> bool:
    return bool(re.search("[a-z][α-я]|[α-я][a-z]", text.lower()))


class _Written(NamedTuple):
    tokens: Tokens = ()
    name: str = ""  # the beginning of a name that it ends in
    earned: int = 0  # the letters of the whole names before that


class _FreeWords:
    def __init__(
        self, model: Parakeet, names: tuple[str, ...], opening: Tokens, barred: Floats | None = None
    ) -> None:
        self.start = _Written()
        self.beam, self.width = (4, 5.0) if names else (2, 3.0)
        self._pieces, self._opening, self._barred = model.pieces, opening, barred
        self._names = {f" {name}" for name in names}
        self._spellings = _name_spellings(model, names)

    def ways(self, place: _Written, scores: Floats, least: float) -> Iterator[tuple[int, float, _Written]]:
        written, scores = len(place.tokens), scores[:-1]
        if written < len(self._opening):
            token = self._opening[written]
            yield token, float(scores[token]), _Written((*place.tokens, token))
            return
        if self._barred is not None:
            # The letters that are left share the chance of the others, or the word would be dropped instead.
            allowed = scores + self._barred
            scores = allowed + np.logaddexp.reduce(scores) - np.logaddexp.reduce(allowed)
        spellings = self._spellings[""] | self._spellings.get(place.name, {})
        hoped = [
            token for token in spellings if scores[token] + _NAME_CREDIT * len(self._pieces[token]) > least
        ]
        for token in {*best_of(scores, self.beam, least - self.credit(place)), *hoped}:
            ends_word = not self._pieces[token][:1].isalnum()
            if ends_word or not 0 < written == len(self._opening):
                earned = self.earned(place) if ends_word else place.earned
                after = _Written((*place.tokens, token), spellings.get(token, ""), earned)
                yield token, float(scores[token]), after

    def credit(self, place: _Written) -> float:
        return _NAME_CREDIT * (place.earned + len(place.name.strip()))

    def earned(self, place: _Written) -> int:
        """If the word ends here."""
        return place.earned + (len(place.name.strip()) if place.name in self._names else 0)


def _best(sound: Encoding, guide: _FreeWords) -> Transcript:
    ended = search(sound, guide)[-1]
    silence = max((each.score for each in ended if not each.tokens), default=-math.inf)
    written = (each for each in ended if each.tokens)
    path = max(written, key=lambda each: each.score + _NAME_CREDIT * guide.earned(each.place), default=None)
    if path is None:
        return Transcript((), silence)
    words: list[Word] = []
    for token, frame in zip(path.tokens, path.frames, strict=True):
        piece = sound.model.pieces[token]
        if piece.startswith(" ") or not words:
            words.append(Word("", frame * FRAME_SECONDS))
        words[-1] = Word(words[-1].text + piece.strip(), words[-1].start)
    return Transcript(tuple(word for word in words if word.text), path.score, path.tokens, silence)


@lru_cache(4)
def _name_spellings(model: Parakeet, names: tuple[str, ...]) -> dict[str, dict[int, str]]:
    """For each beginning of a name, the tokens that carry it on, and the longer beginning that each makes."""
    tokens = {piece: token for token, piece in enumerate(model.pieces)}
    spellings: dict[str, dict[int, str]] = {"": {}}
    for name in (f" {each}" for each in names):
        for start in range(len(name)):
            for end in range(start + 1, len(name) + 1):
                if name[start:end] in tokens:
                    spellings.setdefault(name[:start], {})[tokens[name[start:end]]] = name[:end]
    return spellings


@lru_cache(4)
def _barred(model: Parakeet, letters: frozenset[str]) -> Floats:
    return np.array(
        [0 if letters.issuperset(piece.lower()) else -np.inf for piece in model.pieces], np.float32
    )
