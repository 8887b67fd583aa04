"""Prepared items: the validated, standardised and equally keyed numbers that every method starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lc_core.base import MAX_ROWS, Floats, InputError, Ints, Note, Settings, check_choice, check_number, quoted
from lc_core.scores.columns import (
    MAX_ITEMS,
    check_no_copy,
    check_roles,
    check_varies,
    covariate_columns,
    numeric_column,
)
from lc_core.scores.missing import fill_with_own_mean, usable_rows
from lc_core.scores.sampling import Sampling, known_rows, sampling_of
from lc_core.scores.scoring import SCORINGS, factor_loadings, first_component, omega
from lc_core.scores.single import SingleColumn, check_single_columns, single_column

_NEAR_THE_MEAN = 0.25  # standard deviations
_SMALLEST_SHARE = 1 / MAX_ITEMS


@dataclass(frozen=True, eq=False)
class HeldConstruct:
    """A covariate that is measured by items."""

    items: tuple[str, ...]
    values: Floats  # (item, row): standardised and equally keyed, with gaps filled
    answers: Floats
    reversed: tuple[str, ...]
    score: Floats
    reliability: float  # of the score; for a single column, as stated or else 1


@dataclass(frozen=True, eq=False)
class Items:
    xi: tuple[str, ...]
    eta: tuple[str, ...]
    covariates: tuple[str, ...]  # columns, then the names of the held constructs
    scoring: str
    values: Floats  # (column, row): ξ's items, η's items, the covariates' columns, the held constructs' scores
    answers: Floats  # (item, row): as in the file, NaN where missing
    units: Floats  # each item's original standard deviation
    reversed: tuple[str, ...]  # items that count in reverse, by the user's choice or by their loading
    rows: pd.Index  # the data's labels of the rows in use
    is_used: NDArray[np.bool_]  # of each row of the data
    exclusions: list[Note]  # those rows, by the construct or covariate that they first lack
    missing: dict[str, int]  # missing answers in each column that has any
    sampling: Sampling
    held: tuple[HeldConstruct, ...] = ()
    singles: tuple[SingleColumn | None, ...] = (None, None)  # of each side
    is_opposed: tuple[bool, ...] = (False, False)  # of each side: whether the user keyed an item against the others

    @property
    def n(self) -> int:
        return self.values.shape[1]

    @property
    def n_dropped(self) -> int:
        return len(self.is_used) - self.n

    @property
    def all_reversed(self) -> tuple[str, ...]:
        """With those of the held constructs."""
        return (*self.reversed, *(name for each in self.held for name in each.reversed))

    @property
    def sides(self) -> tuple[slice, slice]:
        return slice(len(self.xi)), slice(len(self.xi), len(self.answers))

    @property
    def covariate_columns(self) -> slice:
        return slice(len(self.answers), None)

    def without_covariates(self) -> Items:
        """On the same rows."""
        return replace(self, covariates=(), held=(), values=self.values[: len(self.answers)])

    def with_covariate(self, name: str, columns: Floats) -> Items:
        values = np.insert(self.values, len(self.answers), z_scores(columns)[0], axis=0)
        return replace(self, covariates=(name, *self.covariates), values=values)

    def held_beside(self, held: HeldConstruct, side: int) -> Items:
        """A held construct as ξ, and one of the two as η."""
        own = self.sides[side]
        return replace(
            self.without_covariates(),
            xi=held.items,
            eta=(self.xi, self.eta)[side],
            values=np.vstack([held.values, self.values[own]]),
            answers=np.vstack([held.answers, self.answers[own]]),
            singles=(None, self.singles[side]),
            is_opposed=(False, self.is_opposed[side]),
        )

    def with_reliabilities(self, by_side: Mapping[int, float]) -> Items:
        """As if these had been stated."""
        singles = (
            each and each.stated(by_side[side]) if side in by_side else each for side, each in enumerate(self.singles)
        )
        return replace(self, singles=tuple(singles))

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
        return np.array([mean_filled(item) for item in self.answers])


def prepare_items(data: pd.DataFrame, settings: Settings) -> Items:
    """Validate the chosen columns and make them ready for scoring."""
    _check_table(data)
    check_item_options(settings)
    check_roles(data, settings)
    _check_marks(settings)
    check_single_columns(settings)
    constructs = (settings.xi, settings.eta, *settings.construct_covariates.values())
    answers = [np.array([numeric_column(data[name]) for name in names]) for names in constructs]
    covariates = {name: covariate_columns(data[name], name in settings.categorical) for name in settings.covariates}

    blocks = [(~np.isnan(each), settings.min_answered) for each in answers]
    blocks += [(~np.isnan(each[:1]), 1.0) for each in covariates.values()]
    blocks += [(each[None], 1.0) for each in known_rows(data, settings)]
    names = [*chain(*constructs), *covariates, *settings.sampling_columns]
    keep, exclusions = usable_rows(blocks, names)
    answers, held = [each[:, keep] for each in answers], [each[:, keep] for each in covariates.values()]
    check_varies(names, (*np.vstack(answers)[:, None], *held))
    check_no_copy([*own for own in constructs], np.vstack(answers))
    if 2 * (used := sum(map(len, held)) + len(constructs[2:])) > keep.sum():
        raise InputError(f"{used} covariates and categories are too many for {keep.sum()} rows. Remove some.")

    keyed, units, keys = zip(
        *(keyed_items(*each, settings) for each in zip(answers, constructs, strict=True)), strict=True
    )
    sampling = sampling_of(data, settings, keep)
    latent = tuple(
        _held_construct(*each, sampling, settings) for each in [*zip(constructs, keyed, answers, keys, strict=True)][2:]
    )
    held += [each.score[None] for each in latent]
    values = np.vstack([*keyed[:2], *(z_scores(columns[np.ptp(columns, axis=1) > 0])[0] for columns in held)])
    gaps = zip(names, np.concatenate([(~answered).sum(axis=1) for answered, _ in blocks]).tolist(), strict=True)
    return Items(
        xi=settings.xi,
        eta=settings.eta,
        covariates=(*covariates, *settings.construct_covariates),
        scoring=settings.scoring,
        # Centred on the median, sums of squares stay accurate in resamples that miss a wild outlier.
        values=np.ascontiguousarray(values - np.median(values, axis=1, keepdims=True)),
        answers=np.vstack(answers[:2]),
        units=np.concatenate(units[:2]),
        reversed=_reversed(settings.xi + settings.eta, np.concatenate(keys[:2])),
        rows=data.index[keep],
        is_used=keep,
        exclusions=[
            Note("no weight", count=each.facts["count"], column=settings.weights)
            if each.facts["columns"] == [settings.weights]
            else each
            for each in exclusions
        ],
        missing={name: count for name, count in gaps if count},
        sampling=sampling,
        held=latent,
        singles=tuple(single_column(constructs[side], answers[side], settings) for side in (0, 1)),
        is_opposed=tuple(
            bool(np.ptp(own * _agreement(z_scores(each)[0]))) for own, each in zip(keys[:2], answers, strict=False)
        ),
    )


def keyed_items(answers: Floats, names: tuple[str, ...], settings: Settings) -> tuple[Floats, Floats, Floats]:
    """One construct's items, ready for scoring; their original deviations; and their keys."""
    values, units = z_scores(answers)
    keys = _keys(values, names, settings)
    return fill_with_own_mean(values * keys[:, None]), units, keys


def _held_construct(
    names: tuple[str, ...], values: Floats, answers: Floats, keys: Floats, sampling: Sampling, settings: Settings
) -> HeldConstruct:
    single = single_column(names, answers, settings)
    reliability = single.reliability if single else omega(factor_loadings(sampling.correlations(values)))
    return HeldConstruct(names, values, answers, _reversed(names, keys), values.mean(axis=0), reliability)


def _reversed(names: tuple[str, ...], keys: Floats) -> tuple[str, ...]:
    return tuple(name for name, key in zip(names, keys, strict=True) if key < 0)


def _check_marks(settings: Settings) -> None:
    reverse, not_reversed = set(settings.reverse), set(settings.not_reversed)
    items = {*settings.xi, *settings.eta, *settings.held_items}
    if stray := [*((reverse | not_reversed) - items), *(set(settings.categorical) - set(settings.covariates))]:
        raise InputError(f"{quoted(stray)} is marked as reversed or categorical, but is not chosen as such a column.")
    if both := reverse & not_reversed:
        raise InputError(f"{quoted(sorted(both))} is marked both as reversed and as not reversed.")


def _check_table(data: pd.DataFrame) -> None:
    if not isinstance(data, pd.DataFrame):
        raise InputError("The data must be a table (a pandas DataFrame), such as read_survey(path).data.")
    if len(data) > MAX_ROWS:
        raise InputError(f"The data have {len(data):,} rows; the limit is {MAX_ROWS:,}. Analyse a random sample.")


def check_item_options(settings: Settings) -> None:
    check_choice("scoring method", settings.scoring, SCORINGS)
    check_number("The share of items to be answered", settings.min_answered, _SMALLEST_SHARE, 1)


def mean_filled(item: Floats) -> NDArray[np.bool_]:
    """Among whole-number answers, a pile of equal values near their mean."""
    is_between = item % 1 > 0
    whole, between = item[item % 1 == 0], item[is_between]
    is_pile = len(between) > 1 and len(whole) and np.ptp(between) == 0
    return is_between & bool(is_pile and abs(between[0] - whole.mean()) < _NEAR_THE_MEAN * whole.std())


def z_scores(columns: Floats) -> tuple[Floats, Floats]:
    centred = columns - np.nanmean(columns, axis=1, keepdims=True)
    largest = np.nanmax(np.abs(centred), axis=1, keepdims=True)  # keeps the squares from overflowing
    deviation = largest * np.nanstd(centred / largest, axis=1, keepdims=True)
    return centred / deviation, deviation[:, 0]


def _agreement(items: Floats) -> Floats:
    """±1 for each standardised item, such that they all run the same way."""
    answered = np.nan_to_num(items)
    return np.where(first_component(answered @ answered.T) < 0, -1.0, 1.0)


def _keys(items: Floats, names: tuple[str, ...], settings: Settings) -> Floats:
    """−1 for each item that counts in reverse. Items that the user has keyed stay so, and the others follow them."""
    marks = np.array([(name in settings.not_reversed) - (name in settings.reverse) for name in names], float)
    agrees = _agreement(items)
    # With reversed items only, most of the scale decides, as it does when nothing is marked.
    votes = agrees @ marks if (marks > 0).any() else agrees @ np.where(marks < 0, -1, 1)
    # A marked item breaks a tie, or else the first by name: the order of picking must not.
    first = min(range(len(names)), key=lambda at: (not marks[at], str(names[at])))
    return np.where(marks != 0, marks, agrees * (np.sign(votes) or agrees[first] * (marks[first] or 1)))
