"""Where people wait, beside another checkout: python -m benchmarks.against FOLDER"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import psutil

from benchmarks.classroom import STUDENTS, run_together, student
from benchmarks.driver import ROOT, browser, serve
from benchmarks.timing import print_row, seconds

_SMALL_FILE = ROOT / "tests" / "reference" / "causal_uniform.csv"
_COMMANDS = frozendict(
    {
        "`run` on 500 rows, s": ["-m", "lc_app", "run", str(_SMALL_FILE), "--xi=x1,x2,x3", "--eta=y1,y2,y3"],
        "loading its libraries alone, s": [
            "-c",
            "import numba, pandas, pydantic.main, scipy.optimize, os; os._exit(0)",
        ],
    }
)


def waits(root: Path) -> dict[str, float]:
    """Python looks for a module in its working directory first."""
    python = partial(subprocess.run, cwd=root, check=True, capture_output=True)
    found = {name: seconds(partial(python, [sys.executable, *words]), 7) for name, words in _COMMANDS.items()}
    with serve(root=root) as server, browser() as chromium:
        pages = [student(chromium, server.url, seat)[0] for seat in range(STUDENTS)]
        return found | run_together(pages, psutil.Process(server.process.pid))


if __name__ == "__main__":
    ours, theirs = waits(ROOT), waits(Path(sys.argv[1]))
    print_row(["", "this", "the other", "ratio"], is_header=True)
    for name in ours:
        print_row([name, ours[name], theirs[name], ours[name] / theirs[name]])
