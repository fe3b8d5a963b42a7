"""Answer a typed question from a fixed set of candidates."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from embedbook.crossvae.model import CrossVae
from embedbook.errors import InputError, require_count
from embedbook.search.fusion import reranked
from embedbook.text import tokenize
from embedbook.vectors.geometry import best


def searcher(
    model: CrossVae, candidates: Sequence[str], count: int = 5
) -> Callable[[str], list[tuple[str, float]]]:
    """A function from a question to its `count` best candidates and their cosines.

    The candidates are encoded once, when the first question arrives.
    """
    require_count("count", count)
    answers = cache(lambda: model.embed(candidates, "answer"))

    def search(question: str) -> list[tuple[str, float]]:
        if not tokenize(question):
            raise InputError("That question holds no words. Type at least one.")
        cosines = answers() @ model.embed([question], "question")[0]
        return [(candidates[j], float(cosines[j])) for j in best(cosines, count)]

    return search


def rerank_by_decoder(
    model: CrossVae,
    questions: Sequence[str],
    candidates: Sequence[str],
    cosines: np.ndarray,
    weights: Sequence[float],
    depth: int = 10,
) -> list[np.ndarray]:
    """For each weight, new scores: the best few cosines, plus weight * log d(question | z_a)."""
    shortlist = best(cosines, depth)
    asked = np.repeat(questions, shortlist.shape[1]).tolist()
    answers = [candidates[j] for j in shortlist.ravel()]
    likelihood = model.log_likelihood(asked, answers).reshape(shortlist.shape)
    first = np.take_along_axis(cosines, shortlist, axis=1)
    return [reranked(cosines, shortlist, first + weight * likelihood) for weight in weights]
