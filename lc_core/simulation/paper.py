"""The experiments of Pollaris & Bontempi (2020), as studies."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lc_core.dda import TESTS
from lc_core.dependence import STATISTICS
from lc_core.simulation.presets import CONFOUNDER_CELLS, PRESETS
from lc_core.simulation.study import Study

PUBLISHED_DATA_SETS = 1000
_COLUMNS = ("xi->eta", "eta->xi", "confounder", "undecided")
# Table 1: the counts of those four outcomes under Model 1, then under Model 0.
_TABLE_1 = frozendict(
    {
        ("dda", "dcor"): ((303, 0, 0, 697), (2, 2, 0, 996)),
        ("dda", "hsic_gamma"): ((860, 1, 28, 111), (72, 43, 34, 851)),
        ("dda", "hsic_bootstrap"): ((870, 1, 71, 58), (100, 84, 62, 754)),
        ("lc", "spearman"): ((401, 0, None, 599), (19, 0, None, 981)),
        ("lc", "dcor"): ((510, 0, None, 490), (1, 0, None, 999)),
        ("lc", "dcor_p"): ((343, 0, None, 657), (0, 0, None, 1000)),
        ("lc", "hsic"): ((594, 0, None, 406), (1, 2, None, 997)),
        ("lc", "hsic_p"): ((608, 0, None, 392), (0, 3, None, 997)),
    }
)
_MODELS = frozendict({"Model 1": PRESETS["model1"].model, "Model 0": PRESETS["model0"].model})
_TABLE_STUDY = Study(
    dict(_MODELS), replications=PUBLISHED_DATA_SETS, statistics=tuple(STATISTICS), dda_tests=tuple(TESTS), verdicts=()
)
_WITH_VERDICT = replace(_TABLE_STUDY, verdicts=("hsic",))
_ALPHAS = (0.01, 0.02, 0.03, 0.04, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_QUICK_DATA_SETS = 120


@dataclass(frozen=True)
class Experiment:
    title: str
    description: str
    full: Study

    @property
    def quick(self) -> Study:
        return replace(self.full, replications=max(_QUICK_DATA_SETS // len(self.full.cells), 30), n_boot=200)


EXPERIMENTS = frozendict(
    {
        "table1": Experiment(
            "Table 1", "How often each method finds a true cause (Model 1) or invents one (Model 0).", _TABLE_STUDY
        ),
        "power": Experiment(
            "Power against n",
            "How often each method finds the true direction, from 200 to 500 respondents.",
            replace(_WITH_VERDICT, models={"Model 1": _MODELS["Model 1"]}, sweep="n", values=(200, 300, 400, 500)),
        ),
        "alpha": Experiment(
            "Errors against α",
            "True positives under Model 1 and false positives under Model 0, as α grows.",
            replace(_WITH_VERDICT, alphas=_ALPHAS),
        ),
        "roc": Experiment(
            "ROC curves",
            "True against false positives over all α. Higher and further left is better.",
            replace(_WITH_VERDICT, alphas=_ALPHAS),
        ),
        "confounders": Experiment(
            "Ten confounder cells",
            "How often each method names a direction where there is only a common cause.",
            replace(_WITH_VERDICT, models={preset.label: preset.model for preset in CONFOUNDER_CELLS.values()}),
        ),
    }
)


def beside_table_1(table: pd.DataFrame) -> pd.DataFrame:
    """Add the published count to each row, and the gap in standard errors of the difference."""
    published = pd.DataFrame(
        [
            (model, *method, outcome, count)
            for method, row in _TABLE_1.items()
            for model, counts in zip(_MODELS, row, strict=True)
            for outcome, count in zip(_COLUMNS, counts, strict=True)
            if count is not None
        ],
        columns=["model", "method", "statistic", "outcome", "published"],
    )
    both = published.merge(table)
    pooled = (both["count"] + both["published"]) / (both["data_sets"] + PUBLISHED_DATA_SETS)
    error = np.sqrt(pooled * (1 - pooled) * (1 / both["data_sets"] + 1 / PUBLISHED_DATA_SETS))
    return both.assign(z=((both["share"] - both["published"] / PUBLISHED_DATA_SETS) / error).fillna(0))
