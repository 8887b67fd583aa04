"""The same analysis within each level of a column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Unpack, cast

import pandas as pd

from lc_core.algorithm import check_settings
from lc_core.analysis import Analysis, analyse_pair
from lc_core.base import BootstrapOptions, InputError, Names, Runner, Settings, alpha_text, counted, from_keywords
from lc_core.scores import check_present, prepare_items

MIN_GROUP_SIZE = 50
MAX_GROUPS = 30
_MOST_LEVELS = 300  # with the groups that are too small


class _AnalysisOptions(BootstrapOptions, total=False):
    statistic: str
    alpha: float
    n_boot: int
    seed: int
    names: Names


@dataclass(frozen=True, eq=False)
class GroupAnalysis:
    column: str
    groups: dict[str, Analysis]
    left_out: dict[str, str]  # group: why

    def at(self, alpha: float | None = None, names: Names | None = None) -> "GroupAnalysis":
        return GroupAnalysis(
            self.column, {key: each.at(alpha, names) for key, each in self.groups.items()}, self.left_out
        )

    @property
    def caution(self) -> str:
        count, alpha = len(self.groups), next(iter(self.groups.values())).lc.alpha
        return (
            f"This makes {counted(count, 'test')}, one in each group, at α = {alpha_text(alpha)} without correction; "
            f"the risk of at least one chance result is up to {1 - (1 - alpha) ** count:.0%}. "
            "A direction in one group and none in another does not show that the groups differ."
        )


def analyse_groups(
    data: pd.DataFrame,
    xi: Sequence[str],
    eta: Sequence[str],
    group: str,
    *,
    value_labels: dict[Any, str] | None = None,
    **options: Unpack[_AnalysisOptions],
) -> GroupAnalysis:
    """Run `analyse` in each group of at least 50 usable rows.

    Parameters
    ----------
    group : str
        The column whose values are the groups.
    value_labels : dict, optional
        A name for each of those values.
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
    settings, runner = from_keywords("analyse_groups", options, _AnalysisOptions, xi=xi, eta=eta, group=group)
    return analyse_each_group(data, settings, runner, value_labels or {})


def analyse_each_group(
    data: pd.DataFrame, settings: Settings, runner: Runner, value_labels: dict[Any, str]
) -> GroupAnalysis:
    check_settings(settings)
    group = cast(str, settings.group)
    check_present(data, [group])
    if group in (*settings.xi, *settings.eta):
        raise InputError(f"“{group}” is one of the items, so it cannot also define the groups.")
    settings = replace(  # within a group the column is constant
        settings,
        covariates=tuple(name for name in settings.covariates if name != group),
        categorical=tuple(name for name in settings.categorical if name != group),
    )
    data = data.reset_index(drop=True)
    usable = data.loc[prepare_items(data, settings).rows, group].value_counts()
    levels = data.groupby(group, observed=True).indices
    if (usable >= MIN_GROUP_SIZE).sum() > MAX_GROUPS or len(levels) > _MOST_LEVELS:
        raise InputError(f"“{group}” has {len(levels):,} values; at most {MAX_GROUPS} groups can be compared.")

    groups: dict[str, Analysis] = {}
    left_out: dict[str, str] = {}
    for (level, rows), stage in zip(levels.items(), runner.split(len(levels)), strict=True):
        name = f"{group} = {float(level):.15g}" if isinstance(level, Real) else str(level)
        if (label := value_labels.get(level)) and label not in (*groups, *left_out):
            name = label
        if (size := usable.get(level, 0)) < MIN_GROUP_SIZE:
            left_out[name] = f"Only {counted(size, 'usable row')}; a group needs {MIN_GROUP_SIZE}."
            continue
        try:
            groups[name] = analyse_pair(data.iloc[rows], settings, stage)
        except InputError as error:
            left_out[name] = str(error)
    if not groups:
        first = next((f" “{name}”: {why}" for name, why in left_out.items()), "")
        raise InputError(f"No group of “{group}” can be analysed.{first}")
    if unassigned := int(data[group].isna().sum()):
        left_out["No answer"] = f"{counted(unassigned, 'row')} without a group."
    return GroupAnalysis(group, groups, left_out)
