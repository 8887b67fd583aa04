"""Two measures of something stable: level ± change, where some people differ between the two far more than others."""

import math
from functools import partial

import numpy as np

from lc_core.base import Floats, kernel
from lc_core.item_model.blocks import Block, Values
from lc_core.item_model.distributions import Back, on_bent_scales
from lc_core.item_model.explanation import LINK, Explanation
from lc_core.item_model.rivals.bent_scales import NO_DIRECTION, SCALE_BLOCKS
from lc_core.item_model.rivals.rival import Hurdle, Rival

EXCHANGEABLE = "exchangeable"
_KNEE = 2.0  # where the trend in the spread levels off


@kernel
def _pairs(link: float, heaviness: float, trend: float, nodes: Floats) -> tuple[Floats, Floats]:
    """(near, far): the probability, and its log's slopes by link, log heaviness and trend, up to a constant.

    The level is normal. The change is Student's t with 1/heaviness degrees of freedom; its spread follows the level.
    """
    chances, slopes = np.empty((len(nodes), len(nodes))), np.empty((3, len(nodes), len(nodes)))
    for summed in range(2 * len(nodes) - 1):
        level = (nodes[summed // 2] + nodes[(summed + 1) // 2]) / 2
        capped = level / math.hypot(1, level / _KNEE)
        precision = 2 * (1 + heaviness) / (1 - link) * math.exp(-2 * trend * capped)
        for near in range(max(summed - len(nodes) + 1, 0), summed // 2 + 1):
            far, square = summed - near, (nodes[near] - level) ** 2 * precision
            tail, pull = math.log1p(heaviness * square), (1 + heaviness) * square / (1 + heaviness * square)
            log = -level * level / (1 + link) - trend * capped - (1 + heaviness) / (2 * heaviness) * tail
            chances[near, far] = chances[far, near] = math.exp(max(log, -200.0))
            on_link = level * level * (1 - link) / (1 + link) - pull * (1 + link) / 2
            on_heaviness = tail / (2 * heaviness) - pull / 2 * (1 + heaviness / (1 + heaviness))
            for at, slope in enumerate((on_link, on_heaviness, capped * (pull - 1))):
                slopes[at, near, far] = slopes[at, far, near] = slope
    return chances / chances.sum(), slopes


def _level_and_change(values: Values, nodes: Floats, weights: Floats) -> tuple[Floats, Back]:
    chances, slopes = _pairs(np.tanh(values["link"][0]), np.exp(values["tails"][0]), values["spread"][0], nodes)

    def back(pull: Floats) -> Values:
        found = slopes.reshape(3, -1) @ (chances * (pull - np.vdot(pull, chances))).ravel()
        return {"link": found[:1], "tails": found[1:2], "spread": found[2:]}

    return chances, back


STABLE_PART = Rival(
    Explanation(
        EXCHANGEABLE,
        partial(on_bent_scales, coupling=_level_and_change),
        (LINK, *SCALE_BLOCKS, Block("tails", (1.5,), mean=-2.5), Block("spread", (0.3,))),
        surcharge=3.0,  # Akaike's price for the spread, and half of it for the tails, which can only grow
    ),
    start=NO_DIRECTION,
    hurdle=Hurdle("stable_part", "match"),
    is_listed=True,
    phrase="two measures of something stable",
    gloss="both reflect one level of each person, as the same scale would at two times.",
    finding="these look like two measures of something stable",
    meaning=(
        "Such measures share a level, around which some people differ between the two far more than others. "
        "Neither need come first."
    ),
)
