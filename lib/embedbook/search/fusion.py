"""Combine rankers whose scores are on different scales. Each matrix is questions by candidates."""

from collections.abc import Sequence

import numpy as np


def standardize(scores: np.ndarray) -> np.ndarray:
    """Give each question's scores a mean of 0 and a standard deviation of 1."""
    centered = scores - scores.mean(axis=-1, keepdims=True)
    spread = scores.std(axis=-1, keepdims=True)
    return centered / np.where(spread > 0, spread, 1)


def reciprocal_rank_fusion(rankers: Sequence[np.ndarray], k: int = 60) -> np.ndarray:
    """Forget the scores, and add up 1 / (k + rank)."""
    fused = np.zeros(rankers[0].shape)
    for scores in rankers:
        order = np.argsort(-scores, axis=-1)
        ranks = np.argsort(order, axis=-1) + 1
        fused += 1 / (k + ranks)
    return fused


def reranked(scores: np.ndarray, shortlist: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Put each question's shortlist on top, in the order of its `second` scores."""
    lifted = second - second.min(axis=-1, keepdims=True) + scores.max(axis=-1, keepdims=True) + 1
    result = scores.copy()
    np.put_along_axis(result, shortlist, lifted, axis=-1)
    return result
