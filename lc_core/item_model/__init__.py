"""A likelihood for the answers themselves, fitted under each explanation of how two constructs are related."""

from lc_core.item_model.answers import MOST_OPTIONS
from lc_core.item_model.description import Description, Estimate
from lc_core.item_model.model import (
    ALL_NORMAL,
    COMMON_CAUSE,
    CURVED,
    NO_DIRECTION,
    ItemModel,
    fit_item_model,
    latent_correlation,
)
from lc_core.item_model.structure import shaped
