"""A beam search through the frames of an encoding, among the texts that a guide allows.

Scores are natural logarithms of probabilities.
"""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Generic, Protocol, TypeVar

import numpy as np

from talon_model.models.loading import Floats
from talon_model.speech.parakeet import Encoding, Tokens

Place = TypeVar("Place", bound=Hashable)

_MOST_TOKENS_A_FRAME = 4
_SKIP_WIDTH = 3.0  # below the likeliest number of frames to skip


class Guide(Protocol[Place]):
    """Paths that reach one place at one frame are pooled."""

    start: Place
    beam: int  # the most paths that are followed from a frame
    width: float  # how far a path may fall behind the best

    def ways(self, place: Place, scores: Floats, least: float) -> Iterable[tuple[int, float, Place]]:
        """Each token that may come next and scores at least `least`, its score, and where it leads."""

    def credit(self, place: Place) -> float:
        """What is added to the score of a path there, when paths are compared."""


@dataclass(slots=True)
class Path(Generic[Place]):
    place: Place
    score: float = 0.0
    tokens: Tokens = ()
    frames: tuple[int, ...] = ()  # at which each token was written


def search(sound: Encoding, guide: Guide[Place], floor: float = -math.inf) -> list[list[Path[Place]]]:
    """The paths that arrive at each frame, and lastly at the end. None scores below `floor`."""
    end = len(sound.frames)
    arrivals: list[dict[Place, Path[Place]]] = [{} for _ in range(end + 1)]
    arrivals[0][guide.start] = Path(guide.start)

    def promise(path: Path[Place]) -> float:
        return path.score + guide.credit(path.place)

    for frame in range(end):
        waiting = arrivals[frame]
        for _ in range(_MOST_TOKENS_A_FRAME):
            if not waiting:
                break
            rivals = chain(waiting.values(), *(paths.values() for paths in arrivals[frame + 1 : frame + 5]))
            # In noise Parakeet leans to writing nothing, so that path sets no standard for the others.
            best = max((path.score for path in rivals if path.tokens), default=-math.inf)
            least = max(floor, best - guide.width)
            paths = sorted((path for path in waiting.values() if promise(path) > least), key=promise)
            # Credit may yet be lost, so it never crowds out the path that sounds best.
            paths = [path for path in paths[: -guide.beam] if path.score >= best] + paths[-guide.beam :]
            waiting = {}
            if not paths:
                break
            token_rows, skip_rows = sound.scores(frame, [path.tokens for path in paths])
            for path, scores, skip_scores in zip(paths, token_rows, skip_rows.tolist(), strict=True):
                skips = [pair for pair in enumerate(skip_scores) if pair[1] > max(skip_scores) - _SKIP_WIDTH]
                if (silent := path.score + float(scores[-1])) + guide.credit(path.place) > least:
                    for skip, cost in skips:
                        later = arrivals[min(end, frame + max(1, skip))]
                        _pool(later, Path(path.place, silent + cost, path.tokens, path.frames))
                for token, score, place in guide.ways(path.place, scores, least - promise(path)):
                    tokens, frames = (*path.tokens, token), (*path.frames, frame)
                    for skip, cost in skips:
                        later = arrivals[min(end, frame + skip)] if skip else waiting
                        _pool(later, Path(place, path.score + score + cost, tokens, frames))
    return [list(paths.values()) for paths in arrivals]


def best_of(scores: Floats, count: int, least: float) -> list[int]:
    """The indices of the highest scores."""
    enough = np.flatnonzero(scores >= least)
    return list(enough[np.argsort(-scores[enough])[:count]].tolist())


def _pool(paths: dict[Place, Path[Place]], new: Path[Place]) -> None:
    if old := paths.get(new.place):
        new, lesser = (old, new) if old.score > new.score else (new, old)
        new.score += math.log1p(math.exp(lesser.score - new.score))
    paths[new.place] = new
