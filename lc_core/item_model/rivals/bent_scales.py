"""Normal constructs, each seen through a bent scale: a Gaussian copula, in which no direction shows."""

import math
from functools import partial

import numpy as np

from lc_core.base import Floats
from lc_core.item_model.blocks import Block, Values
from lc_core.item_model.distributions import Back, on_bent_scales
from lc_core.item_model.explanation import LINK, Explanation
from lc_core.item_model.rivals.rival import Hurdle, Rival
from lc_core.item_model.rivals.straight import ALL_NORMAL

NO_DIRECTION = "no direction"
_BEND = (1.0, 0.3)  # scales stretch one end far more often than they squeeze both
SCALE_BLOCKS = (Block("near scale", _BEND), Block("far scale", _BEND), Block("ends", (2.0, 2.0), mean=-6, start=-4))


def _normal_pairs(values: Values, nodes: Floats, weights: Floats) -> tuple[Floats, Back]:
    link = math.tanh(values["link"][0])
    rest = np.sqrt(1 - link * link)
    gaps = (nodes - link * nodes[:, None]) / rest
    given_near = np.exp(np.minimum(gaps * gaps, 400.0) / -2)
    given_near /= given_near.sum(axis=1, keepdims=True)

    def back(pull: Floats) -> Values:
        slopes = gaps * (nodes[:, None] * rest - gaps * link)
        slopes -= np.vecdot(given_near, slopes)[:, None]
        return {"link": np.array([weights @ np.vecdot(pull, given_near * slopes)])}

    return weights[:, None] * given_near, back


BENT_SCALES = Rival(
    Explanation(NO_DIRECTION, partial(on_bent_scales, coupling=_normal_pairs), (LINK, *SCALE_BLOCKS)),
    start=ALL_NORMAL,
    includes=(ALL_NORMAL,),
    # Where a weak effect runs beside a skewed common cause, the wrong direction leads it, but by too little.
    hurdle=Hurdle("response_scale", "lead", least_share=0.25),
    is_listed=True,
    phrase="bent response scales",
    gloss="the constructs are normal, and their scales stretch some levels more than others.",
    finding="bent response scales could explain these data",
    meaning="Such scales give normal constructs their shapes, and hide an effect either way.",
)
