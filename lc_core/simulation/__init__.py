"""Simulated surveys, Monte Carlo studies and sample-size planning."""

from lc_core.simulation.facts import construct_facts, model_text, style_facts
from lc_core.simulation.matching import is_usable_pilot, model_like
from lc_core.simulation.model import (
    LIKERT_SHARES,
    MAX_OPTIONS,
    MAX_SIMULATED_ITEMS,
    MOST_SHARE,
    PIVOTS,
    RESPONSES,
    Construct,
    Model,
)
from lc_core.simulation.outcomes import OUTCOMES, Tally, share_text, wrong_claims
from lc_core.simulation.paper import EXPERIMENTS, PUBLISHED_DATA_SETS, beside_table_1
from lc_core.simulation.parameters import PARAMETERS, Conditions, Value, value_label
from lc_core.simulation.planning import CURVE_SHARE, SAMPLE_SIZES, TARGET_POWER, Plan, lacks_styles
from lc_core.simulation.presets import PRESETS, simulate
from lc_core.simulation.running import fill_tally, run_study
from lc_core.simulation.same_code import CODE, check_same_code
from lc_core.simulation.sources import DISTRIBUTIONS, FITTED, MAX_DF, Source
from lc_core.simulation.study import Study
