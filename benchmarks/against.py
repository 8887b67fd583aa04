"""Where people wait, beside another checkout: python -m benchmarks.against FOLDER"""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks.classroom import STUDENTS, run_together, student
from benchmarks.driver import ROOT, browser, serve
from benchmarks.timing import print_row, seconds

_TURNS, _IDLE_PERCENT = 7, 30
_SMALL_FILE = ROOT / "tests" / "reference" / "causal_uniform.csv"
_COMMANDS = frozendict(
    {
        "`run` on 500 rows, s": ["-m", "lc_app", "run", str(_SMALL_FILE), "--xi=x1,x2,x3", "--eta=y1,y2,y3"],
        "loading its libraries alone, s": ["-c", "import numba, pandas, scipy.optimize, os; os._exit(0)"],
    }
)


def commands(roots: Sequence[Path]) -> Iterator[tuple[str, list[float]]]:
    """In turns, because a machine's speed drifts. Python looks for a module in its working directory first."""
    for name, words in _COMMANDS.items():
        run = partial(subprocess.run, [sys.executable, *words], check=True, capture_output=True)
        turns = [[seconds(partial(run, cwd=root), 1) for root in roots] for _ in range(_TURNS)]
        yield name, [median(each) for each in zip(*turns, strict=True)]


def classes(roots: Sequence[Path]) -> Iterator[tuple[str, list[float]]]:
    """All are seated first, so that one class runs right after the other."""
    with ExitStack() as stack:
        chromium, servers = stack.enter_context(browser()), [stack.enter_context(serve(root=root)) for root in roots]
        seated = [[student(chromium, server.url, seat)[0] for seat in range(STUDENTS)] for server in servers]
        found = []
        for pages, server in zip(seated, servers, strict=True):
            while psutil.cpu_percent(1) > _IDLE_PERCENT:
                pass
            found.append(run_together(pages, psutil.Process(server.process.pid)))
    return ((name, [each[name] for each in found]) for name in found[0])


if __name__ == "__main__":
    print_row(["", "this", "the other", "ratio"], is_header=True)
    for measure in (commands, classes):
        for name, (ours, theirs) in measure([ROOT, Path(sys.argv[1])]):
            print_row([name, ours, theirs, ours / theirs])
