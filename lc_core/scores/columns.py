"""Take the chosen columns out of a table as numbers, or say what is wrong with them."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from lc_core.base import LARGEST_VALUE, Floats, InputError, Settings, check_settled, quoted, rating_pattern

MAX_ITEMS = 100
MAX_CATEGORIES = 50
MOST_CODES = 10  # up to so many different numbers may be codes for categories
_SAMPLING_ROLES = frozendict(cluster="name the clusters", weights="hold the weights", strata="name the strata")


def check_roles(data: pd.DataFrame, settings: Settings) -> None:
    xi, eta, covariates = settings.xi, settings.eta, settings.covariates + settings.held_items
    for construct, names in (("ξ", xi), ("η", eta), *settings.construct_covariates.items()):
        if not names:
            raise InputError(f"The construct {construct} has no items. Choose at least one column for it.")
    if max(len(xi), len(eta), len(covariates)) > MAX_ITEMS:
        raise InputError(f"The limit is {MAX_ITEMS} items a construct, and as many covariates. Choose fewer.")
    if shared := [name for name in xi if name in eta]:
        raise InputError(f"{quoted(shared)} cannot measure both constructs. Remove it from one side.")
    if shared := [name for name in covariates if name in xi or name in eta]:
        raise InputError(f"{quoted(shared)} cannot be both an item and a covariate. Remove it from one list.")
    chosen = Counter([*xi, *eta, *covariates])
    if repeated := [name for name, count in chosen.items() if count > 1]:
        raise InputError(f"{quoted(repeated)} is listed twice. List each column once.")
    for role, name in settings.sampling.items():
        if name in (*xi, *eta, *settings.held_items):
            raise InputError(f"“{name}” is one of the items, so it cannot also {_SAMPLING_ROLES[role]}.")
    check_present(data, [*chosen, *settings.sampling_columns])
    check_settled(data, chosen.keys() - settings.sampling_columns, bool(settings.weights))


def check_present(data: pd.DataFrame, names: Sequence[str]) -> None:
    if absent := [name for name in names if name not in data.columns]:
        raise InputError(f"The data have no column {quoted(absent)}. Check the spelling and the capitals.")
    if twins := [name for name in names if isinstance(data[name], pd.DataFrame)]:
        raise InputError(f"Several columns are called {quoted(twins)}. Give each its own name.")


def check_varies(names: Iterable[str], blocks: Iterable[Floats]) -> None:
    """Each block is one name's (column, row)."""
    for name, columns in zip(names, blocks, strict=False):
        if not (np.fmax.reduce(columns, axis=1) > np.fmin.reduce(columns, axis=1)).any():
            raise InputError(f"Column “{name}” is constant: every row analysed has the same value. Remove it.")


def check_no_copy(names: Sequence[str], answers: Floats) -> None:
    """A rating beside its reversed copy would count twice, and pass for a measure without error."""
    seen: dict[bytes, str] = {}
    for name, item in zip(names, answers, strict=True):
        if (pattern := rating_pattern(item)) and (first := seen.setdefault(pattern, name)) != name:
            raise InputError(f"“{name}” is a copy of “{first}”, reversed or not. Remove one of them from the items.")


def numeric_column(column: pd.Series) -> Floats:
    """The column as floats, with NaN for a missing answer."""
    _check_answered(column)
    if column.dtype.kind in "mMc":
        raise InputError(f"Column “{column.name}” holds dates or times, not answers. Choose another column.")
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
    words = column[np.isnan(numbers) & column.notna().to_numpy()]
    if len(words):
        raise InputError(
            f"Column “{column.name}” holds text, such as “{str(words.iloc[0])[:40]}”. "
            "Set the order of its answers so that they become numbers, or choose another column."
        )
    if np.isinf(numbers).any():
        raise InputError(f"Column “{column.name}” holds an infinite value. Correct it or leave the cell empty.")
    if (np.abs(numbers) > LARGEST_VALUE).any():
        raise InputError(
            f"Column “{column.name}” holds {numbers[np.nanargmax(np.abs(numbers))]:.2g}, which is how some "
            "programs write a missing value. Leave those cells empty."
        )
    return numbers


def covariate_columns(column: pd.Series, is_categorical: bool) -> Floats:
    """(columns, rows): a number as it is, or an indicator for each category but the first."""
    if not is_categorical and (column.dtype.kind in "iufbmMc" or _is_mostly_numbers(column)):
        return numeric_column(column)[None]
    _check_answered(column)
    codes, categories = pd.factorize(column)
    if len(categories) > MAX_CATEGORIES:
        raise InputError(
            f"Covariate “{column.name}” has {len(categories):,} categories; the limit is {MAX_CATEGORIES}. "
            "Merge some of them, or remove it."
        )
    return np.where(codes < 0, np.nan, codes == np.arange(1, max(len(categories), 2))[:, None])


def _is_mostly_numbers(column: pd.Series) -> bool:
    """Ages with one “twenty” among them are a typing error to report, not fifty categories."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return False
    distinct = pd.Series(column.dropna().unique())
    return len(distinct) > MOST_CODES and pd.to_numeric(distinct, errors="coerce").notna().mean() > 0.5


def _check_answered(column: pd.Series) -> None:
    if column.isna().all():
        raise InputError(f"Column “{column.name}” is empty in the rows analysed. Choose another column.")
