"""The public call against the plain loop, in one run: python -m benchmarks.engine"""

from functools import partial

import numpy as np

import lc_core as lc
from benchmarks import plain
from benchmarks.timing import print_row, seconds

RESAMPLES = 1000
_PLAIN_SECONDS = 3  # the plain loop is timed for about this long, and scaled to all resamples


def plain_seconds(statistic: str, values: np.ndarray) -> float:
    rng = np.random.default_rng(0)

    def loop(count: int) -> None:
        for _ in range(count):
            plain.both_ways(statistic, *np.hsplit(values[rng.integers(len(values), size=len(values))], 2))

    count = int(np.clip(_PLAIN_SECONDS / 3 / seconds(partial(loop, 1), 3), 3, RESAMPLES))
    return seconds(partial(loop, count), 3) * RESAMPLES / count


def main() -> None:
    # Until glibc has seen so large a block freed, it returns each n × n array to the system, which triples the
    # plain loop's time. The plain loop is to be timed at its best.
    np.empty(30_000_000, np.uint8)
    print_row(["statistic", "n", "plain loop, s", "ours, s", "times faster", "`analyse` ÷ LC"], is_header=True)
    for statistic in plain.STATISTICS:
        for n in (520, 2000):
            data = lc.simulate("model1", n, seed=11)
            ours, whole = (
                seconds(partial(call, data, *lc.Model().columns, statistic=statistic, n_boot=RESAMPLES), 5)
                for call in (lc.latent_causation, lc.analyse)
            )
            slow = plain_seconds(statistic, data.to_numpy())
            print_row([statistic, n, slow, ours, round(slow / ours), f"{whole / ours:.1f}"])


if __name__ == "__main__":
    main()
