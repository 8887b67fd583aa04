"""An effect with a U and an S in its mean, and a trend in its spread."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lc_core.base import Floats
from lc_core.item_model.blocks import Block, Values
from lc_core.item_model.distributions import from_source
from lc_core.item_model.explanation import Explanation
from lc_core.item_model.rivals.rival import Hurdle, Rival
from lc_core.item_model.rivals.straight import CAUSE, CAUSE_BLOCKS

CURVED = "curved"
_KNEE = 2.0  # where the U and the S straighten out, so that extreme respondents cannot rule them
_U_MEAN, _S_SLOPE = 2.22, 0.775  # what a normal source would add to the mean and to the link


def curves(values: Values, source: Floats) -> tuple[Floats, Floats, Callable[[Floats, Floats], tuple[Values, Floats]]]:
    (u_bend, s_bend), (trend,) = values["bends"], values["spread"]
    hyperbola = np.hypot(_KNEE, source)
    capped = _KNEE * source / hyperbola
    terms = _KNEE * np.array([hyperbola - _U_MEAN, capped - _S_SLOPE * source])

    def back(on_means: Floats, on_log_spreads: Floats) -> tuple[Values, Floats]:
        capped_slope = (_KNEE / hyperbola) ** 3
        slopes = u_bend * capped + s_bend * _KNEE * (capped_slope - _S_SLOPE)
        on_blocks = {"bends": terms @ on_means, "spread": np.array([on_log_spreads @ capped])}
        return on_blocks, on_means * slopes + on_log_spreads * trend * capped_slope

    return values["bends"] @ terms, trend * capped, back


CURVED_EFFECT = Rival(
    Explanation(
        CURVED,
        partial(from_source, departure=curves),
        (*CAUSE_BLOCKS, Block("bends", (0.3, 0.3)), Block("spread", (0.3,))),
    ),
    start=CAUSE,
    is_sided=True,
    hurdle=Hurdle("linearity", "keep up"),
    phrase="a curved or uneven effect",
    gloss="an effect either way that bends, or whose scatter changes along the cause. It includes the linear ones.",
    finding="a curved or uneven effect could explain these data",
    meaning="A curved effect could run either way, and a common cause with curved effects can look the same.",
)
