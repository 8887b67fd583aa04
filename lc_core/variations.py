"""The verdict again: without each item, without each covariate, without straight-liners, and in each half."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lc_core.base import InputError, Runner, Settings, listing, random_stream, shorten
from lc_core.item_model import fit_item_model
from lc_core.reliability import plausible_models
from lc_core.scores import Items, measure, prepare_items
from lc_core.suspects import try_suspects
from lc_core.verdict import LOOSEST_ALPHA, Findings, Verdict

_MOST_FITS_A_SCALE = 15  # a longer scale loses several items at a time
type _Case = tuple[str, str, pd.DataFrame, Settings]


@dataclass(frozen=True, eq=False)
class Variation:
    label: str
    left_out: str  # in a word, such as "an item"; empty for a random half
    findings: Findings


def vary_verdict(
    data: pd.DataFrame, items: Items, settings: Settings, found: Findings, runner: Runner
) -> list[Variation]:
    """`data` are the rows in use. The suspects are those that were tried; what cannot be analysed is left out."""
    keyed = [*items.xi, *items.eta, *settings.held_items]
    settings = replace(
        settings,
        reverse=items.all_reversed,
        not_reversed=tuple(name for name in keyed if name not in items.all_reversed),
        suspects=tuple(found.verdict.trials),
    )

    def judged(case: _Case) -> Variation | None:
        (label, left_out, rows, own), quiet = case, runner.quiet()
        try:
            prepared = prepare_items(rows, own)
            measurement, model = measure(prepared), fit_item_model(prepared, quiet, with_description=True)
        except InputError:
            return None
        doubts = plausible_models(prepared, Verdict(model, LOOSEST_ALPHA), quiet)
        loosest, trials = Verdict(model, LOOSEST_ALPHA, doubts=doubts), {}
        if loosest.claim.sign and own.suspects:
            trials = try_suspects(rows[prepared.is_used], prepared, loosest, own, quiet)
        verdict = replace(found.verdict, model=model, doubts=doubts, trials=trials)
        return Variation(label, left_out, replace(found, verdict=verdict, measurement=measurement))

    return list(filter(None, runner.map(judged, list(_cases(data, items, settings)))))


def _cases(data: pd.DataFrame, items: Items, settings: Settings) -> Iterator[_Case]:
    for scale in (each for each in (items.xi, items.eta) if len(each) > 2):
        for part in np.array_split(np.arange(len(scale)), min(len(scale), _MOST_FITS_A_SCALE)):
            names = [scale[at] for at in part]
            yield f"Without item{'s' * (len(names) > 1)} {listing(names)}", "an item", data, settings.without(names)
    for name in settings.covariates:
        yield f"Without the covariate {shorten(name)}", "a covariate", data, settings.without([name])
    for name, held in settings.construct_covariates.items():
        yield f"Without the covariate {shorten(name)}", "a covariate", data, settings.without(held)
    if not all(items.singles) and (is_line := _straight_liners(items)).any():
        yield "Without straight-liners", "straight-liners", data[~is_line], settings
    units = np.arange(items.n) if items.sampling.clusters is None else items.sampling.clusters
    is_first = (random_stream(settings.seed, "halves").permutation(units.max() + 1) % 2 == 0)[units]
    yield "In one random half", "", data[is_first], settings
    yield "In the other random half", "", data[~is_first], settings


def _straight_liners(items: Items) -> np.ndarray:
    """Without reversed items, an end of the scale throughout is how people without symptoms answer.

    To leave them out would select on both constructs, and that can fake a direction.
    """
    answer = np.nanmin(items.answers, axis=0)
    is_at_an_end = np.isin(answer, [np.nanmin(items.answers), np.nanmax(items.answers)])
    has_reversed = not set(items.all_reversed).isdisjoint(items.xi + items.eta)
    return (answer == np.nanmax(items.answers, axis=0)) & (has_reversed | ~is_at_an_end)
