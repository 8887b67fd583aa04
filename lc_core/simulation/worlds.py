"""Simulated questionnaires with known truth, including the ways in which real answers break the item model."""

from dataclasses import replace

from lc_core.simulation.model import Construct, Model
from lc_core.simulation.sources import Source

_UNIFORM, _LOGISTIC = Source("uniform"), Source("logistic")
_SKEWED, _VERY_SKEWED, _EXTREME = Source("chi2", 4), Source("chi2", 2), Source("chi2", 1)
_EVEN, _MILD, _FLOOR = (Construct(responses=name) for name in ("even", "mild", "floor"))
_PLAIN = Model(xi=_EVEN, eta=_EVEN)


def _with(source: Source, scale: Construct = _EVEN) -> Construct:
    return replace(scale, source=source)


def _confounded(source: Source, paths: tuple[float, float], xi: Construct, eta: Construct = _EVEN) -> Model:
    return Model(0.0, confounder_to_xi=paths[0], confounder_to_eta=paths[1], confounder=source, xi=xi, eta=eta)


_NEAR_XI, _NEAR_ETA = (0.875, 0.56), (0.56, 0.875)
CAUSAL = frozendict(
    {
        "uniform": replace(_PLAIN, xi=_with(_UNIFORM)),
        "skewed": replace(_PLAIN, xi=_with(_SKEWED)),
        "skewed, mild floor on the effect": Model(xi=_with(_SKEWED), eta=_MILD),
        "skewed, floor on the effect": Model(xi=_with(_SKEWED), eta=_FLOOR),
        "uniform, floor on the effect": Model(xi=_with(_UNIFORM), eta=_FLOOR),
        "skewed, floor on the effect, logistic errors": Model(
            xi=replace(_with(_SKEWED), errors=_LOGISTIC), eta=replace(_FLOOR, errors=_LOGISTIC)
        ),
        "skewed, floors on both": Model(xi=_with(_SKEWED, _FLOOR), eta=_FLOOR),
        "very skewed, floors on both": Model(0.6, xi=_with(_VERY_SKEWED, _FLOOR), eta=_FLOOR),
        "skewed disturbance": replace(_PLAIN, eta=_with(_VERY_SKEWED)),
        "both skewed, mild floors": Model(xi=_with(_SKEWED, _MILD), eta=_with(_SKEWED, _MILD)),
    }
)
# Any direction is unfounded.
TRAPS = frozendict(
    {
        "floor": replace(_PLAIN, eta=_FLOOR),
        "floor, logistic errors": Model(xi=replace(_EVEN, errors=_LOGISTIC), eta=replace(_FLOOR, errors=_LOGISTIC)),
        "skewed item errors": replace(_PLAIN, eta=replace(_EVEN, errors=_SKEWED)),
        "errors grow with the construct": replace(_PLAIN, eta=replace(_FLOOR, growing_errors=0.25)),
        "bent scale": replace(_PLAIN, eta=replace(_FLOOR, bend=0.4)),
        "curve": replace(_PLAIN, path=0.7, curve=0.7, eta=_MILD),
        "gentle curve": replace(_PLAIN, path=0.55, curve=0.35),
        "straight-liners": replace(_PLAIN, eta=_FLOOR, straight_liners=0.05),
        "extreme responding": replace(_PLAIN, eta=_FLOOR, extremity=0.35),
        "extra zeros": replace(_PLAIN, eta=replace(_MILD, zeros=0.2)),
        "confounder 0d, χ²(1)": _confounded(_EXTREME, _NEAR_ETA, _EVEN),
        "confounder 0d, χ²(4)": _confounded(_SKEWED, _NEAR_ETA, _with(_UNIFORM)),
        "confounder 0d, uniform": _confounded(_UNIFORM, _NEAR_ETA, _with(_UNIFORM)),
        "confounder 0d, χ²(1), floor": _confounded(_EXTREME, _NEAR_ETA, _with(_UNIFORM), _FLOOR),
        "confounder 0, χ²(1), floor": _confounded(_EXTREME, (0.7, 0.7), _with(_UNIFORM), _FLOOR),
    }
)
# ξ causes η, but the constructs are distributed almost as if η caused ξ.
MIMICS = frozendict(
    {
        "patients pooled with controls": replace(_PLAIN, path=0.3, second_group=0.25, shift_xi=0.5, shift_eta=2.5),
        "weak effect, skewed confounder": replace(_confounded(_EXTREME, (0.3, 0.8), _EVEN), path=0.2),
    }
)
# Only a confounder, but one that leaves almost the trace of a direction.
WEAK_SPOTS = frozendict(
    {
        "χ²(4) confounder 0a, and the rest of ξ is χ²(4) too": _confounded(_SKEWED, _NEAR_XI, _with(_SKEWED)),
        "normal confounder 0a, and the rest of η is χ²(2)": _confounded(Source(), _NEAR_XI, _EVEN, _with(_VERY_SKEWED)),
        "χ²(1) confounder with paths .95 and .52": _confounded(_EXTREME, (0.95, 0.52), _EVEN),
    }
)
