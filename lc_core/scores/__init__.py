"""From columns to items, and from items to scores, regressions and resamples."""

from lc_core.scores.cautions import CAUTIONS
from lc_core.scores.columns import MAX_CATEGORIES, MOST_CODES, check_present, covariate_columns, numeric_column
from lc_core.scores.dimensions import LARGEST_SRMR, Dimensions
from lc_core.scores.items import HeldConstruct, Items, check_item_options, keyed_items, mean_filled, prepare_items
from lc_core.scores.measurement import Measurement, describe_items, measure
from lc_core.scores.missing import MIN_ROWS
from lc_core.scores.polychoric import OUTERMOST_CUT, ordered_classes
from lc_core.scores.regression import regress, regress_sample, unweighted
from lc_core.scores.resampling import bootstrap, interval_reach, percentile_interval, replicate
from lc_core.scores.sampling import MIN_CLUSTERS, Sampling, whole_counts
from lc_core.scores.scale import WEAK_LOADING, Scale, describe_scale
from lc_core.scores.scoring import SCORINGS, factor_loadings, first_component, omega
from lc_core.scores.shape import Shape, shape_of
from lc_core.scores.single import LOWEST_RELIABILITY, SingleColumn, is_far_out
