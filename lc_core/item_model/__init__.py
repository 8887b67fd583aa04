"""A likelihood for the answers themselves, fitted under each explanation of how two constructs are related."""

from lc_core.item_model.answers import most_classes
from lc_core.item_model.description import Description
from lc_core.item_model.model import ItemModel, fit_item_model, latent_correlation
from lc_core.item_model.regression import Curve
from lc_core.item_model.rivals import RIVALS
from lc_core.item_model.rivals.common_cause import COMMON_CAUSE
from lc_core.item_model.rivals.straight import ALL_NORMAL
from lc_core.item_model.shapes import shaped
