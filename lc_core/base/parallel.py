"""One thread pool for the whole process, with progress and cancellation.

Kernels release the GIL, so threads use every core. Numba's own parallel=True is avoided: on its workqueue
layer it aborts the process when two visitors call it at once.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from lc_core.base.errors import Cancelled

# Each thread holds a batch in memory, and past eight the Python between kernels is the limit.
POOL_SIZE = min(os.cpu_count() or 1, 8)

_thread = threading.local()


@cache
def shared_pool() -> ThreadPoolExecutor:
    # Once glibc has seen a block this large freed, it keeps the batches' memory instead of returning it to
    # the system after each one (mallopt(3), the dynamic mmap threshold). Elsewhere this does nothing.
    np.empty(30_000_000, np.uint8)
    return ThreadPoolExecutor(POOL_SIZE, "lc", initializer=lambda: setattr(_thread, "in_pool", True))


if hasattr(os, "register_at_fork"):  # a forked child inherits the pool but not its threads
    os.register_at_fork(after_in_child=shared_pool.cache_clear)


@dataclass(frozen=True)
class Runner:
    """Runs tasks on the shared pool, reporting the share done and stopping when `cancel` is set."""

    progress: Callable[[float], None] | None = None
    cancel: threading.Event | None = None
    workers: int | None = None
    preview: Callable[[Any], None] | None = None  # is given the part of a result that is ready first

    def part(self, start: float, end: float) -> Runner:
        """A runner for one stage, whose progress fills the stretch from start to end."""
        report = self.progress
        if report is None:
            return self
        return replace(self, progress=lambda done: report(start + done * (end - start)))

    def quiet(self) -> Runner:
        """For the work inside a task of `map`, which reports the progress itself."""
        return replace(self, progress=None, preview=None)

    def split(self, count: int) -> list[Runner]:
        return [self.part(index / count, (index + 1) / count) for index in range(count)]

    def stop_if_cancelled(self) -> None:
        if self.cancel is not None and self.cancel.is_set():
            raise Cancelled

    def map[Task, Result](self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
        results: list[Result] = []

        def run(task: Task) -> Result:
            self.stop_if_cancelled()
            return work(task)

        def keep(result: Result) -> None:
            results.append(result)
            if self.progress is not None:
                self.progress(len(results) / len(tasks))

        # A pool thread that waited for the pool could wait for ever.
        if self.workers == 1 or getattr(_thread, "in_pool", False):
            for task in tasks:
                keep(run(task))
            return results

        # Few tasks are queued at a time, so that simultaneous jobs take turns.
        queued: deque[Future[Result]] = deque()
        for task in tasks:
            queued.append(shared_pool().submit(run, task))
            if len(queued) >= (self.workers or 2 * POOL_SIZE):
                keep(queued.popleft().result())
        while queued:
            keep(queued.popleft().result())
        return results
