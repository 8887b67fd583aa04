"""From columns to items, and from items to scores, regressions and resamples."""

from lc_core.scores.cautions import CAUTIONS
from lc_core.scores.columns import check_present
from lc_core.scores.items import Items, check_item_options, prepare_items
from lc_core.scores.measurement import WEAK_LOADING, Measurement, Scale, describe_items, measure
from lc_core.scores.missing import MIN_ROWS
from lc_core.scores.regression import regress, regress_sample
from lc_core.scores.resampling import bootstrap, percentile_interval, replicate
from lc_core.scores.scoring import SCORINGS, factor_loadings, first_component
from lc_core.scores.shape import Shape, shape_of
