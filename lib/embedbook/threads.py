"""Work in parallel: how many threads there are, a pool of them, and torchrun's processes."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def available_threads() -> int:
    """The number of cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


def in_order(work: Callable[[Job], Result], jobs: Iterable[Job], threads: int) -> Generator[Result]:
    """`map` on threads. Only a few jobs wait at a time, so results do not pile up.

    Closing the generator abandons the jobs that have not begun.
    """
    pool, pending = ThreadPoolExecutor(threads), deque[Future[Result]]()
    try:
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) > 4 * threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        pool.shutdown(cancel_futures=True)


def rank_and_world() -> tuple[int, int]:
    """Under torchrun, this process's number and how many there are. Alone, it is 0 of 1."""
    return int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1"))


def is_first_rank() -> bool:
    """Whether this is the one process that should print and save."""
    return rank_and_world()[0] == 0
