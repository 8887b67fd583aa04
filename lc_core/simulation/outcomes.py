"""What every method says about one simulated data set, and the tally over many."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lc_core.analysis import Methods, apply_methods
from lc_core.base import Direction, Floats, InputError, Runner, Settings, random_stream
from lc_core.scores import prepare_items
from lc_core.simulation.study import Study

REFUSED = "not analysable"  # a tiny sample in which an item came out constant, say
OUTCOMES = [*(direction.value for direction in Direction), REFUSED]


def judge_data_set(study: Study, cell: int, replication: int, runner: Runner, known: Sequence[int] = ()) -> list[int]:
    """An index into OUTCOMES for each method and, within it, each α. Those of DDA and LC may be `known` already."""
    label, conditions = study.cells[cell].label, study.cells[cell].conditions
    # Cells of one sweep share their random numbers, which makes its curve smooth.
    rng = random_stream(study.seed, f"study {label}", replication)
    xi, eta = map(tuple, conditions.model.columns)
    settings = Settings(xi, eta, alpha=min(study.alphas), n_boot=conditions.n_boot, seed=int(rng.integers(2**32)))
    methods = (
        Methods(verdict=True)
        if known
        else Methods(study.statistics, study.dda_tests, bool(study.verdicts or study.rulings))
    )
    try:
        found = apply_methods(
            prepare_items(conditions.model.draw(conditions.n, rng), settings), methods, settings, runner
        )
    except InputError:
        return [OUTCOMES.index(REFUSED)] * len(study.methods) * len(study.alphas)
    wanted = list(product(study.methods, study.alphas))[len(known) :]
    return [*known, *(OUTCOMES.index(found.direction(*method, alpha)) for method, alpha in wanted)]


class Tally:
    """The outcomes so far. One thread may add to it while another reads the table."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.done: set[tuple[int, int]] = set()
        # For data sets that lack only their verdicts: the outcomes of the other methods.
        self.partly_done: dict[tuple[int, int], list[int]] = {}
        self._counts = np.zeros((len(study.cells), len(study.methods) * len(study.alphas), len(OUTCOMES)), int)

    def add(self, cell: int, replication: int, outcomes: list[int]) -> None:
        if (cell, replication) not in self.done:
            self._counts[cell, np.arange(self._counts.shape[1]), outcomes] += 1
            self.done.add((cell, replication))

    def table(self) -> pd.DataFrame:
        """Tidy: a row for each cell, method, α and outcome, with the share's 95% Wilson interval."""
        study, counts = self.study, self._counts.copy()
        rows = [
            (
                cell.label,
                study.sweep,
                cell.value,
                cell.conditions.n,
                cell.conditions.model.truth.value,
                *method,
                alpha,
                outcome,
            )
            for cell, method, alpha, outcome in product(study.cells, study.methods, study.alphas, OUTCOMES)
        ]
        names = ["model", "parameter", "value", "n", "truth", "method", "statistic", "alpha", "outcome"]
        table = pd.DataFrame(rows, columns=names)
        table["count"], table["data_sets"] = counts.ravel(), counts.sum(axis=-1).repeat(len(OUTCOMES))
        impossible = (table["outcome"] == Direction.CONFOUNDER) & (table["method"] != "dda")
        unseen = (table["outcome"] == REFUSED) & (not counts[..., -1].any())
        table = table[~impossible & ~unseen & (table["data_sets"] > 0)].reset_index(drop=True)
        table["share"] = table["count"] / table["data_sets"]
        table["ci_low"], table["ci_high"] = wilson_interval(table["share"].to_numpy(), table["data_sets"].to_numpy())
        return table


def wilson_interval(share: Floats, trials: Floats) -> tuple[Floats, Floats]:
    pull = ndtri(0.975) ** 2 / trials
    middle, half = ((share + pull / 2) / (1 + pull), np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull))
    return (middle - half).clip(0, share), (middle + half).clip(share, 1)
