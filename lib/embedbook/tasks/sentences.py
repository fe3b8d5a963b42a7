"""Train sentence models on a user's data of any size, and search with them."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from embedbook.checkpoints import Checkpoint
from embedbook.crossvae import Bm25, CrossVae, CrossVaeSettings, train_crossvae
from embedbook.crossvae.search import searcher
from embedbook.datasets import Pairs, Questions
from embedbook.errors import InputError, TrainingError, require_count
from embedbook.evaluation import Score, gold_ranks, mrr, translation_accuracy
from embedbook.momentum import MomentumModel, MomentumSettings, train_momentum
from embedbook.momentum.search import side_of
from embedbook.momentum.training import Encoders
from embedbook.text import tokenize
from embedbook.vectors import WordVectors
from embedbook.vectors.geometry import best

LEAST_TO_HOLD_OUT = 100  # unrelated examples; with fewer, a score would say nothing
_UNSCORED = "There are too few examples to hold some out for a score."


def fit_pairs(
    pairs: Pairs,
    *,
    encoders: Encoders | None = None,
    device: str = "cpu",
    checkpoint: Checkpoint | None = None,
    keep: Callable[[Any], object] | None = None,
    **chosen: Any,
) -> tuple[MomentumModel, str]:
    """A model, and a sentence on how it does on pairs that were held out.

    `keep` gets the model before it is scored, so that a failure there loses nothing.
    """
    held = None
    if len(set(pairs.groups)) >= LEAST_TO_HOLD_OUT:
        held = pairs.split()[1]
        pairs = pairs.without(held)
    batches = math.ceil(len(pairs) / MomentumSettings(**chosen).batch_size)
    # The momentum copy needs some hundreds of steps to move, however few the pairs.
    defaults: dict[str, Any] = {
        "epochs": min(max(3, 1200 // batches), 300),
        "queue_size": min(4096, (len(pairs) + 1) // 2),
    }
    if encoders:
        defaults |= {"dim": encoders[0].dim}
    settings = MomentumSettings(**defaults | chosen)
    model = train_momentum(pairs, settings, encoders=encoders, device=device, checkpoint=checkpoint)
    if keep:
        keep(model)
    if held is None:
        return model, _UNSCORED
    there, back = translation_accuracy(
        model.embed_source(held.source), model.embed_target(held.target)
    )
    return (
        model,
        f"Among {len(held):,} held-out pairs it finds {there:.1%} one way, and {back:.1%} back.",
    )


def _mrr(data: Questions, score: Callable[[list[str]], np.ndarray]) -> Score:
    """A few questions at a time, so that memory does not grow as questions times candidates."""
    ranks = []
    for start in range(0, len(data), 100):
        rows = slice(start, start + 100)
        ranks.append(gold_ranks(score(data.questions[rows]), data.gold[rows]))
    return mrr(np.concatenate(ranks))


def fit_questions(
    questions: Questions,
    vectors: WordVectors | None,
    *,
    device: str = "cpu",
    checkpoint: Checkpoint | None = None,
    keep: Callable[[Any], object] | None = None,
    **chosen: Any,
) -> tuple[CrossVae, str]:
    """A model, and a sentence that compares it with BM25 on questions that were held out.

    `keep` gets the model before it is scored, so that a failure there loses nothing.
    """
    held = None
    if len(questions) >= LEAST_TO_HOLD_OUT and len(set(questions.articles)) >= 10:
        questions, held, _ = questions.split(dev=0.1, test=0)
    result = train_crossvae(
        questions,
        CrossVaeSettings(**chosen),
        word_vectors=vectors,
        device=device,
        checkpoint=checkpoint,
    )
    if result.diverged:
        raise TrainingError("Training gave NaN or infinity. Lower --learning-rate.")
    if keep:
        keep(result.model)
    if held is None:
        return result.model, _UNSCORED
    answers = result.model.embed(held.candidates, "answer")
    ours = _mrr(held, lambda asked: result.model.embed(asked, "question") @ answers.T)
    bm25 = _mrr(held, Bm25(held.candidates).score)
    return (
        result.model,
        f"On {len(held):,} held-out questions its MRR is {ours:.2f}; BM25's is {bm25:.2f}.",
    )


def search(
    model: MomentumModel | CrossVae, candidates: Sequence[str], query: str, k: int
) -> list[tuple[str, float]]:
    """The `k` candidates with the highest cosine to the query."""
    require_count("--top", k)
    if not tokenize(query):
        raise InputError("The query holds no words. Put a sentence in quotation marks.")
    if isinstance(model, CrossVae):
        return searcher(model, candidates, k)(query)
    encoders = model.source_encoder, model.target_encoder
    asked = encoders[side_of(model, [query], "query")].embed([query])[0]
    cosines = encoders[side_of(model, candidates, "candidates")].embed(candidates) @ asked
    return [(candidates[i], float(cosines[i])) for i in best(cosines, k)]
