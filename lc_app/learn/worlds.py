"""The simulated data behind the lessons. They are nobody's data, so all visitors share them."""

from functools import lru_cache

from lc_core import Analysis, Construct, Model, Source, analyse, simulate
from lc_core.analysis import Methods, apply_methods
from lc_core.base import Runner, Settings
from lc_core.scores import measure, prepare_items

EXACT = (1.0,)
_RESAMPLES = 400  # enough for a picture, and quick enough for a slider


@lru_cache(maxsize=64)
def analysed(model: Model, n: int, seed: int = 0) -> Analysis:
    return analyse(simulate(model, n, seed), *model.columns, n_boot=_RESAMPLES)


@lru_cache(maxsize=64)
def scored(model: Model, n: int, n_boot: int = _RESAMPLES) -> Analysis:
    """LC alone, for lessons without a verdict: on single items that would take seconds."""
    xi, eta = map(tuple, model.columns)
    settings = Settings(xi, eta, n_boot=n_boot)
    items = prepare_items(data := simulate(model, n), settings)
    lc = apply_methods(items, Methods((settings.statistic,)), settings, Runner()).lc[settings.statistic]
    return Analysis(lc, {}, settings, data, items, measure(items), None)


def causal(source: Source, loadings: tuple[float, ...] = EXACT, path: float = 0.6, direction: str = "xi->eta") -> Model:
    cause, effect = Construct(source, loadings), Construct(loadings=loadings)
    xi, eta = (cause, effect) if direction == "xi->eta" else (effect, cause)
    return Model(path, direction, xi=xi, eta=eta)
