"""Run a study's data sets on any concurrent.futures executor: this machine's threads, or a Dask cluster."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import fields
from functools import partial
from itertools import islice, product
from threading import Event
from typing import Any

import pandas as pd

from lc_core.base import POOL_SIZE, Cancelled, Runner, check_keywords
from lc_core.simulation.model import Model
from lc_core.simulation.outcomes import Tally, judge_data_set
from lc_core.simulation.presets import resolve_model
from lc_core.simulation.same_code import CODE, with_code
from lc_core.simulation.study import Study

_QUEUED_ON_A_CLUSTER = 512


def run_study(
    study: Study | str | Model | Sequence[str] | Mapping[str, str | Model] = "model1",
    *,
    executor: Executor | None = None,
    progress: Callable[[float], None] | None = None,
    cancel: Event | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Try the methods on many simulated data sets.

    Parameters
    ----------
    study : Study, or one or more models
        Models are presets' names or `Model`s; a dict gives them labels.
    executor : concurrent.futures.Executor, optional
        Where to run, such as a Dask client's `get_executor()`. The numbers do not depend on it: a worker
        with other code is refused.
    progress, cancel
        A function of the share done, and a `threading.Event` that stops the study and returns what is done.
    **settings
        With models: any other field of `Study`.

    Returns
    -------
    DataFrame
        A row for each model, method, α and outcome, with its `share` and a 95% interval.

    Examples
    --------
    >>> table = lc.run_study("floor", replications=5, n_boot=100)
    >>> table.query("method == 'lc' and outcome == 'eta->xi'")["share"].item()
    1.0
    """
    check_keywords("run_study", settings, (field.name for field in fields(Study)[1:]))
    if not isinstance(study, Study):
        settings = {name: _as_tuple(name, value) for name, value in settings.items()}
        study = Study(_labelled(study), **settings)
    elif settings:
        raise TypeError("A Study holds its own settings; use dataclasses.replace to change them.")
    tally = Tally(study)
    fill_tally(tally, Runner(progress, cancel), executor)
    return tally.table()


def fill_tally(
    tally: Tally,
    runner: Runner,
    executor: Executor | None = None,
    record: Callable[[int, int, list[int]], None] | None = None,
) -> None:
    """Add the data sets that the tally still lacks, passing each to `record` too."""
    with suppress(Cancelled):
        for finished in _judge_missing(tally, runner.cancel or Event(), executor):
            tally.add(*finished)
            if record is not None:
                record(*finished)
            runner.report(len(tally.done) / tally.study.size)


def _judge_missing(tally: Tally, cancel: Event, executor: Executor | None) -> Iterator[tuple[int, int, list[int]]]:
    study = tally.study
    # Replication by replication, so that every cell fills at the same pace.
    everything = product(range(study.replications), range(len(study.cells)))
    missing = ((cell, replication) for replication, cell in everything if (cell, replication) not in tally.done)
    running: dict[Future[list[int]], tuple[int, int]] = {}
    with ExitStack() as stack:
        runner, queued = Runner(workers=1), _QUEUED_ON_A_CLUSTER
        if executor is None:
            # These threads only hand small batches to the shared pool, where other visitors get their turn.
            executor = stack.enter_context(ThreadPoolExecutor(POOL_SIZE, "lc-study"))
            runner, queued = Runner(cancel=cancel, workers=2), POOL_SIZE
        stack.callback(lambda: [future.cancel() for future in running])
        while not cancel.is_set():
            for task in islice(missing, queued - len(running)):
                work = partial(judge_data_set, study, *task, runner, tally.partly_done.get(task, ()))
                running[executor.submit(with_code, CODE, work)] = task
            if not running:
                return
            for future in wait(running, 0.5, FIRST_COMPLETED).done:
                yield *running.pop(future), future.result()


def _labelled(models: str | Model | Sequence[str] | Mapping[str, str | Model]) -> dict[str, Model]:
    if isinstance(models, Model):
        return {"model": models}
    if isinstance(models, Mapping):
        return {label: resolve_model(model) for label, model in models.items()}
    return {name: resolve_model(name) for name in ([models] if isinstance(models, str) else models)}


def _as_tuple(name: str, value: Any) -> Any:
    if name not in ("statistics", "dda_tests", "verdicts", "alphas", "values"):
        return value
    return (value,) if isinstance(value, str | int | float) else tuple(value)
