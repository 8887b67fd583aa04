"""A Dask cluster for a study: refuse one with other code, and say so when it is lost or has no workers."""

import logging
import pkgutil
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager, suppress
from typing import Any

from tqdm import tqdm
lazy import distributed

from lc_core import InputError
from lc_core.simulation import check_same_code

_SECONDS_WITHOUT_WORKERS = 30  # enough for a worker to be restarted
_RESUMING = "What was done is kept: the same command goes on from there."


@contextmanager
def cluster(scheduler: str, stop: threading.Event) -> Iterator[Executor]:
    """`stop` is set when nobody is left to do the work."""
    try:
        client = distributed.Client(scheduler, timeout=10)
    except ImportError:
        raise InputError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[dask]"') from None
    except OSError, ValueError:
        raise InputError(f"No Dask scheduler answers at “{scheduler}”. It looks like tcp://HOST:8786.") from None
    # When the scheduler goes, Dask and its event loop log tracebacks until the program ends.
    logging.disable()
    try:
        _check_code(client)
        threading.Thread(target=_watch_workers, args=(client, stop), daemon=True).start()
        yield client.get_executor(pure=False)
        if stop.is_set():
            raise InputError(f"The Dask scheduler at “{scheduler}” has no workers. Start some. {_RESUMING}")
    except Exception as error:
        if isinstance(error, CancelledError | distributed.KilledWorker) or client.status != "running":
            raise InputError(f"The Dask cluster at “{scheduler}” was lost. {_RESUMING}") from None
        raise
    finally:
        stop.set()
        with suppress(OSError):
            client.close(5)


def _check_code(client: Any) -> None:
    """Asked by name, because a worker that lacks our code dies when it is sent any."""
    question = pkgutil.resolve_name, "lc_core.simulation:CODE"
    found = {f"The worker at {at}": code for at, code in client.run(*question, on_error="return").items()}
    try:
        found["The scheduler"] = client.run_on_scheduler(*question)
    except ImportError, AttributeError:
        found["The scheduler"] = None
    for who, code in found.items():
        check_same_code(who, code if isinstance(code, dict) else {})


def _watch_workers(client: Any, stop: threading.Event) -> None:
    alone_since = None
    with suppress(OSError, RuntimeError, CancelledError):  # the study itself reports a lost scheduler
        while not stop.wait(0.5):
            if client.nthreads():
                alone_since = None
            elif alone_since is None:
                alone_since = time.monotonic()
                tqdm.write(f"The scheduler has no workers. Waiting {_SECONDS_WITHOUT_WORKERS} s for one.", sys.stderr)
            elif time.monotonic() - alone_since > _SECONDS_WITHOUT_WORKERS:
                stop.set()
