"""An inverted file for unit vectors: sort them into cells, and search only the nearest cells."""

import numpy as np

from embedbook.errors import require_count
from embedbook.vectors import unit_rows
from embedbook.vectors.geometry import best

_BLOCK = 10_000  # vectors compared with the centers at a time


def nearest_center(vectors: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """The number of each vector's cell."""
    blocks = np.split(vectors, range(_BLOCK, len(vectors), _BLOCK))
    return np.concatenate([(block @ centers.T).argmax(axis=1) for block in blocks])


def k_means(vectors: np.ndarray, cells: int, rounds: int = 8, seed: int = 0) -> np.ndarray:
    """Start from random vectors, and move each center to the mean of those nearest to it."""
    rng = np.random.default_rng(seed)
    centers = vectors[rng.choice(len(vectors), cells, replace=False)]
    for _ in range(rounds):
        cell_of = nearest_center(vectors, centers)
        for cell in np.unique(cell_of):
            centers[cell] = vectors[cell_of == cell].mean(axis=0)
        centers = unit_rows(centers)
    return centers


class InvertedFile:
    """Cell `c` holds the vectors `members[c]`, whose rows in the whole matrix are `rows[c]`."""

    def __init__(self, vectors: np.ndarray, cells: int, seed: int = 0) -> None:
        require_count("cells", cells, most=len(vectors))
        self.centers = k_means(vectors, cells, seed=seed)
        cell_of = nearest_center(vectors, self.centers)
        self.rows = [np.flatnonzero(cell_of == cell) for cell in range(cells)]
        self.members = [vectors[rows] for rows in self.rows]

    def search(self, query: np.ndarray, k: int, probes: int) -> np.ndarray:
        """The rows of the `k` nearest vectors within the `probes` nearest cells."""
        cells = best(self.centers @ query, probes)
        rows = np.concatenate([self.rows[cell] for cell in cells])
        cosines = np.concatenate([self.members[cell] @ query for cell in cells])
        return rows[best(cosines, k)]
