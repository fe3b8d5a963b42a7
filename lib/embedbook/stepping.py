"""What both sentence trainers do after a step: save if it is time, and report their progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from embedbook.checkpoints import Checkpoint
from embedbook.progress import bar


@contextmanager
def stepping(
    label: str,
    done: int,
    steps: int,
    checkpoint: Checkpoint | None,
    save: Callable[[Checkpoint], None],
    on_progress: Callable[[float, float], None] | None,
) -> Iterator[Callable[[int, float], None]]:
    """A function to call with each step's number, from `done + 1` to `steps`, and its loss."""
    with bar(label=label, total=max(steps - done, 0), unit="step") as progress:

        def finish_step(step: int, loss: float) -> None:
            if checkpoint and (checkpoint.due or step == steps):
                save(checkpoint)
            progress.update()
            if on_progress:
                on_progress(step / steps, loss)

        yield finish_step
