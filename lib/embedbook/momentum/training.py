"""The training loop: checks, encoders, batches and progress."""

import math
import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import torch

from embedbook.checkpoints import Checkpoint, require_checkpoint
from embedbook.datasets import Pairs
from embedbook.devices import choose_device
from embedbook.errors import InputError, require_count
from embedbook.momentum.contrast import DualMomentumContrast, InBatchContrast
from embedbook.momentum.distributed import process_group
from embedbook.momentum.encoders import (
    BagEncoder,
    SentenceEncoder,
    TransformerEncoder,
    require_sentences,
)
from embedbook.momentum.features import Features, TokenRows
from embedbook.momentum.feeding import batches, rate_at
from embedbook.momentum.model import MomentumModel
from embedbook.momentum.pretrained import PretrainedEncoder
from embedbook.momentum.run import Run
from embedbook.momentum.settings import MomentumSettings
from embedbook.momentum.watching import Watcher
from embedbook.stepping import stepping

Progress = Callable[[float, float], None]
Encoders = tuple[SentenceEncoder, SentenceEncoder]


def build_encoder(sentences: Sequence[str], settings: MomentumSettings) -> SentenceEncoder:
    """An untrained encoder that knows the common tokens of `sentences`."""
    bag = settings.encoder == "bag"
    features = Features.learn(
        sentences, pieces=bag, min_count=settings.min_count, max_length=settings.max_length
    )
    if not features.tokens:
        raise InputError(
            f"No token of one language occurs {settings.min_count} times. "
            "Lower min_count, or give more pairs."
        )
    if bag:
        return BagEncoder(features, settings.dim)
    return TransformerEncoder(features, settings.dim, settings.layers, settings.heads)


def _check(pairs: Pairs, settings: MomentumSettings, watch: Pairs | None) -> None:
    if not isinstance(settings, MomentumSettings):
        raise InputError(f"Expected MomentumSettings(...), not a {type(settings).__name__}.")
    for given in (pairs,) if watch is None else (pairs, watch):
        if not isinstance(given, Pairs):
            raise InputError(f"Expected Pairs(source, target), not a {type(given).__name__}.")
        require_sentences(given.source)
        require_sentences(given.target)
    if pairs.groups.min() == pairs.groups.max():
        raise InputError("All the pairs translate one another, so none is a negative. Add others.")
    if settings.negatives == "queue" and settings.queue_size > len(pairs):
        raise InputError(
            f"A queue of {settings.queue_size:,} keys is longer than the {len(pairs):,} pairs, "
            f"so it would hold sentences twice. Set queue_size to {len(pairs):,} or less."
        )


def _settings_for(given: Encoders | None, settings: MomentumSettings) -> MomentumSettings:
    """The settings, with `encoder` saying what kind of encoders were handed over."""
    if given is None:
        if settings.encoder in ("own", "pretrained"):
            raise InputError(f"encoder={settings.encoder!r} needs encoders (--pretrained).")
        return settings
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    if not is_pair or not all(isinstance(f, SentenceEncoder) and hasattr(f, "dim") for f in given):
        raise InputError(
            "encoders must be two objects, one for each language, of a subclass of "
            "embedbook.momentum.SentenceEncoder that sets `dim`."
        )
    if given[0].dim != given[1].dim:
        raise InputError(
            f"The encoders have {given[0].dim} and {given[1].dim} dimensions. Use two of one size."
        )
    if all(isinstance(f, PretrainedEncoder) for f in given):
        return replace(settings, encoder="pretrained")
    if settings.encoder != "pretrained":
        return replace(settings, encoder="own", dim=given[0].dim)
    if settings.learning_rate is None:
        warnings.warn(
            f'encoder="pretrained" trains at the gentle rate of {settings.peak_rate:g}. '
            "For encoders that start from random weights, leave that setting out.",
            stacklevel=3,
        )
    return settings


def _prepare(
    pairs: Pairs, settings: MomentumSettings, given: Encoders | None, report: Progress
) -> list[tuple[SentenceEncoder, TokenRows]]:
    sides = []
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(settings.seed))
        for side, sentences in enumerate((pairs.source, pairs.target)):
            encoder = given[side].train() if given else build_encoder(sentences, settings)
            sides.append((encoder, encoder.prepare(sentences)))
            report(0.0, math.nan)
    return sides


def train_momentum(
    pairs: Pairs,
    settings: MomentumSettings,
    *,
    on_progress: Progress | None = None,
    watch: Pairs | None = None,
    watch_at: Collection[int] | None = None,
    encoders: Encoders | None = None,
    device: str = "cpu",
    checkpoint: Checkpoint | None = None,
) -> MomentumModel:
    """Train an encoder for each side of `pairs`, so that translations get close vectors.

    `on_progress(fraction_done, recent_loss)` is called after every step, and with a loss of NaN
    while the text is being cut. An exception from it stops the training.

    The pairs in `watch` are embedded into `model.snapshots` at the start, at the end, and after
    each step in `watch_at` (by default, after each epoch).

    `encoders`, your own or pretrained ones, are trained in place. The model comes back on the
    CPU, whatever the `device`.

    Under torchrun, the ranks share each batch of `settings.batch_size` pairs.
    """
    _check(pairs, settings, watch)
    settings = _settings_for(encoders, settings)
    require_checkpoint(checkpoint, watch)
    place = choose_device(device)
    per_epoch = math.ceil(len(pairs) / settings.batch_size)
    planned = settings.epochs * per_epoch
    steps = min(planned, settings.max_steps or planned)
    if watch is None and watch_at is not None:
        raise InputError("watch_at needs pairs to watch. Pass them as watch.")
    moments = {steps, *(range(0, steps, per_epoch) if watch_at is None else watch_at)}
    for moment in moments:
        require_count("Each step of watch_at", moment, least=0)

    report = on_progress or (lambda fraction, loss: None)
    (f_x, x), (f_y, y) = _prepare(pairs, settings, encoders, report)
    method = DualMomentumContrast if settings.negatives == "queue" else InBatchContrast
    sparse = any(getattr(part, "sparse", False) for part in [*f_x.modules(), *f_y.modules()])
    with process_group(place, sparse=sparse):
        run = Run(method(f_x, f_y, settings), settings, place)
        if checkpoint:
            run.resume(checkpoint, pairs)
        watcher = None if watch is None else Watcher(run.contrast, watch, y)
        snapshots, done = [watcher.snapshot(0)] if watcher else [], len(run.losses)
        chosen = islice(batches(np.stack([x.lengths, y.lengths]), settings), done, steps)
        with stepping("Momentum contrast", done, steps, checkpoint, run.save, report) as finish:
            for step, rows in enumerate(chosen, start=done + 1):
                batch = x.padded(rows), y.padded(rows), torch.from_numpy(pairs.groups[rows])
                run.step(*batch, rate=settings.peak_rate * rate_at(step, planned))
                if watcher:
                    watcher.note(step, rows)
                    if step in moments:
                        snapshots.append(watcher.snapshot(step))
                finish(step, float(np.mean(run.losses[-20:])))
    run.require_finite()
    source, target = f_x.cpu().eval(), f_y.cpu().eval()
    return MomentumModel(source, target, settings, np.array(run.losses), snapshots)
