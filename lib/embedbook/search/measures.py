"""Judge a ranking that has several right answers, and a reader that answers from it."""

from collections.abc import Sequence

import numpy as np

from embedbook.search.stemming import stems
from embedbook.text.tokens import tokenize
from embedbook.vectors.geometry import best


def ndcg(gains: np.ndarray, k: int) -> float:
    """`gains` says how good each candidate is, in the order of the ranking."""
    ideal = np.sort(gains)[::-1]
    discounts = 1 / np.log2(np.arange(len(gains))[:k] + 2)  # 1, 0.63, 0.5, ...
    return float(gains[:k] @ discounts / (ideal[:k] @ discounts))


def ndcgs(scores: np.ndarray, gold: Sequence[Sequence[int]], k: int = 10) -> np.ndarray:
    """Each question's nDCG at k, if its right candidates have a gain of 1 and the rest 0."""
    found = []
    for top, right in zip(best(scores, k), gold, strict=True):
        hits = np.isin(top, right)
        found.append(ndcg(np.append(hits, np.ones(len(right) - hits.sum())), len(top)))
    return np.array(found)


def overlap(question: str, sentence: str) -> float:
    """The share of the question's stems that the sentence holds."""
    asked = set(stems(question))
    return len(asked & set(stems(sentence))) / max(len(asked), 1)


def exact_match(written: str, answers: Sequence[str]) -> bool:
    """Whether `written` is one of the answers, apart from case, punctuation and articles."""

    def plain(text: str) -> list[str]:
        return [word for word in tokenize(text) if word not in ("a", "an", "the")]

    return any(plain(written) == plain(answer) for answer in answers)
