"""Scores that keep their bootstrap resamples, and one interval over both seeds and test items.

A measure is a list: the score, then the score on each resample of the test items. Every run draws
the same resamples, so subtracting two methods' measures gives a paired comparison.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from embedbook.evaluation.intervals import rank_correlation, resamples

RESAMPLES = 400
Measure = list[float]


def of_items(values: ArrayLike) -> Measure:
    """The mean of one number an item."""
    items = np.asarray(values, dtype=np.float64)
    return items[resamples(len(items), RESAMPLES)].mean(axis=1).tolist() if len(items) else []


def of_ratings(predicted: ArrayLike, ratings: ArrayLike) -> Measure:
    """Spearman's correlation."""
    a, b = np.asarray(predicted), np.asarray(ratings)
    if len(a) < 2:
        return []
    draws = resamples(len(a), RESAMPLES)
    return rank_correlation(a[draws], b[draws]).tolist()


def interval(*methods: Sequence[Measure]) -> list[float]:
    """[value, low, high] at 95% for one method's runs, or for the first's less the second's.

    The variance over resamples and each method's variance over seeds are added. Few seeds give a
    poor estimate of the second, which Student's t allows for, with Welch's degrees of freedom.
    Seeds are not paired, so the interval is too wide for two methods that differ very little.
    """
    runs = [np.array(method) for method in methods]  # each is seeds x (1 + resamples)
    mean = runs[0].mean(axis=0) - (runs[1].mean(axis=0) if len(runs) > 1 else 0)
    parts = [(r[:, 0].var(ddof=1) / len(r), len(r) - 1) for r in runs if len(r) > 1]
    if len(mean) > 2:
        parts.append((mean[1:].var(ddof=1), len(mean) - 2))
    variance, half = sum(part for part, _ in parts), 0.0
    if variance > 0:
        freedom = 1 / sum((part / variance) ** 2 / degrees for part, degrees in parts)
        half = stats.t.ppf(0.975, freedom) * math.sqrt(variance)
    return [float(mean[0] + side * half) for side in (0, -1, 1)]
