"""Run a simulation study. Results are written as they come; the same command resumes after an interruption."""

import argparse
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from lc_app.cli.journal import Journal
from lc_app.report.spreadsheets import to_csv
from lc_core import InputError, Study
from lc_core.base import Runner
from lc_core.simulation import EXPERIMENTS, Tally, fill_tally

_SECONDS_BETWEEN_WRITES = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", type=Path, nargs="?", help="a study file from the Simulate page")
    source.add_argument("--paper", choices=EXPERIMENTS, help="one of the paper's experiments, at full size")
    parser.add_argument("--out", type=Path, metavar="OUT.csv", help="default: the study's name with .csv")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def execute(args: argparse.Namespace) -> None:
    study = Study.from_json(args.file.read_bytes()) if args.file else EXPERIMENTS[args.paper].full
    out: Path = args.out or (args.file or Path(args.paper)).with_suffix(".csv")
    if out.is_dir():
        raise InputError(f"“{out}” is a folder. Give --out the name of a file.")
    progress_file = out.with_name(f"{out.name}.progress")
    if out.exists() and not progress_file.exists():
        raise InputError(f"“{out}” exists already. Choose another --out, or delete it.")
    tally = Tally(study)
    with _executor(args.scheduler) as executor:
        journal = Journal(progress_file, tally)
        if outdated := len(tally.partly_done.keys() - tally.done):
            print(
                f"The verdict's rule has changed. LC's and DDA's results for {outdated:,} data sets are kept, "
                "and their verdicts are worked out again.",
                file=sys.stderr,
            )
        written = time.monotonic()

        def record(cell: int, replication: int, outcomes: list[int]) -> None:
            nonlocal written
            journal.record(cell, replication, outcomes)
            bar.update()
            if time.monotonic() - written > _SECONDS_BETWEEN_WRITES:
                _write(tally, out)
                written = time.monotonic()

        with tqdm(total=study.size, initial=len(tally.done), unit=" data sets") as bar:
            try:
                fill_tally(tally, Runner(), executor, record)
            finally:
                _write(tally, out)
    print(f"Wrote {out}")


def _write(tally: Tally, out: Path) -> None:
    """Never leaves half a table behind."""
    draft = out.with_name(f"{out.name}.part")
    draft.write_bytes(to_csv(tally.table()))
    draft.replace(out)


@contextmanager
def _executor(scheduler: str | None) -> Iterator[Executor | None]:
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[dask]"') from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at “{scheduler}”. It looks like tcp://HOST:8786.") from None
    with client:
        yield client.get_executor(pure=False)
