"""The answers as ordered options, in a form that does not depend on how the items were listed, keyed or scaled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lc_core.base import Floats, Ints
from lc_core.item_model.likelihood import Rows
from lc_core.item_model.patterns import straight_lines
from lc_core.item_model.quantity import even_classes, smooth_cuts, with_open_ends
from lc_core.scores import Items, Sampling, first_component, ordered_classes

_MOST_CLASSES, _FEWEST_CLASSES, _OPTIONS_IN_ALL = 15, 7, 600
_MOST_RATINGS = 11
_NEARLY_EXACT = 0.98  # the highest reliability that the finest grid resolves
_COLLINEAR = 1e-10
_MOST_ERROR = 0.8  # as a share of a covariate; beyond it the correction would be all noise


@dataclass(frozen=True, eq=False)
class Answers:
    rows: Rows
    starts: Ints  # each item's first row in the tables of `item_curves`, then their end
    standard: Floats  # (item, respondent): the options, standardised, with 0 for a gap
    covariates: Floats  # (respondent, column): uncorrelated, with variance 1
    columns: Ints  # where each item stands in `Items`
    values: list[Floats]  # the mean answer in each option of each item
    is_swapped: bool  # η comes first
    signs: Floats  # −1 for a construct that runs against its score
    places: Ints  # each respondent's distinct row
    sampling: Sampling
    # (source, covariate): times the slopes, how far the unmeasured part of the held constructs moves each construct
    unmeasured: Floats
    styled: Ints  # the items on which people differ in style
    loadings: dict[int, float]  # of the items that are a construct by themselves
    cuts: dict[int, Floats]  # of those among them that are quantities

    @property
    def sides(self) -> tuple[slice, slice]:
        return slice(self.rows.split), slice(self.rows.split, None)

    @property
    def discount(self) -> float:
        """The number of rows that count as one respondent."""
        return len(self.places) / float(self.rows.weights.sum())

    def discounted(self, factor: float) -> Answers:
        return replace(self, rows=self.rows._replace(weights=self.rows.weights / factor))

    def with_patterns(self, pattern: Ints) -> Answers:
        beside = np.where(pattern == self.rows.pattern, self.rows.beside, 0)
        return replace(self, rows=self.rows._replace(pattern=pattern, beside=beside))

    def without_patterns(self) -> Answers:
        return self.with_patterns(np.full_like(self.rows.pattern, -1))

    def without_styles(self) -> Answers:
        return replace(self, styled=self.styled[:0])

    def side(self, which: int) -> int:
        """From ξ (0) or η (1) to the first or second construct here, and back."""
        return which ^ self.is_swapped

    def counts(self, item: int) -> Floats:
        """Respondents in each option."""
        chosen = np.bincount(self.rows.options[:, item], self.rows.weights, self.starts[-1])
        return chosen[self.starts[item] : self.starts[item + 1]].astype(float)


def code_answers(items: Items, held: Sequence[tuple[Floats, float]] = ()) -> Answers:
    """`held` has, for each held construct, an unbiased measure of it and that measure's error variance."""
    raw = np.where(items.is_mean_filled, np.nan, items.answers)
    most = most_classes(len(raw))
    singles = {own.start or 0: each for own, each in zip(items.sides, items.singles, strict=True) if each}
    in_units = [at for at, each in singles.items() if each.kind == "quantity"]
    for at in in_units:
        raw[at] = with_open_ends(raw[at])
    options = np.array(
        [(even_classes if at in in_units else ordered_classes)(item, most) for at, item in enumerate(raw)]
    )
    standard = np.nan_to_num((options - np.nanmean(options, 1, keepdims=True)) / np.nanstd(options, 1, keepdims=True))
    keys = _keys(standard, items.sides)
    tops = np.nanmax(options, axis=1, keepdims=True)
    options, standard = np.where(keys[:, None] < 0, tops - options, options), standard * keys[:, None]
    codes = np.nan_to_num(options, nan=-1).astype(np.int8)

    sides = [sorted(range(len(raw))[own], key=lambda item: codes[item].tobytes()) for own in items.sides]
    is_swapped = codes[sides[1]].tobytes() < codes[sides[0]].tobytes()
    sides = sides[:: -1 if is_swapped else 1]
    columns = np.concatenate(sides)
    starts = np.r_[0, np.cumsum(tops[columns, 0] + 1)].astype(np.int64)
    sampling = items.sampling
    covariates, unmeasured = _covariates(items.values[items.covariate_columns], held, sampling)
    # A straight line runs down a scale's items. A straight-liner's single column is like anybody's.
    in_scales = [at for at in range(len(raw)) if at not in singles]
    liner = straight_lines(options[in_scales], raw[in_scales]) if in_scales else np.full(items.n, -1)
    beside = (
        sum(np.log(np.bincount(codes[at] + 1, sampling.weights)[codes[at] + 1] / items.n) for at in singles)
        + 0.0 * liner
    )

    table = np.ascontiguousarray(np.vstack([codes[columns], liner]).T, np.int8)
    first = own_rows = np.arange(items.n)
    if not covariates.size:
        _, first, own_rows = np.unique(table.view(f"V{table.shape[1]}").ravel(), True, True)
    distinct = table[first, :-1]
    places = np.ascontiguousarray(np.where(distinct < 0, starts[-1], distinct + starts[:-1]), np.int32)
    weights = np.bincount(own_rows, sampling.weights).astype(float)
    rows = Rows(places, len(sides[0]), weights, liner[first], beside[first], covariates[first])
    signs = np.array([np.copysign(1, standard[own].sum(axis=0) @ items.values[own].sum(axis=0)) for own in sides])
    values = [_option_means(raw[item], codes[item]) for item in columns]
    is_styled, place = np.array([_is_rating(item) for item in raw]), np.argsort(columns).tolist()
    # A style shows only across a scale's items. It may then stretch a total as it does a rating.
    for at in singles:
        is_styled[at] = is_styled[in_scales].any() and at not in in_units
    return Answers(
        rows,
        starts,
        standard[columns],
        covariates,
        columns,
        values,
        is_swapped,
        signs,
        own_rows,
        sampling,
        unmeasured,
        np.flatnonzero(is_styled[columns]),
        {place[at]: min(each.reliability, _NEARLY_EXACT) ** 0.5 for at, each in singles.items()},
        {place[at]: smooth_cuts(raw[at], codes[at], sampling.weights) for at in in_units},
    )


def most_classes(n_items: int) -> int:
    """An item with more values is cut into this many classes. Many items make up for coarser ones."""
    return int(np.clip(_OPTIONS_IN_ALL // n_items | 1, _FEWEST_CLASSES, _MOST_CLASSES))


def _is_rating(item: Floats) -> bool:
    """Few enough options to be laid out for the eye, and enough to have a middle and ends."""
    return 3 <= len(np.unique(item[~np.isnan(item)])) <= _MOST_RATINGS


def _keys(standard: Floats, sides: tuple[slice, slice]) -> Floats:
    """±1 for each item, such that all correlate positively and their sum is skewed to the right."""
    first, second = (np.copysign(1, first_component(standard[own] @ standard[own].T)) for own in sides)
    keys = np.r_[first, second * np.copysign(1, (first @ standard[sides[0]]) @ (second @ standard[sides[1]]))]
    return keys * np.copysign(1, np.sum((keys @ standard) ** 3))


def _covariates(columns: Floats, held: Sequence[tuple[Floats, float]], sampling: Sampling) -> tuple[Floats, Floats]:
    """The covariates on uncorrelated axes, and `Answers.unmeasured`.

    Along an axis of which the share e is error, the true slope is the fitted one over 1 − e, and what the measure
    misses has the variance e(1 − e).
    """
    columns, errors = columns.copy(), np.zeros(len(columns))
    for at, (measure, error) in enumerate(held, len(columns) - len(held)):
        columns[at], errors[at] = measure, error
    centred = sampling.centred(columns)
    variances, axes = np.linalg.eigh(centred * sampling.weights @ centred.T / centred.shape[1])
    kept = variances > _COLLINEAR * variances.max(initial=0)
    axes = axes[:, kept] / np.sqrt(variances[kept])
    shares, directions = np.linalg.eigh(axes.T * errors @ axes)
    shares, directions = shares[shares > _COLLINEAR].clip(max=_MOST_ERROR), directions[:, shares > _COLLINEAR]
    return centred.T @ axes, (directions * np.sqrt(shares / (1 - shares))).T


def _option_means(item: Floats, codes: Ints) -> Floats:
    return np.bincount(codes[codes >= 0], item[codes >= 0]) / np.bincount(codes[codes >= 0])
