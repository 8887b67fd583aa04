"""A linear effect: between normal constructs, where it has no direction, and between constructs of free shape."""

from lc_core.item_model.blocks import Block
from lc_core.item_model.distributions import from_source
from lc_core.item_model.explanation import LINK, Explanation
from lc_core.item_model.rivals.rival import Rival

ALL_NORMAL, CAUSE = "normal", "cause"
# A shape is (skew, tails). χ²(4) is about (.5, −.1), χ²(1) is (1.1, −.5), and uniform is (0, −1).
ANY_OWN_PART = (1.2, 1.2)
CAUSE_BLOCKS = (LINK, Block("source", (1.2, 2.0)), Block("far", ANY_OWN_PART))

NORMAL = Explanation(ALL_NORMAL, from_source, (LINK,))
NORMAL_CONSTRUCTS = Rival(NORMAL, start="", phrase="normal constructs")
STRAIGHT_EFFECT = Rival(Explanation(CAUSE, from_source, CAUSE_BLOCKS, place=1.0), ALL_NORMAL, is_sided=True)
