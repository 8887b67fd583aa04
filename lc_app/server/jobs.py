"""Work on a thread of its own, which survives clicks and page switches."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

# The first page need not wait for the engine.
lazy from lc_core.base import Cancelled, InputError, Runner

_CROWD = 3  # jobs
_running: set[Job[Any]] = set()


def running_jobs() -> int:
    """Of all visitors."""
    return len(_running)


def is_crowded() -> bool:
    """Then whatever is drawn during a wait makes the wait longer for all."""
    return len(_running) > _CROWD


class Job[Result]:
    def __init__(self, work: Callable[[Runner], Result], subject: Any) -> None:
        self.subject = subject  # what the work is about, to tell whether it is still wanted
        self.result: Result | None = None
        self.error: str | None = None
        self.progress = 0.0
        self.preview: Any = None
        self.cancel = threading.Event()
        self.finished = threading.Event()
        self._started = time.monotonic()
        _running.add(self)
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def is_running(self) -> bool:
        return not self.finished.is_set()

    @property
    def seconds_left(self) -> float | None:
        elapsed = time.monotonic() - self._started
        return elapsed * (1 - self.progress) / self.progress if self.progress and elapsed > 1.5 else None

    def _show(self, preview: object) -> None:
        self.preview = self.preview or preview  # later ones are of groups

    def _run(self, work: Callable[[Runner], Result]) -> None:
        try:
            self.result = work(Runner(lambda done: setattr(self, "progress", done), self.cancel, preview=self._show))
        except Cancelled:
            pass
        except InputError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "This computer ran out of memory. Use fewer rows or items."
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.error = "Something went wrong on our side. Your data and choices are still here."
        finally:
            _running.discard(self)
            self.finished.set()
