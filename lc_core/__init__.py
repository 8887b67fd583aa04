"""Latent Causation: which of two constructs, each measured by items, causes the other?"""

from lc_core.algorithm import LCResult, latent_causation
from lc_core.analysis import Analysis, analyse
from lc_core.dda.full import dda_indicators
from lc_core.dda.independence import DDAResult, dda_independence
from lc_core.direction import Direction
from lc_core.errors import Cancelled, InputError
from lc_core.groups import analyse_groups
from lc_core.measurement import describe_items
from lc_core.simulation.matching import model_like
from lc_core.simulation.model import Construct, Model
from lc_core.simulation.planning import Plan
from lc_core.simulation.presets import simulate
from lc_core.simulation.running import run_study
from lc_core.simulation.sources import Source
from lc_core.simulation.study import Study
from lc_core.survey import ReadOptions, RowFilter, Survey, read_survey

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "Cancelled",
    "Construct",
    "DDAResult",
    "Direction",
    "InputError",
    "LCResult",
    "Model",
    "Plan",
    "ReadOptions",
    "RowFilter",
    "Source",
    "Study",
    "Survey",
    "analyse",
    "analyse_groups",
    "dda_independence",
    "dda_indicators",
    "describe_items",
    "latent_causation",
    "model_like",
    "read_survey",
    "run_study",
    "simulate",
]
