"""Prepared items: the validated, standardised and equally keyed numbers that every method starts from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lc_core.base import MAX_ROWS, Floats, InputError, Ints, Note, Settings, check_choice, check_number, quoted
from lc_core.scores.columns import MAX_ITEMS, check_roles, covariate_columns, numeric_column
from lc_core.scores.missing import fill_with_own_mean, usable_rows
from lc_core.scores.scoring import SCORINGS, first_component

_NEAR_THE_MEAN = 0.25  # standard deviations
_SMALLEST_SHARE = 1 / MAX_ITEMS


@dataclass(frozen=True, eq=False)
class Items:
    xi: tuple[str, ...]
    eta: tuple[str, ...]
    covariates: tuple[str, ...]
    scoring: str
    values: Floats  # (column, row): ξ's items, η's items, then the covariates' columns
    answers: Floats  # (item, row): as in the file, NaN where missing
    units: Floats  # each item's original standard deviation
    reversed: tuple[str, ...]  # items that count in reverse, by the user's choice or by their loading
    rows: pd.Index  # the data's labels of the rows in use
    n_dropped: int
    exclusions: list[Note]  # those rows, by the construct or covariate that they first lack
    missing: dict[str, int]  # missing answers in each column that has any

    @property
    def n(self) -> int:
        return self.values.shape[1]

    @property
    def sides(self) -> tuple[slice, slice]:
        return slice(len(self.xi)), slice(len(self.xi), len(self.answers))

    @property
    def covariate_columns(self) -> slice:
        return slice(len(self.answers), None)

    @cached_property
    def distinct_rows(self) -> tuple[Floats, Ints]:
        """The distinct answer patterns, in order of first appearance, and each row's pattern."""
        pattern = np.zeros(self.n, np.int64)
        for column in self.values:
            codes, levels = pd.factorize(column)
            pattern, patterns = pd.factorize(pattern * len(levels) + codes)
            if len(patterns) == self.n:
                break
        first = np.unique(pattern, return_index=True)[1]
        return np.ascontiguousarray(self.values[:, first]), pattern.astype(np.uint32)

    @cached_property
    def is_mean_filled(self) -> NDArray[np.bool_]:
        """(item, row): a gap that was filled with the item's mean before the file reached us."""
        return np.array([_mean_filled(item) for item in self.answers])


def prepare_items(data: pd.DataFrame, settings: Settings) -> Items:
    """Validate the chosen columns and make them ready for scoring."""
    xi, eta, covariates = settings.xi, settings.eta, settings.covariates
    categorical, reverse, min_answered = settings.categorical, settings.reverse, settings.min_answered
    _check_table(data)
    check_item_options(settings)
    check_roles(data, xi, eta, covariates)
    names = (*xi, *eta)
    if stray := [*({*reverse, *settings.not_reversed} - set(names)), *(set(categorical) - set(covariates))]:
        raise InputError(f"{quoted(stray)} is marked as reversed or categorical, but is not chosen as such a column.")
    if both := set(reverse) & set(settings.not_reversed):
        raise InputError(f"{quoted(sorted(both))} is marked both as reversed and as not reversed.")

    answers = np.array([numeric_column(data[name]) for name in names])
    held = [covariate_columns(data[name], name in categorical) for name in covariates]
    answered = ~np.isnan(np.vstack([answers, *(columns[0] for columns in held)]))
    shares = (min_answered, min_answered, *[1.0] * len(covariates))
    blocks = zip(np.split(answered, [len(xi), *range(len(names), len(answered))]), shares, strict=True)
    keep, exclusions = usable_rows(list(blocks), (*names, *covariates))
    answers, held = answers[:, keep], [columns[:, keep] for columns in held]
    for name, columns in zip((*names, *covariates), (*answers[:, None], *held), strict=True):
        if not (np.fmax.reduce(columns, axis=1) > np.fmin.reduce(columns, axis=1)).any():
            raise InputError(f"Column “{name}” is constant: every row analysed has the same value. Remove it.")

    if 2 * (used := sum(map(len, held))) > keep.sum():
        raise InputError(f"{used} covariates and categories are too many for {keep.sum()} rows. Remove some.")

    values, units = _standardise(answers)
    keys = np.ones(len(names))
    for own in (slice(len(xi)), slice(len(xi), None)):
        keys[own] = _keys(values[own], names[own], settings)
        values[own] = fill_with_own_mean(values[own] * keys[own, None])
    values = np.vstack([values, *(_standardise(columns[np.ptp(columns, axis=1) > 0])[0] for columns in held)])
    gaps = zip((*names, *covariates), (~answered).sum(axis=1).tolist(), strict=True)
    return Items(
        xi=xi,
        eta=eta,
        covariates=covariates,
        scoring=settings.scoring,
        # Centred on the median, sums of squares stay accurate in resamples that miss a wild outlier.
        values=np.ascontiguousarray(values - np.median(values, axis=1, keepdims=True)),
        answers=answers,
        units=units,
        reversed=tuple(name for name, key in zip(names, keys, strict=True) if key < 0),
        rows=data.index[keep],
        n_dropped=int((~keep).sum()),
        exclusions=exclusions,
        missing={name: count for name, count in gaps if count},
    )


def _check_table(data: pd.DataFrame) -> None:
    if not isinstance(data, pd.DataFrame):
        raise InputError("The data must be a table (a pandas DataFrame), such as read_survey(path).data.")
    if len(data) > MAX_ROWS:
        raise InputError(f"The data have {len(data):,} rows; the limit is {MAX_ROWS:,}. Analyse a random sample.")


def check_item_options(settings: Settings) -> None:
    check_choice("scoring method", settings.scoring, SCORINGS)
    check_number("The share of items to be answered", settings.min_answered, _SMALLEST_SHARE, 1)


def _mean_filled(item: Floats) -> NDArray[np.bool_]:
    """Among whole-number answers, a pile of equal values near their mean."""
    is_between = item % 1 > 0
    whole, between = item[item % 1 == 0], item[is_between]
    is_pile = len(between) > 1 and len(whole) and np.ptp(between) == 0
    return is_between & bool(is_pile and abs(between[0] - whole.mean()) < _NEAR_THE_MEAN * whole.std())


def _standardise(columns: Floats) -> tuple[Floats, Floats]:
    centred = columns - np.nanmean(columns, axis=1, keepdims=True)
    largest = np.nanmax(np.abs(centred), axis=1, keepdims=True)  # keeps the squares from overflowing
    deviation = largest * np.nanstd(centred / largest, axis=1, keepdims=True)
    return centred / deviation, deviation[:, 0]


def _keys(items: Floats, names: tuple[str, ...], settings: Settings) -> Floats:
    """−1 for each item that counts in reverse. Items that the user has keyed stay so, and the others follow them."""
    marks = np.array([(name in settings.not_reversed) - (name in settings.reverse) for name in names], float)
    answered = np.nan_to_num(items)
    agrees = np.where(first_component(answered @ answered.T) < 0, -1.0, 1.0)
    # With reversed items only, most of the scale decides, as it does when nothing is marked.
    votes = agrees @ marks if (marks > 0).any() else agrees @ np.where(marks < 0, -1, 1)
    # A marked item breaks a tie, or else the first by name: the order of picking must not.
    first = min(range(len(names)), key=lambda at: (not marks[at], str(names[at])))
    return np.where(marks != 0, marks, agrees * (np.sign(votes) or agrees[first] * (marks[first] or 1)))
