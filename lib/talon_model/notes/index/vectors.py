"""The passages' vectors in memory, compared with a query's by brute force."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from talon_model.notes.index.embedder import DIMENSIONS


class Vectors:
    def __init__(self) -> None:
        self._ids = np.empty(0, np.int64)  # ascending
        self._matrix = np.empty((0, DIMENSIONS), np.float32)

    def __len__(self) -> int:
        return len(self._ids)

    def update(self, ids: list[int], fetch: Callable[[list[int]], Iterable[bytes]]) -> None:
        """Holds exactly `ids` afterwards, and fetches only those that it lacked. Both are ascending."""
        wanted = np.array(ids, np.int64)
        if np.array_equal(wanted, self._ids):
            return
        held = np.isin(wanted, self._ids, assume_unique=True)
        matrix = np.empty((len(wanted), DIMENSIONS), np.float32)
        matrix[held] = self._rows(wanted[held].tolist())
        for row, vector in zip(np.flatnonzero(~held), fetch(wanted[~held].tolist()), strict=True):
            matrix[row] = np.frombuffer(vector, "<f2")
        self._ids, self._matrix = wanted, matrix

    def similarities(
        self, vector: bytes, nearest: int, also: Iterable[int], among: Sequence[int] | None
    ) -> dict[int, float]:
        """The cosines of the nearest passages, and of those in `also` that have a vector."""
        # Unlike `@`, einsum keeps to one thread, so it is not held up when other cores are busy.
        cosines = np.einsum("ij,j->i", self._matrix, np.frombuffer(vector, "<f2").astype(np.float32))
        chosen = np.isin(self._ids, list(also))
        rows = np.arange(len(cosines)) if among is None else np.flatnonzero(np.isin(self._ids, among))
        if len(rows) > nearest:
            rows = rows[np.argpartition(cosines[rows], -nearest)[-nearest:]]
        chosen[rows] = True
        return dict(zip(self._ids[chosen].tolist(), cosines[chosen].tolist(), strict=True))

    def likeness(self, ids: list[int], weights: dict[int, float]) -> dict[int, float]:
        """The weighted mean cosine of each passage in `ids` with those in `weights`. All have a vector."""
        centre = np.average(self._rows(list(weights)), axis=0, weights=list(weights.values()))
        return dict(zip(ids, np.einsum("ij,j->i", self._rows(ids), centre).tolist(), strict=True))

    def _rows(self, ids: list[int]) -> NDArray[np.float32]:
        return self._matrix[np.searchsorted(self._ids, ids)]
