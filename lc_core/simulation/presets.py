"""Named models, and `simulate`."""

from dataclasses import dataclass

import pandas as pd

from lc_core.base import MAX_ROWS, check_choice, check_seed, check_whole_number, random_stream
from lc_core.scores import MIN_ROWS
from lc_core.simulation.model import Construct, Model
from lc_core.simulation.sources import Source
from lc_core.simulation.worlds import CAUSAL, MIMICS, TRAPS


@dataclass(frozen=True)
class Preset:
    label: str
    model: Model


_UNIFORM = Construct(Source("uniform"))
_SKEWED = Construct(Source("chi2", 4))
# The confounder's paths to ξ and η. 0b and 0c are our own midpoints; the others follow from the paper.
_CONFOUNDER_PATHS = frozendict(
    {
        "0": (0.7, 0.7, "confounder"),
        "0a": (0.875, 0.56, "confounder close to ξ"),
        "0b": (0.8, 0.6125, "confounder nearer ξ (our midpoint)"),
        "0c": (0.6125, 0.8, "confounder nearer η (our midpoint)"),
        "0d": (0.56, 0.875, "confounder close to η"),
    }
)
CONFOUNDER_CELLS = frozendict(
    {
        f"model{name}{suffix}": Preset(
            f"Model {name}: {shape} {description}",
            Model(path=0.0, confounder_to_xi=to_xi, confounder_to_eta=to_eta, confounder=source, xi=_UNIFORM),
        )
        for suffix, shape, source in (("", "uniform", Source("uniform")), ("_chi2", "χ²", Source("chi2", 1)))
        for name, (to_xi, to_eta, description) in _CONFOUNDER_PATHS.items()
    }
)
PRESETS = frozendict(
    {
        "model1": Preset("Model 1: ξ causes η", Model(xi=_UNIFORM)),
        "skewed": Preset("Model 1 with a skewed ξ", Model(xi=_SKEWED)),
        "reversed": Preset("Reversed: η causes ξ", Model(direction="eta->xi", eta=_UNIFORM)),
        **CONFOUNDER_CELLS,
        "mixed": Preset(
            "Causation plus a confounder",
            Model(path=0.33, confounder_to_xi=0.4, confounder_to_eta=0.4, confounder=Source("uniform"), xi=_UNIFORM),
        ),
        "normal": Preset("All normal: no direction can show", Model()),
        "floor": Preset("Floor effect on η", Model(xi=Construct(responses="even"), eta=Construct(responses="floor"))),
        "curved": Preset("Curved: ξ causes η, but not linearly", Model(path=0.7, curve=0.7)),
        **{
            f"{key}: {name}": Preset(f"{title}: {name}", model)
            for key, title, worlds in (
                ("cause", "True cause", CAUSAL),
                ("trap", "Trap", TRAPS),
                ("mimic", "Looks reversed", MIMICS),
            )
            for name, model in worlds.items()
        },
    }
)


def resolve_model(model: str | Model) -> Model:
    if isinstance(model, Model):
        return model
    check_choice("model", model, PRESETS)
    return PRESETS[model].model


def check_sample_size(n: int) -> None:
    check_whole_number("The number of respondents n", n, MIN_ROWS, MAX_ROWS)


def simulate(model: str | Model = "model1", n: int = 500, seed: int = 0) -> pd.DataFrame:
    """Draw one survey from a known model.

    Parameters
    ----------
    model : str or Model
        A preset such as "model1" or "model0a", or a model of your own.
    n, seed : int
        The number of respondents, and the seed.

    Returns
    -------
    DataFrame
        The items of ξ as x1, x2, … and those of η as y1, y2, …

    Examples
    --------
    >>> lc.simulate("model1", n=200).shape
    (200, 6)
    """
    check_sample_size(n)
    check_seed(seed)
    return resolve_model(model).draw(n, random_stream(seed, "simulate"))
