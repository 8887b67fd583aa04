"""The same analysis within each level of a column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Unpack, cast

import numpy as np
import pandas as pd

from lc_core.algorithm import check_settings
from lc_core.analysis import Analysis, analyse_pair
from lc_core.base import (
    AnalysisOptions,
    Direction,
    InputError,
    Ints,
    Names,
    Runner,
    Settings,
    alpha_text,
    check_settled,
    counted,
    from_keywords,
    listing,
    number_text,
    shorten,
)
from lc_core.scores import check_present, prepare_items
from lc_core.verdict import DIRECTIONS

MIN_GROUP_SIZE = 50
MAX_GROUPS = 30


class _GroupOptions(AnalysisOptions, total=False):
    names: Names
    thirds: bool


@dataclass(frozen=True, eq=False)
class GroupAnalysis:
    column: str
    groups: dict[str, Analysis]
    left_out: dict[str, str]  # group: why
    sizes: dict[str, int]  # the usable rows of every group, in their order
    skipped: dict[str, list[str]]  # for each group in which some are constant: those covariates

    def at(self, alpha: float | None = None, names: Names | None = None) -> GroupAnalysis:
        return replace(self, groups={key: each.at(alpha, names) for key, each in self.groups.items()})

    @property
    def caution(self) -> str:
        if not self.groups:
            return f"No group of {shorten(self.column)} could be analysed."
        count, alpha = len(self.groups), next(iter(self.groups.values())).lc.alpha
        skipped = "".join(
            f" For {name}, {listing(constant)} did not vary and was not held constant."
            for name, constant in self.skipped.items()
        )
        return (
            f"This makes {counted(count, 'test')}, one in each group. The verdicts are corrected for their number; "
            f"published LC is not, and keeps α = {alpha_text(alpha)} in each. "
            f"A direction in one group and none in another does not show that the groups differ.{skipped}"
        )

    def conflicts(self, whole: Analysis) -> bool:
        """A direction that is named for a group or for the whole sample is ruled out for another; or each
        direction is the only one left somewhere."""
        results = [whole, *self.groups.values()]
        return len({each.verdict.claim for each in results if each.verdict.claim.sign}) > 1 or any(
            other.verdict.rules_out(each.direction) for each in results for other in results if each.direction.sign
        )

    def disagreement(self, whole: Analysis) -> str:
        """How the verdicts of the groups and of the whole sample differ; empty if they do not."""
        results = [("the whole sample", whole), *self.groups.items()]
        where = {way: [name for name, each in results if each.direction is way] for way in Direction}
        named = [way for way in DIRECTIONS if where[way]]
        start, advice = f"The groups of {shorten(self.column)} disagree", "Do not report one direction for everybody."
        if not named and self.conflicts(whole):
            first, second = (
                f"only {way.describe(whole.names)} for "
                + listing(name for name, each in results if each.verdict.claim is way.reversed)
                for way in DIRECTIONS
            )
            return f"{start} on what is ruled out: {first}, but {second}. {advice}"
        if not named or (len(named) == 1 and not where[Direction.UNDECIDED]):
            return ""
        found = [f"{way.describe(whole.names)} is named for {listing(where[way])}" for way in named]
        against = [name for name, each in results if each.verdict.rules_out(named[0])]
        if self.conflicts(whole):
            told = " and ".join(found) if len(named) > 1 else f"{found[0]}, but is ruled out for {listing(against)}"
            return f"{start}: {told}. {advice}"
        return (
            f"The verdicts by {shorten(self.column)} differ: {found[0]}, and left open for "
            f"{listing(where[Direction.UNDECIDED])}. Smaller samples are often undecided, so the groups "
            "need not differ."
        )


def analyse_groups(
    data: pd.DataFrame,
    xi: Sequence[str],
    eta: Sequence[str],
    group: str,
    *,
    value_labels: dict[Any, str] | None = None,
    **options: Unpack[_GroupOptions],
) -> GroupAnalysis:
    """Run `analyse` in each group of at least 50 usable rows.

    Parameters
    ----------
    group : str
        The column whose values are the groups.
    value_labels : dict, optional
        A name for each of those values.
    thirds : bool
        Split a numeric column into its low, middle and high third instead.
    data, xi, eta, **options
        As in `analyse`.

    Returns
    -------
    GroupAnalysis
        An analysis for each name in `groups`, and a reason for each name in `left_out`.

    Examples
    --------
    >>> data = lc.simulate(n=220).assign(site=["north"] * 200 + ["south"] * 20)
    >>> lc.analyse_groups(data, ["x1", "x2", "x3"], ["y1", "y2", "y3"], "site").left_out
    {'south': 'Only 20 usable rows; a group needs 50.'}
    """
    settings, runner = from_keywords("analyse_groups", options, _GroupOptions, xi=xi, eta=eta, group=group)
    return analyse_each_group(data, settings, runner, value_labels or {})


def analyse_each_group(
    data: pd.DataFrame, settings: Settings, runner: Runner, value_labels: dict[Any, str]
) -> GroupAnalysis:
    check_settings(settings)
    group = cast(str, settings.group)
    check_present(data, [group])
    if group in (*settings.xi, *settings.eta):
        raise InputError(f"“{group}” is one of the items, so it cannot also define the groups.")
    check_settled(data, [group], bool(settings.weights))
    usable = prepare_items(data, _for_rows(data, settings, always=group)).is_used
    found = GroupAnalysis(group, {}, {}, {}, {})
    levels = _thirds(data[group]) if settings.thirds else _levels(data[group], value_labels)
    sizes = {name: int(usable[rows].sum()) for name, rows in levels.items()}
    large = [name for name, size in sizes.items() if size >= MIN_GROUP_SIZE]
    if len(large) > MAX_GROUPS:
        hint = " If it is an amount, split it into thirds." if data[group].dtype.kind in "iuf" else ""
        found.left_out["All groups"] = f"There are {len(levels):,}; at most {MAX_GROUPS} can be compared.{hint}"
        return replace(found, sizes={"All groups": sum(sizes.values())})
    if len(small := sizes.keys() - large) > MAX_GROUPS:
        together = f"{len(small):,} small groups"
        found.left_out[together] = f"None has the {MIN_GROUP_SIZE} usable rows that a group needs."
        sizes = {name: sizes[name] for name in large} | {together: sum(map(sizes.__getitem__, small))}
    for name, stage in zip(large, runner.split(len(large)), strict=True):
        rows = data.iloc[levels[name]]
        own = _for_rows(rows[usable[levels[name]]], settings, always=group)
        own = replace(own, n_pairs=settings.n_pairs * len(large))
        try:
            found.groups[name] = analyse_pair(rows, own, stage)
        except InputError as error:
            found.left_out[name] = str(error)
        else:
            if constant := [each for each in settings.covariates if each not in (*own.covariates, group)]:
                found.skipped[name] = constant
    for name in (name for name in sizes if name in small):
        found.left_out[name] = f"Only {counted(sizes[name], 'usable row')}; a group needs {MIN_GROUP_SIZE}."
    if (unassigned := data[group].isna().to_numpy()).any():
        name = "No answer" if "No answer" not in sizes else f"No answer in {group}"
        found.left_out[name] = f"{counted(int(unassigned.sum()), 'row')} without a group."
        sizes[name] = int(usable[unassigned].sum())
    return replace(found, sizes=sizes)


def _for_rows(rows: pd.DataFrame, settings: Settings, always: str) -> Settings:
    """Without the covariates that are constant in these rows, as the groups' own column is unless it is split."""
    check_present(rows, settings.columns)
    constant = {name for name in settings.covariates if rows[name].nunique() < 2} | (
        set() if settings.thirds else {always}
    )
    return replace(
        settings,
        covariates=tuple(name for name in settings.covariates if name not in constant),
        categorical=tuple(name for name in settings.categorical if name not in constant),
        cluster=None if settings.cluster == always and not settings.thirds else settings.cluster,
    )


def _levels(column: pd.Series, value_labels: dict[Any, str]) -> dict[str, Ints]:
    """The positions of each group's rows, by its name."""
    levels: dict[str, Ints] = {}
    for level, rows in column.groupby(column.to_numpy()).indices.items():
        name = f"{column.name} = {number_text(float(level))}" if isinstance(level, Real) else str(level)
        label = value_labels.get(level)
        levels[label if label and label not in levels else name] = np.asarray(rows)
    return levels


def _thirds(column: pd.Series) -> dict[str, Ints]:
    """Equal values stay together, in the third in which their middle rank lies."""
    if column.dtype.kind not in "iuf":
        raise InputError(f"“{column.name}” holds text, so it cannot be split into thirds. Use its values as groups.")
    third = (3 * (column.rank() - 0.5) // column.count()).to_numpy(float, na_value=np.nan)
    levels: dict[str, Ints] = {}
    for number, word in enumerate(("Low", "Middle", "High")):
        if len(rows := np.flatnonzero(third == number)):
            ends = dict.fromkeys(f"{end:g}".replace("-", "−") for end in column.iloc[rows].agg(["min", "max"]))
            levels[f"{word} {column.name} ({' to '.join(ends)})"] = rows
    return levels
