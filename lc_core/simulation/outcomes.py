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
from lc_core.verdict import DIRECTIONS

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
            self._counts[cell, np.arange(len(outcomes)), outcomes] += 1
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
        return _with_shares(table[~impossible & ~unseen & (table["data_sets"] > 0)])


def wrong_claims(table: pd.DataFrame) -> pd.DataFrame:
    """For each cell, method and α of a tally's table: the data sets that got a direction other than the true one."""
    is_wrong = table["outcome"].isin(DIRECTIONS) & (table["outcome"] != table["truth"])
    cells = table[is_wrong].groupby([*table.loc[:, :"alpha"], "data_sets"], sort=False, dropna=False)
    return _with_shares(cells["count"].sum().reset_index().assign(outcome="wrong"))


def share_text(row: pd.Series, noun: str = "studies") -> str:
    return (
        f"{row['count']:,} of {row['data_sets']:,} {noun} ({row['share']:.0%}, "
        f"95% CI {row['ci_low']:.0%} to {row['ci_high']:.0%})"
    )


def _with_shares(table: pd.DataFrame) -> pd.DataFrame:
    share = table["count"] / table["data_sets"]
    low, high = wilson_interval(share.to_numpy(), table["data_sets"].to_numpy())
    return table.assign(share=share, ci_low=low, ci_high=high).reset_index(drop=True)


def wilson_interval(share: Floats, trials: Floats) -> tuple[Floats, Floats]:
    pull = ndtri(0.975) ** 2 / trials
    middle, half = ((share + pull / 2) / (1 + pull), np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull))
    return (middle - half).clip(0, share), (middle + half).clip(share, 1)
