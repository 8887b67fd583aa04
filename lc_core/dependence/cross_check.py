"""Recompute the sample's distance correlations with the independent dcor package."""

import pandas as pd
lazy import dcor  # takes many seconds

from lc_core.base import Floats
from lc_core.dependence.dcor import distance_terms
from lc_core.dependence.pairs import unweighted_pairs


def dcor_cross_check(fitted: Floats) -> pd.DataFrame:
    ours = distance_terms(unweighted_pairs(fitted))[0]
    theirs = [
        float(dcor.distance_correlation(predictor, residual, method="mergesort")) for predictor, residual in fitted
    ]
    return pd.DataFrame({"ours": ours, "dcor": theirs}, index=["forward", "reverse"])
