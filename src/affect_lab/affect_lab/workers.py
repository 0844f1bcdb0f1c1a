"""Spread batch work over every core."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor

import cv2
from threadpoolctl import threadpool_limits


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def use_one_thread() -> None:
    """The pipeline's arrays are so small that library threads only spin."""
    cv2.setNumThreads(1)
    threadpool_limits(1)


def map_in_order[Job, Result](
    work: Callable[[Job], Result], jobs: Sequence[Job]
) -> Iterator[Result]:
    """`map`, in worker processes if there are several jobs. Few results wait in memory."""
    count = min(cores(), len(jobs))
    if count < 2:
        yield from map(work, jobs)
        return
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    waiting: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(work, job))
            if len(waiting) > 2 * count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and silently.
    use_one_thread()
