"""A source that is neither construct, tried at several places between them."""

from dataclasses import replace

import numpy as np

from lc_core.item_model.blocks import Block
from lc_core.item_model.distributions import from_source
from lc_core.item_model.explanation import Explanation, Fit
from lc_core.item_model.rivals.rival import Attempt, Fits, Hurdle, Rival
from lc_core.item_model.rivals.straight import ALL_NORMAL, ANY_OWN_PART, CAUSE, CAUSE_BLOCKS

COMMON_CAUSE = "common cause"
# The closest common cause that must be told from a direction: the most lopsided of Pollaris and Bontempi (2020).
# Constructs that correlate more than theirs leave less room, and then the rival keeps its relative place.
_RIVAL_PATH, _RIVAL_CORRELATION = 0.875, 0.49
_STRENGTHS = (0.1, 0.99)  # beyond these correlations a source has no place to speak of
_SAME_PLACE = 0.1

# The source gives the near construct all of its skew; or else that has a shape of its own too, at Akaike's price for
# the two parameters.
_PLAIN = Explanation(COMMON_CAUSE, from_source, (*CAUSE_BLOCKS, Block("near", (0.0, 0.4))))
_FREE = Explanation(COMMON_CAUSE, from_source, (*CAUSE_BLOCKS, Block("near", ANY_OWN_PART)), surcharge=4.0)


def strength_of(normal: Fit) -> float:
    """What a source's two paths must multiply to."""
    return float(np.clip(abs(normal.link), *_STRENGTHS))


def rival_path(strength: float) -> float:
    return float(max(_RIVAL_PATH, strength ** (np.log(_RIVAL_PATH) / np.log(_RIVAL_CORRELATION))))


class _CommonCause(Rival):
    def attempts(self, fits: Fits) -> list[Attempt]:
        if CAUSE not in fits:
            return []
        strength = strength_of(fits[ALL_NORMAL][0])

        def source(model: Explanation, start: Fit, path: float) -> Attempt:
            place = 1 - 2 * np.log(path) / np.log(strength)
            return replace(model, near=start.explanation.near, path=float(path), place=float(place)), start

        if self.name not in fits:
            return [source(_PLAIN, cause, rival_path(strength)) for cause in fits[CAUSE]]
        nearer, further = sorted(fits[self.name][:2], key=lambda fit: fit.deviance)
        match fits[self.name][2:]:
            case []:
                return [source(_FREE, nearer, path) for path in (np.sqrt(strength), rival_path(strength))]
            case [even, free] if (
                min(fit.deviance for fit in (nearer, free, even)) < fits[CAUSE][nearer.explanation.near].deviance
            ):
                # In a large sample a common cause between two of these places could fit far better than both.
                edge = nearer.explanation.place or 0.0
                bend, slope, _ = np.polyfit([-edge, 0, edge], [further.deviance, even.deviance, free.deviance], 2)
                place = -slope / (2 * bend) if bend > 0 else edge / 2
                if _SAME_PLACE < place < edge - _SAME_PLACE:
                    return [source(_FREE, even, strength ** ((1 - place) / 2))]
        return []


COMMON_SOURCE = _CommonCause(
    _PLAIN,
    start=CAUSE,
    is_sided=True,
    hurdle=Hurdle("common_cause", "lead"),
    is_listed=True,
    phrase="a common cause",
    gloss="something unmeasured affects both constructs, and neither affects the other.",
    finding="a common cause could explain these data",
    meaning="A common cause need not be the whole story: either construct may still affect the other beside it.",
)
