"""Lengths, angles and projections."""

import numpy as np
from numpy.typing import ArrayLike


def unit_rows(matrix: ArrayLike) -> np.ndarray:
    """Scale each row to length 1. A row of zeros has no direction, and stays zero."""
    rows = np.asarray(matrix)
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return rows / np.where(lengths == 0, 1, lengths)


def cosine(u: ArrayLike, v: ArrayLike) -> float:
    """The cosine of the angle between two vectors, from -1 to 1; 0 if either is all zeros."""
    return float(unit_rows(u) @ unit_rows(v))


def principal_axes(matrix: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows' mean, their two principal axes, and the share of the variance along each.

    `(rows - mean) @ axes` is the flat picture that PCA draws.
    """
    rows = np.asarray(matrix, dtype=np.float64)
    mean = rows.mean(axis=0)
    _, singular, directions = np.linalg.svd(rows - mean, full_matrices=False)
    axes, shares = np.zeros((rows.shape[1], 2)), np.zeros(2)
    for i, direction in enumerate(directions[:2]):
        axes[:, i] = direction * np.sign(direction[np.abs(direction).argmax()])  # a fixed sign
        shares[i] = singular[i] ** 2 / ((singular**2).sum() or 1)
    return mean, axes, shares


def best(scores: np.ndarray, k: int) -> np.ndarray:
    """The places of the `k` highest scores along the last axis, the highest first."""
    k = min(k, scores.shape[-1])
    some = np.sort(np.argpartition(-scores, k - 1, axis=-1)[..., :k], axis=-1)
    order = np.argsort(-np.take_along_axis(scores, some, axis=-1), axis=-1, kind="stable")
    return np.take_along_axis(some, order, axis=-1)
