"""Rows that are not independent people, found from the cells alone."""

import numpy as np
import pandas as pd
lazy from scipy.special import fdtrc

from lc_core.survey.answers.code_rules import MOST_RATINGS
from lc_core.survey.columns import Column, Numbers, Words
from lc_core.survey.rows.roles import Role, holds_dates, names_a_cluster

_DISTINCT_ROWS = 20  # so many different rows do not come again in the same order by chance
_COLUMNS_AT_ONCE, _SHIFTS_TRIED = 16, 20
_WITNESSES, _ROWS_TRIED, _VALUES_TRIED = 12, 3000, 40
_ROWS_IN_A_CLUSTER = 1.1
_CHANCE, _CHANCE_IF_PLANNED = 0.001, 0.05
_EVEN_COUNTS = 0.25  # variance over mean of the repeats, which is 1 or more where they come by chance
_ALIKE, _ONE_PERSON = 0.1, 0.25  # intraclass correlations


def pasted_again(data: pd.DataFrame) -> np.ndarray:
    """Single rows can be equal by chance, but neither a long run of them, nor all equally often."""
    is_copy, hashes = np.zeros(len(data), bool), np.zeros(len(data), np.uint64)
    for start in range(0, data.shape[1], _COLUMNS_AT_ONCE):
        part = data.iloc[:, start : start + _COLUMNS_AT_ONCE]
        hashes = np.uint64(31) * hashes + pd.util.hash_pandas_object(part, index=False).to_numpy()
        if len(pd.unique(hashes)) > len(data) - _DISTINCT_ROWS:
            return is_copy
    _, first, rows, counts = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    shifts = pd.Series(np.arange(len(rows)) - first[rows]).value_counts().drop(0)
    for shift in shifts[shifts >= _DISTINCT_ROWS].index[:_SHIFTS_TRIED]:
        edges = np.flatnonzero(np.diff(rows[shift:] == rows[:-shift], prepend=False, append=False)).reshape(-1, 2)
        for start, stop in edges[edges[:, 1] - edges[:, 0] >= _DISTINCT_ROWS]:
            is_copy[start + shift : stop + shift] |= len(set(rows[start:stop])) >= _DISTINCT_ROWS
    if len(counts) >= _DISTINCT_ROWS and is_copy.sum() < len(rows) - len(rows) // (times := np.gcd.reduce(counts)):
        return pd.Series(rows).groupby(rows).cumcount().to_numpy() >= counts[rows] // times  # sorted since
    return is_copy


def find_clusters(columns: list[Column], roles: dict[str, Role], rows: np.ndarray) -> tuple[str | None, str | None]:
    """The column that names the person, and one that names a school or the like: rows that share it answer alike."""
    numeric = [each.cells for each in columns if each.name not in roles and isinstance(each.cells, Numbers)]
    answers = [each for each in numeric if 2 < len(each.tally[0]) <= MOST_RATINGS]
    answers = answers if len(answers) > 1 else numeric
    witnesses = answers[:: -(-len(answers) // _WITNESSES) or 1]
    people, clusters = {}, {}
    for column in columns:
        others = [each for each in witnesses if each is not column.cells]
        if len(others) > 1 and (codes := _codes(column)) is not None:
            # Whole clusters, but no more of them than it takes.
            last = max(_VALUES_TRIED, int(column.counts.cumsum().searchsorted(_ROWS_TRIED)))
            tried = np.flatnonzero(rows & (codes[0] >= codes[1][0]) & (codes[0] <= codes[1][: last + 1][-1]))
            groups = codes[1].searchsorted(codes[0][tried])
            alike, p = np.median([_likeness(groups, each.values[tried]) for each in others], axis=0)
            is_planned = column.counts.var() < _EVEN_COUNTS * (column.counts.mean() - 1)
            chance = _CHANCE_IF_PLANNED if is_planned else _CHANCE
            if p < chance and alike >= _ONE_PERSON and not names_a_cluster(column.name):
                people[column.name] = alike, len(column.counts)
            elif p < chance and (alike >= _ALIKE or names_a_cluster(column.name)):
                clusters[column.name] = alike, len(column.counts)
    # A person's age is the same in all of their rows too, but tells fewer people apart.
    person = max(people, key=lambda name: people[name][1], default=None)
    return person, max(clusters, key=clusters.__getitem__, default=None)


def _codes(column: Column) -> tuple[np.ndarray, np.ndarray] | None:
    """Each row's value and the distinct ones, if they could be names: many, repeating, and no fractions or dates."""
    cells = column.cells
    if not MOST_RATINGS < len(column.counts) <= column.counts.sum() / _ROWS_IN_A_CLUSTER or holds_dates(column):
        return None
    if column.counts.std() > column.counts.mean():  # an amount has a few common values and many rare ones
        return None
    if isinstance(cells, Words):
        return cells.positions, np.arange(len(cells.distinct))
    return None if (cells.tally[0] % 1).any() else (cells.values, cells.tally[0])


def _likeness(groups: np.ndarray, answers: np.ndarray) -> tuple[float, float]:
    """The intraclass correlation and its p-value, from how far each group lies off the line between its neighbours.

    Answers go smoothly with an age or a total score, which therefore has none.
    """
    groups, answers = groups[np.isfinite(answers)], answers[np.isfinite(answers)]
    sizes = np.bincount(groups)
    means = np.bincount(groups, answers) / sizes.clip(1)
    squares = ((answers - means[groups]) ** 2).sum()
    means, sizes = means[sizes > 0], sizes[sizes > 0]
    if len(sizes) <= MOST_RATINGS or (spare := len(answers) - len(sizes)) < MOST_RATINGS:
        return 0.0, 1.0
    within, weights = max(squares / spare, 1e-12), 1 / np.convolve(1 / sizes, [1, 4, 1], "valid")
    ratio = np.mean(weights * np.diff(means, 2) ** 2) / within
    between = max(ratio - 1, 0) / (6 * weights.mean())
    return between / (between + 1), float(fdtrc(len(weights) / 2, spare, ratio))
