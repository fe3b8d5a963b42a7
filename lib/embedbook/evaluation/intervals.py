"""95% percentile bootstrap intervals, over test items. They say nothing about training seeds."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from embedbook.errors import InputError

RESAMPLES = 1000


@dataclass(frozen=True)
class Score:
    """A value, its interval, and how many items were scored (`n`) of those on offer (`total`).

    `f"{score:.1%}"` gives "31.2% (30.4% to 32.0%)". With no item to score, the value is NaN.
    """

    value: float
    low: float
    high: float
    n: int
    total: int

    @property
    def coverage(self) -> float:
        """The share of the items that could be scored."""
        return self.n / self.total if self.total else 0.0

    def __format__(self, spec: str) -> str:
        if not self.n:
            return "not scored"
        spec = spec or ".3f"
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"

    def __str__(self) -> str:
        return format(self)


def resamples(n: int, count: int = RESAMPLES) -> np.ndarray:
    """Row 0 numbers the n items, and each other row draws n of them with replacement.

    The draws are the same at every call, so two models' scores can be compared draw by draw.
    """
    return np.vstack([np.arange(n), np.random.default_rng(0).integers(n, size=(count, n))])


def _score(value: float, resampled: ArrayLike, n: int, total: int | None) -> Score:
    low, high = np.percentile(np.asarray(resampled), [2.5, 97.5])
    return Score(float(value), float(low), float(high), n, n if total is None else total)


def _paired(first: ArrayLike, second: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    a, b = np.asarray(first, dtype=np.float64), np.asarray(second, dtype=np.float64)
    if a.ndim != 1 or a.shape != b.shape:
        raise InputError(f"Expected two lists of equal length, not shapes {a.shape} and {b.shape}.")
    return a, b


def mean_score(values: ArrayLike, total: int | None = None) -> Score:
    """The mean of one number an item, such as 1 for right and 0 for wrong."""
    items = np.asarray(values, dtype=np.float64).ravel()
    n = len(items)
    if not n:
        return Score(math.nan, math.nan, math.nan, 0, total or 0)
    # Resampling the items is the same as drawing how often each distinct value recurs.
    distinct, counts = np.unique(items, return_counts=True)
    draws = np.random.default_rng(0).multinomial(n, counts / n, size=RESAMPLES)
    return _score(items.mean(), draws @ distinct / n, n, total)


def paired_difference(first: ArrayLike, second: ArrayLike) -> Score:
    """The mean of `first - second`, for two models scored on the same items."""
    a, b = _paired(first, second)
    return mean_score(a - b)


def rank_correlation(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Spearman's correlation along the last axis."""
    from scipy.stats import rankdata  # slow to load, and training does not need it

    x, y = (rankdata(side, axis=-1) - (side.shape[-1] + 1) / 2 for side in (a, b))
    spread = np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))
    return (x * y).sum(axis=-1) / np.where(spread == 0, 1, spread)


def spearman(predicted: ArrayLike, gold: ArrayLike, total: int | None = None) -> Score:
    """Spearman's rank correlation. A model that gives every item one value scores 0."""
    a, b = _paired(predicted, gold)
    if not np.isfinite(a).all():
        raise InputError("The predictions hold NaN or infinity. Train again with a lower rate.")
    if len(a) < 2:
        return mean_score([], total or len(a))
    draws = resamples(len(a))
    correlations = rank_correlation(a[draws], b[draws])
    return _score(correlations[0], correlations[1:], len(a), total)
