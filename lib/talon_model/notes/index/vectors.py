"""The passages' vectors in memory, compared with a query's by brute force."""

import json
import sqlite3
from collections.abc import Iterable, Sequence

import numpy as np

from talon_model.notes.index.embedder import DIMENSIONS


class Vectors:
    """Those of one connection."""

    def __init__(self) -> None:
        self.ids = np.empty(0, np.int64)  # ascending
        self._matrix = np.empty((0, DIMENSIONS), np.float32)
        self._version: tuple[int, int] | None = None

    def refresh(self, database: sqlite3.Connection) -> None:
        """Reads only the vectors that it lacks."""
        # The first counts other connections' commits, and the second our own changes.
        version = database.execute("PRAGMA data_version").fetchone()[0], database.total_changes
        if version == self._version:
            return
        made = "SELECT passage FROM vectors INDEXED BY vectors_made WHERE vector NOT NULL ORDER BY passage"
        ids = np.array([passage for (passage,) in database.execute(made)], np.int64)
        is_held = np.isin(ids, self.ids, assume_unique=True)
        matrix = np.empty((len(ids), DIMENSIONS), np.float32)
        matrix[is_held] = self._matrix[np.searchsorted(self.ids, ids[is_held])]
        lacking = (
            "SELECT vector FROM vectors WHERE passage IN (SELECT value FROM json_each(?)) ORDER BY passage"
        )
        rows = database.execute(lacking, (json.dumps(ids[~is_held].tolist()),))
        matrix[~is_held] = np.frombuffer(b"".join(row[0] for row in rows), "<f2").reshape(-1, DIMENSIONS)
        self.ids, self._matrix, self._version = ids, matrix, version

    def similarities(
        self, vector: bytes, nearest: int, also: Iterable[int], among: Sequence[int] | None
    ) -> dict[int, float]:
        """The cosines of the nearest passages, and of those in `also` that have a vector."""
        # Unlike `@`, einsum keeps to one thread, so it is not held up when other cores are busy.
        cosines = np.einsum("ij,j->i", self._matrix, np.frombuffer(vector, "<f2").astype(np.float32))
        chosen = np.isin(self.ids, list(also))
        rows = np.arange(len(cosines)) if among is None else np.flatnonzero(np.isin(self.ids, among))
        if len(rows) > nearest:
            rows = rows[np.argpartition(cosines[rows], -nearest)[-nearest:]]
        chosen[rows] = True
        return dict(zip(self.ids[chosen].tolist(), cosines[chosen].tolist(), strict=True))

    def likeness(self, ids: list[int], weights: dict[int, float]) -> dict[int, float]:
        """The weighted mean cosine of each passage in `ids` with those in `weights`. All have a vector."""
        rows, leaders = (self._matrix[np.searchsorted(self.ids, list(each))] for each in (ids, weights))
        centre = np.average(leaders, axis=0, weights=list(weights.values()))
        return dict(zip(ids, np.einsum("ij,j->i", rows, centre).tolist(), strict=True))
