"""From columns to items, and from items to scores, regressions and resamples."""

from lc_core.scores.cautions import CAUTIONS
from lc_core.scores.clusters import MIN_CLUSTERS, design_effect
from lc_core.scores.columns import MAX_CATEGORIES, MOST_CODES, check_present, covariate_columns, numeric_column
from lc_core.scores.items import HeldConstruct, Items, check_item_options, keyed_items, mean_filled, prepare_items
from lc_core.scores.measurement import WEAK_LOADING, Measurement, Scale, describe_items, describe_scale, measure
from lc_core.scores.missing import MIN_ROWS
from lc_core.scores.regression import regress, regress_independent_rows, regress_sample
from lc_core.scores.resampling import bootstrap, interval_reach, percentile_interval, replicate
from lc_core.scores.scoring import SCORINGS, factor_loadings, first_component, omega
from lc_core.scores.shape import Shape, shape_of
