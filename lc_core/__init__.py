"""Latent Causation: which of two constructs, each measured by items, causes the other?"""

# Lazy, so that the process which only reads a file starts without Numba and SciPy.
lazy from lc_core.algorithm import LCResult, latent_causation
lazy from lc_core.analysis import Analysis, analyse
lazy from lc_core.base import Cancelled, Direction, InputError
lazy from lc_core.dda import DDAResult, dda_independence, dda_indicators
lazy from lc_core.groups import analyse_groups
lazy from lc_core.pairs import PairMap, analyse_pairs
lazy from lc_core.scores import describe_items
lazy from lc_core.simulation import Construct, Model, Plan, Source, Study, model_like, run_study, simulate
lazy from lc_core.survey import (
    Condition,
    ReadOptions,
    RowFilter,
    Survey,
    fingerprint,
    join_surveys,
    match_surveys,
    read_survey,
)

__version__ = "0.3.0"
__all__ = [
    "Analysis",
    "Cancelled",
    "Condition",
    "Construct",
    "DDAResult",
    "Direction",
    "InputError",
    "LCResult",
    "Model",
    "PairMap",
    "Plan",
    "ReadOptions",
    "RowFilter",
    "Source",
    "Study",
    "Survey",
    "analyse",
    "analyse_groups",
    "analyse_pairs",
    "dda_independence",
    "dda_indicators",
    "describe_items",
    "fingerprint",
    "join_surveys",
    "latent_causation",
    "match_surveys",
    "model_like",
    "read_survey",
    "run_study",
    "simulate",
]
