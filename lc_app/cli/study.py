"""Run a simulation study. Results are written as they come; the same command resumes after an interruption."""

import argparse
import sys
import threading
import time
from contextlib import nullcontext
from itertools import count
from pathlib import Path

from tqdm import tqdm

from lc_app.cli.cluster import cluster
from lc_app.cli.files import check_replaceable, write_whole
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
    parser.add_argument("--force", action="store_true", help="replace a results file that was edited, or is another's")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def execute(args: argparse.Namespace) -> None:
    study = Study.from_json(args.file.read_bytes()) if args.file else EXPERIMENTS[args.paper].full
    out: Path = args.out or (args.file or Path(args.paper)).with_suffix(".csv")
    tally, progress_file = Tally(study), out.with_name(f"{out.name}.progress")
    journal = Journal(progress_file, tally)
    check_replaceable(out, lambda content: progress_file.exists() and journal.gave(content), force=args.force)
    if args.file and out.exists() and out.samefile(args.file):
        raise InputError(f"“{out}” is the study file. Choose another --out.")
    results, stop = _Results(out, tally), threading.Event()
    with cluster(args.scheduler, stop) if args.scheduler else nullcontext() as executor:
        journal.start()
        if outdated := len(tally.partly_done.keys() - tally.done):
            print(
                f"The verdict's rule has changed. LC's and DDA's results for {outdated:,} data sets are kept, "
                "and their verdicts are worked out again.",
                file=sys.stderr,
            )

        def record(cell: int, replication: int, outcomes: list[int]) -> None:
            journal.record(cell, replication, outcomes)
            bar.update()
            if time.monotonic() - results.tried > _SECONDS_BETWEEN_WRITES:
                results.update()

        with tqdm(total=study.size, initial=len(tally.done), unit=" data sets") as bar:
            try:
                fill_tally(tally, Runner(cancel=stop), executor, record)
            finally:
                is_written = results.update()
    if is_written:
        print(f"Wrote {out}")
        return
    spare = next(path for number in count(2) if not (path := out.with_stem(f"{out.stem} ({number})")).exists())
    write_whole(spare, to_csv(tally.table()))
    print(f"Wrote {spare}, because {out} is open in another program or was changed.")


class _Results:
    """The table on disk, which Excel may lock, or the user change, while the study runs."""

    def __init__(self, path: Path, tally: Tally) -> None:
        self.path, self.tally, self.tried = path, tally, time.monotonic()
        self._ours = path.read_bytes() if path.exists() else None

    def update(self) -> bool:
        self.tried, content = time.monotonic(), to_csv(self.tally.table())
        try:
            if self.path.exists() and self.path.read_bytes() != self._ours:
                return False
            if content != self._ours or not self.path.exists():
                write_whole(self.path, content)
        except OSError:
            return False
        self._ours = content
        return True
