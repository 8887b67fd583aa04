"""The rest of a file: identifiers that repeat, and columns that could explain a direction."""

from collections.abc import Collection, Iterable, Iterator
from math import inf

import pandas as pd

from lc_core import Survey
from lc_core.base import Suspect
from lc_core.scores import MAX_CATEGORIES, MIN_CLUSTERS
from lc_core.survey import SCALE_TOP, names_a_cluster
from lc_core.suspects import columns_of, is_categories

# A few people who answered twice make no clusters.
_ROWS_IN_A_CLUSTER = 1.1
_FEWEST_ITEMS = 3


def repeating_identifier(survey: Survey, rows: pd.DataFrame, in_use: Collection[str]) -> str | None:
    """The person, or else a school or the like, of which these rows have enough to be clusters."""
    return next((name for name in _repeating(survey, rows, in_use) if rows[name].nunique() >= MIN_CLUSTERS), None)


def few_clusters(survey: Survey, rows: pd.DataFrame, in_use: Collection[str]) -> str | None:
    """One of which they have too few."""
    found = (name for name in _repeating(survey, rows, in_use) if name not in in_use)
    return next((name for name in found if 1 < rows[name].nunique() < MIN_CLUSTERS), None)


def _repeating(survey: Survey, rows: pd.DataFrame, in_use: Collection[str]) -> Iterator[str]:
    person, cluster = survey.respondents.id_column, survey.respondents.cluster_column
    others = [*filter(None, [cluster]), *filter(names_a_cluster, rows.columns)]
    names = [*filter(None, [person]), *(name for name in others if name not in in_use)]
    return (name for name in names if rows[name].nunique() <= rows[name].count() / _ROWS_IN_A_CLUSTER)


def plausible_suspects(survey: Survey, in_use: Collection[str], items: Collection[str]) -> list[Suspect]:
    """Every other amount or set of categories, but no bookkeeping, and nothing that measures the constructs again.

    Each other scale counts as one.
    """
    left_out_items = {
        name
        for names in survey.scales.values()
        if (chosen := next((name for name in names if name in items), None)) is not None
        for name in names
        if _have_the_same_options(survey, name, chosen)
    }
    times = {name: wave.time for name, wave in survey.waves.items() if wave.time is not None}
    first_time = min((times[name] for name in items if name in times), default=inf)
    free = [
        name
        for name, kind in survey.data.dtypes.items()
        if isinstance(name, str)
        and name not in in_use
        and name not in survey.metadata
        and name not in left_out_items
        and {*in_use, *left_out_items}.isdisjoint(survey.copies.get(name, ()))
        and times.get(name, -inf) <= first_time  # what was measured later cannot come before both
        and set(survey.totals.get(name, ())).isdisjoint(items)
        and (kind.kind in "if" or 1 < len(survey.categories.get(name, ())) <= MAX_CATEGORIES)
    ]
    # A yes/no column or an amount can carry a scale's name without being one of its ratings.
    ratings = {
        name for name in free if survey.is_numeric(name) and 2 < len(survey.categories.get(name, ())) <= SCALE_TOP
    }
    scales = [
        own
        for names in survey.scales.values()
        if set(names).isdisjoint(in_use) and len(own := tuple(filter(ratings.__contains__, names))) >= _FEWEST_ITEMS
    ]
    in_scales = {name for scale in scales for name in columns_of(scale)}
    return [*(name for name in free if name not in in_scales), *scales]


def likely_codes(survey: Survey, covariates: Iterable[str]) -> tuple[str, ...]:
    """Sites 1, 2 and 3 lie on no line. Held as categories, a short scale of amounts loses next to nothing."""
    return tuple(name for name in covariates if survey.is_numeric(name) and is_categories(survey.data[name]))


def _have_the_same_options(survey: Survey, first: str, second: str) -> bool:
    """But for one that nobody chose. Two amounts have the same, too."""
    counts = [len(survey.categories.get(name, ())) for name in (first, second)]
    return counts[0] == counts[1] or (min(counts) > 2 and abs(counts[0] - counts[1]) == 1)
