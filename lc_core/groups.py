"""The same analysis within each level of a column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from threading import Event
from typing import Any

import pandas as pd

from lc_core.analysis import Analysis, analyse
from lc_core.columns import check_present
from lc_core.direction import Names
from lc_core.errors import InputError
from lc_core.items import ItemOptions, as_names, prepare_items
from lc_core.parallel import Runner
from lc_core.wording import alpha_text, counted

MIN_GROUP_SIZE = 50
MAX_GROUPS = 30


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
    progress: Callable[[float], None] | None = None,
    cancel: Event | None = None,
    **settings: Any,
) -> GroupAnalysis:
    """Run `analyse`, with the given settings, in each group of at least 50 usable rows."""
    check_present(data, [group])
    if group in (*xi, *eta):
        raise InputError(f"“{group}” is one of the items, so it cannot also define the groups.")
    for role in ("covariates", "categorical"):  # within a group the column is constant
        settings[role] = [name for name in as_names(settings.get(role)) if name != group]
    options = {name: value for name, value in settings.items() if name in ItemOptions.__annotations__}
    data = data.reset_index(drop=True)
    usable = data.loc[prepare_items(data, xi, eta, **options).rows, group].value_counts()
    levels = data.groupby(group, observed=True).indices
    if (usable >= MIN_GROUP_SIZE).sum() > MAX_GROUPS or len(levels) > 10 * MAX_GROUPS:
        raise InputError(f"“{group}” has {len(levels):,} values; at most {MAX_GROUPS} groups can be compared.")

    groups: dict[str, Analysis] = {}
    left_out: dict[str, str] = {}
    for (level, rows), stage in zip(levels.items(), Runner(progress).split(len(levels)), strict=True):
        name = f"{group} = {float(level):.15g}" if isinstance(level, Real) else str(level)
        if (label := (value_labels or {}).get(level)) and label not in (*groups, *left_out):
            name = label
        if (size := usable.get(level, 0)) < MIN_GROUP_SIZE:
            left_out[name] = f"Only {counted(size, 'usable row')}; a group needs {MIN_GROUP_SIZE}."
            continue
        try:
            groups[name] = analyse(data.iloc[rows], xi, eta, progress=stage.progress, cancel=cancel, **settings)
        except InputError as error:
            left_out[name] = str(error)
    if not groups:
        first = next((f" “{name}”: {why}" for name, why in left_out.items()), "")
        raise InputError(f"No group of “{group}” can be analysed.{first}")
    if unassigned := int(data[group].isna().sum()):
        left_out["No answer"] = f"{counted(unassigned, 'row')} without a group."
    return GroupAnalysis(group, groups, left_out)
