"""The simulated data behind the lessons. They are nobody's data, so all visitors share them."""

from functools import lru_cache

from lc_core import Analysis, Construct, Model, Source, analyse, simulate

EXACT = (1.0,)
_RESAMPLES = 400  # enough for a picture, and quick enough for a slider


@lru_cache(maxsize=64)
def analysed(model: Model, n: int, seed: int = 0, n_boot: int = _RESAMPLES) -> Analysis:
    return analyse(simulate(model, n, seed), *model.columns, n_boot=n_boot)


def causal(source: Source, loadings: tuple[float, ...] = EXACT, path: float = 0.6, direction: str = "xi->eta") -> Model:
    cause, effect = Construct(source, loadings), Construct(loadings=loadings)
    xi, eta = (cause, effect) if direction == "xi->eta" else (effect, cause)
    return Model(path, direction, xi=xi, eta=eta)
