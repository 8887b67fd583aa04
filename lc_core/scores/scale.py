"""What can be said about one construct's items before any run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lc_core.base import Floats, Note, Settings
from lc_core.scores.columns import check_varies, numeric_column
from lc_core.scores.dimensions import Dimensions, dimensions_of
from lc_core.scores.items import keyed_items, mean_filled
from lc_core.scores.missing import usable_rows
from lc_core.scores.polychoric import polychoric
from lc_core.scores.sampling import Sampling, known_rows, sampling_of
from lc_core.scores.scoring import completed, factor_loadings, omega
from lc_core.scores.shape import Shape, shape_of
from lc_core.scores.single import SingleColumn, single_column

SIGNIFICANT = 0.05
WEAK_LOADING = 0.5
OPPOSED_LOADING = -0.2
LOW_RELIABILITY = 0.7
CROWDED_END = 0.2  # more than an even spread over the options would put there
_ANSWERS_THAT_SHOW_THE_OPTIONS = 2000


@dataclass(frozen=True, eq=False)
class Scale:
    """One construct's items. Floors and ceilings are read after reversing."""

    items: pd.DataFrame  # a row for each item: loading, reversed, mean, sd, floor, ceiling, missing, mean filled
    cronbach_alpha: float  # NaN for a single column, like omega
    omega: float
    dimensions: Dimensions
    shape: Shape
    options: float  # distinct answers, on average over the items
    single: SingleColumn | None

    @property
    def reliability(self) -> float:
        return self.single.reliability if self.single else self.omega

    @property
    def is_one_dimensional(self) -> bool:
        return self.dimensions.is_one

    @property
    def floor(self) -> float:
        return float(self.items["floor"].mean())

    @property
    def ceiling(self) -> float:
        return float(self.items["ceiling"].mean())

    @property
    def looks_normal(self) -> bool:
        return self.shape.normality_p > SIGNIFICANT

    @property
    def is_crowded(self) -> bool:
        return max(self.floor, self.ceiling) > 1 / self.options + CROWDED_END

    @property
    def crowding(self) -> dict[str, Any]:
        return {"share": max(self.floor, self.ceiling), "end": "lowest" if self.floor >= self.ceiling else "highest"}

    def weaknesses(self, side: int) -> Iterator[Note]:
        items = self.items
        if self.single and self.single.kind == "unstated":
            yield Note("single item", side=side)
        elif self.is_crowded and not (self.single and self.single.kind != "rating"):
            yield Note("crowded", side=side, **self.crowding)
        if self.single and self.single.outliers:
            yield Note("far out", side=side, count=self.single.outliers)
        if len(filled := items.index[items["mean filled"]]):
            yield Note("mean filled", items=list(filled))
        if not self.is_one_dimensional:
            yield Note("dimensions", side=side, found=self.dimensions)
        if len(against := items.index[items["loading"] < OPPOSED_LOADING]):
            yield Note("opposed items", side=side, items=list(against))
        elif len(weak := items.index[items["loading"] < WEAK_LOADING]):
            yield Note("weak items", side=side, items=list(weak), below=WEAK_LOADING)
        elif self.omega < LOW_RELIABILITY:
            yield Note("unreliable", side=side, omega=self.omega)


def describe_scale(data: pd.DataFrame, names: tuple[str, ...], settings: Settings) -> Scale:
    """One construct on its own, in the rows that have enough of its items."""
    answers = np.array([numeric_column(data[name]) for name in names])
    blocks = [(~np.isnan(answers), settings.min_answered), *((each[None], 1.0) for each in known_rows(data, settings))]
    keep = usable_rows(blocks, [*names, *settings.sampling_columns])[0]
    answers, sampling = answers[:, keep], sampling_of(data, settings, keep)
    check_varies(names, answers[:, None])
    values, _, keys = keyed_items(answers, names, settings)
    dimensions = dimensions_of(names, *polychoric(given_answers(answers, values), sampling.weights))
    single = single_column(names, answers, settings)
    return scale_of(names, answers, keys < 0, values.mean(axis=0), sampling, dimensions, single, {})


def given_answers(answers: Floats, values: Floats) -> Floats:
    """Equally keyed. Gaps that were filled, from a person's other answers or with the mean, are gaps again."""
    return np.where(np.isnan(answers) | [mean_filled(item) for item in answers], np.nan, values)


def scale_of(
    names: tuple[str, ...],
    answers: Floats,
    is_reversed: np.ndarray,
    score: Floats,
    sampling: Sampling,
    dimensions: Dimensions,
    single: SingleColumn | None,
    missing: dict[str, int],
) -> Scale:
    count, is_given = len(names), ~np.isnan(answers)
    units = np.nanmax(np.abs(answers), axis=1, keepdims=True)  # keep the squares from overflowing
    keyed = answers / units * np.where(is_reversed, -1, 1)[:, None]
    correlation = completed(sampling.correlations(keyed))
    loadings, answered = factor_loadings(correlation), is_given.sum(axis=1)
    options = np.mean([len(pd.unique(item[~np.isnan(item)][:_ANSWERS_THAT_SHOW_THE_OPTIONS])) for item in answers])
    floor, ceiling = (
        sampling.mean(np.where(is_given, keyed == end.reduce(keyed, axis=1)[:, None], np.nan))
        for end in (np.fmin, np.fmax)
    )
    deviations = units[:, 0] * np.sqrt(sampling.mean(sampling.centred(keyed) ** 2))
    table = pd.DataFrame(
        {
            "loading": loadings,
            "reversed": is_reversed,
            "mean": sampling.mean(answers),
            "sd": deviations * np.sqrt(answered / (answered - 1)),
            "floor": floor,
            "ceiling": ceiling,
            "missing": [missing.get(name, 0) for name in names],
            "mean filled": [mean_filled(item).any() for item in answers],
        },
        index=list(names),
    )
    covariance = correlation * np.outer(*[deviations / deviations.max()] * 2)
    reliabilities = (
        (np.nan, np.nan)
        if single
        else (float(count / (count - 1) * (1 - covariance.trace() / covariance.sum())), omega(loadings))
    )
    return Scale(table, *reliabilities, dimensions, shape_of(score, sampling), float(options), single)
