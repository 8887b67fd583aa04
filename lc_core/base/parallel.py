"""One thread pool for the whole process, with progress and cancellation.

Kernels release the GIL, so threads use every core. Numba's own parallel=True is avoided: on its workqueue
layer it aborts the process when two visitors call it at once.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import cache, partial
from operator import setitem
from typing import Any

import numpy as np

from lc_core.base.errors import Cancelled

# Each thread holds a batch in memory, and past eight the Python between kernels is the limit.
POOL_SIZE = min(os.cpu_count() or 1, 8)
_SECONDS_BETWEEN_REPORTS = 0.1

_thread = threading.local()


@cache
def shared_pool() -> ThreadPoolExecutor:
    # Once glibc has seen a block this large freed, it keeps the batches' memory instead of returning it to
    # the system after each one (mallopt(3), the dynamic mmap threshold). Elsewhere this does nothing.
    np.empty(30_000_000, np.uint8)
    return ThreadPoolExecutor(POOL_SIZE, "lc", initializer=lambda: setattr(_thread, "in_pool", True))


def _is_in_pool() -> bool:
    """A pool thread that waited for the pool could wait for ever."""
    return getattr(_thread, "in_pool", False)


if hasattr(os, "register_at_fork"):  # a forked child inherits the pool but not its threads
    os.register_at_fork(after_in_child=shared_pool.cache_clear)


@dataclass(frozen=True)
class Runner:
    """Runs tasks on the shared pool, reporting the share done and stopping when `cancel` is set."""

    progress: Callable[[float], None] | None = None
    cancel: threading.Event | None = None
    workers: int | None = None
    preview: Callable[[Any], None] | None = None  # is given the part of a result that is ready first
    _given_up: threading.Event | None = None  # the stage beside this one has failed

    def report(self, done: float) -> None:
        if self.progress is not None:
            self.progress(done)

    def part(self, start: float, end: float) -> Runner:
        """A runner for one stage, whose progress fills the stretch from start to end."""
        return replace(self, progress=lambda done: self.report(start + done * (end - start)))

    def quiet(self) -> Runner:
        """For the work inside a task of `map`, which reports the progress itself."""
        return replace(self, progress=None, preview=None)

    def split(self, count: int) -> list[Runner]:
        return [self.part(index / count, (index + 1) / count) for index in range(count)]

    def stop_if_cancelled(self) -> None:
        if any(each is not None and each.is_set() for each in (self.cancel, self._given_up)):
            raise Cancelled

    def map[Task, Result](self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
        results: list[Result] = []
        for result in self.stream(work, deque(tasks)):
            results.append(result)
            self.report(len(results) / len(tasks))
        return results

    def stream[Task, Result](self, work: Callable[[Task], Result], tasks: deque[Task]) -> Iterator[Result]:
        """The results in order, without progress. The caller may add tasks as it learns from them."""

        def run(task: Task) -> Result:
            self.stop_if_cancelled()
            return work(task)

        while tasks and (self.workers == 1 or _is_in_pool()):
            yield run(tasks.popleft())
        # Few tasks are queued at a time, so that simultaneous jobs take turns.
        queued: deque[Future[Result]] = deque()
        while tasks or queued:
            while tasks and len(queued) < (self.workers or 2 * POOL_SIZE):
                queued.append(shared_pool().submit(run, tasks.popleft()))
            yield queued.popleft().result()

    def both[First, Second](
        self, first: Callable[[Runner], First], second: Callable[[Runner], Second]
    ) -> tuple[First, Second]:
        """Two stages at once, so that kernels fill the cores that the other stage's Python leaves idle."""
        if self.workers or _is_in_pool():
            return first(self.part(0, 0.5)), second(self.part(0.5, 1))
        shares, given_up = [0.0, 0.0], threading.Event()

        def report(done: float) -> None:
            """From the calling thread alone, since a user's function may belong to a window or a page."""
            shares[0] = done
            self.report(sum(shares) / 2)

        with ThreadPoolExecutor(1) as beside:
            later = beside.submit(second, replace(self, progress=partial(setitem, shares, 1), _given_up=given_up))
            try:
                found = first(replace(self, progress=report))
                while wait([later], _SECONDS_BETWEEN_REPORTS).not_done:
                    report(1)
                other = later.result()
                self.report(1)
                return found, other
            finally:
                given_up.set()
