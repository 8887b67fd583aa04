"""Could another column explain a direction? Hold each likely one constant, and fit the item model again."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from lc_core.base import LARGEST_VALUE, Floats, InputError, Runner, Settings, Suspect
from lc_core.item_model import ItemModel, fit_item_model
from lc_core.scores import MOST_CODES, Items, check_present, covariate_columns, keyed_items, numeric_column
from lc_core.verdict import Verdict

MOST_TRIALS = 10
# Every refit is a fresh throw for a direction near its marks, so only columns that are tied to the cause get one.
_CHANCE_OF_AN_IDLE_TRIAL = 0.01
_LEAST_EXPLAINED = 0.01
# Where a direction is only ruled out, which is common, just the strongest rival is tried: groups that differ widely.
_LEAST_FOR_A_GROUPING = 0.1


def check_suspects(data: pd.DataFrame, settings: Settings) -> None:
    names = [name for each in settings.suspects for name in columns_of(each)]
    check_present(data, names)
    if own := [name for name in names if name in settings.xi + settings.eta]:
        raise InputError(f"“{own[0]}” is one of the items, so it cannot also be a suspect.")


def columns_of(suspect: Suspect) -> tuple[str, ...]:
    return suspect if isinstance(suspect, tuple) else (suspect,)


def is_categories(column: pd.Series) -> bool:
    """How a suspect is held constant."""
    return column.dtype.kind not in "iuf" or 2 < column.nunique() <= MOST_CODES


def try_suspects(
    rows: pd.DataFrame, items: Items, verdict: Verdict, settings: Settings, runner: Runner
) -> dict[Suspect, ItemModel | None]:
    """The model with each of the suspects that are most closely tied to the claimed cause. `rows` are those in use."""
    cause = items.values[items.sides[verdict.leaning.sign < 0]].mean(axis=0)
    held = np.vstack([np.ones(items.n), items.values[items.covariate_columns]]).T
    roots = np.sqrt(items.sampling.weights)
    basis = np.linalg.qr(held * roots[:, None])[0]
    ties = {}
    least = _LEAST_EXPLAINED if verdict.passing.sign else _LEAST_FOR_A_GROUPING
    for suspect in dict.fromkeys(settings.suspects):
        if not verdict.passing.sign and (isinstance(suspect, tuple) or rows[suspect].nunique() > MOST_CODES):
            continue
        explained, p = _tie(cause * roots, _columns(rows, suspect) * roots, basis, items)
        if explained >= least and p < _CHANCE_OF_AN_IDLE_TRIAL / len(settings.suspects):
            ties[suspect] = explained
    tried = sorted(ties, key=lambda suspect: -ties[suspect])[:MOST_TRIALS]

    def hold(suspect: Suspect) -> ItemModel | None:
        wider = items.with_covariate(str(suspect), _columns(rows, suspect))
        return fit_item_model(wider, runner.quiet(), with_description=False)

    return dict(zip(tried, runner.map(hold, tried), strict=True))


def _columns(rows: pd.DataFrame, suspect: Suspect) -> Floats:
    """(column, row). Gaps get a column of their own, since losing rows would remove a direction by itself."""
    varying = [each for name in columns_of(suspect) if (each := _without_overflows(rows[name])).nunique() > 1]
    if not varying:
        return np.empty((0, len(rows)))
    is_given = np.any([each.notna().to_numpy() for each in varying], axis=0)
    given = varying if is_given.all() else [each[is_given] for each in varying]
    if isinstance(suspect, tuple):
        answers, names = np.array(list(map(numeric_column, given))), tuple(str(each.name) for each in given)
        found = keyed_items(answers, names, Settings())[0].mean(axis=0, keepdims=True)
    else:
        found = covariate_columns(given[0], is_categories(given[0]))
    columns = np.zeros((len(found) + 1, len(rows)))
    columns[:-1, is_given], columns[-1] = found - np.median(found, axis=1, keepdims=True), is_given
    columns = columns[np.ptp(columns, axis=1) > 0]
    return columns / np.abs(columns).max(axis=1, keepdims=True)


def _without_overflows(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "f":
        return column
    overflows = np.abs(column.to_numpy(float, na_value=np.nan)) > LARGEST_VALUE
    return column.mask(overflows) if overflows.any() else column


def _tie(cause: Floats, columns: Floats, basis: Floats, items: Items) -> tuple[float, float]:
    """The share of the cause's variance that the columns explain beyond the covariates and chance; and its p-value."""
    cause, rest = (each - basis @ (basis.T @ each) for each in (cause, columns.T))
    slopes, _, rank, _ = np.linalg.lstsq(rest, cause)
    if not rank or np.abs(rest).max() < 1e-9:
        return 0.0, 1.0
    fitted = rest @ slopes
    explained = float(fitted @ fitted / (cause @ cause))
    worth = items.n / items.sampling.design_effect(fitted * (cause - fitted) / items.sampling.weights)
    return explained - int(rank) / worth, float(chdtrc(rank, worth * explained))
