"""Every pair of several constructs: a map of which leads to which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Unpack

import pandas as pd

from lc_core.algorithm import check_settings
from lc_core.analysis import Analysis, analyse_pair
from lc_core.base import (
    AnalysisOptions,
    Constructs,
    Estimate,
    InputError,
    Names,
    Runner,
    Settings,
    as_constructs,
    check_keywords,
    check_number,
    check_settled,
    for_stdout,
    fraction,
    from_keywords,
    listed,
    quoted,
)
from lc_core.item_model import latent_correlation
from lc_core.scores import check_present, prepare_items
from lc_core.suspects import columns_of
from lc_core.verdict import EXPLANATIONS, rough_chance

FEWEST_CONSTRUCTS, MOST_CONSTRUCTS = 3, 12
NEGLIGIBLE = 0.1  # a correlation below Cohen's "small"
_SET_FOR_EACH_PAIR = ("known_order", "n_pairs")


@dataclass(frozen=True, eq=False)
class Link:
    analysis: Analysis
    # For a decided pair: its latent correlation with each other construct held constant. None if that fit failed.
    held: dict[str, Estimate | None] = field(default_factory=dict)

    @property
    def explained_by(self) -> list[str]:
        """The constructs that leave nothing of the link to speak of. Each may lie between the two, or behind both."""
        sign, alpha = (1 if self.analysis.latent_correlation > 0 else -1), self.analysis.lc.alpha
        return [
            name
            for name, left in self.held.items()
            if left and (sign * left.value < NEGLIGIBLE or min(sign * end for end in left.interval(alpha)) <= 0)
        ]

    @property
    def is_direct(self) -> bool:
        return bool(self.analysis.direction.sign) and all(self.held.values()) and not self.explained_by

    @property
    def survival(self) -> str:
        """In words; empty for an undecided pair."""
        claim = self.analysis.direction.describe(self.analysis.names)
        if self.analysis.findings.is_randomised:
            return f"{claim} rests on the design. {self.analysis.answer}" if self.analysis.direction.sign else ""
        if not self.held:
            return ""
        left = {name: each.value for name, each in self.held.items() if each}
        if gone := self.explained_by:
            values = listed((f"{name} held constant (partial r = {fraction(left[name])})" for name in gone), joint="or")
            return (
                f"{claim} is not shown to be direct: little or nothing of the relation is left with {values}. "
                f"{listed(gone, joint='or')} may lie between the two, or behind both."
            )
        if not self.is_direct:
            return f"{claim} could not be tested with {listed(self.held.keys() - left)} held constant."
        weakest = min(left, key=lambda name: abs(left[name]))
        return (
            f"{claim} may be direct: the two stay related with each other construct held constant, least so with "
            f"{weakest} (partial r = {fraction(left[weakest])})."
        )


@dataclass(frozen=True, eq=False)
class PairMap:
    constructs: Constructs
    links: dict[Names, Link]
    left_out: dict[Names, str]  # pair: why

    @property
    def table(self) -> pd.DataFrame:
        """A row for each pair. `direct` says whether a direction's link survives every other construct."""
        rows = []
        for pair in combinations(self.constructs, 2):
            row = {"xi": pair[0], "eta": pair[1], "direction": "undecided", "direct": False}
            if link := self.links.get(pair):
                found = link.analysis
                row |= {
                    "direction": found.direction.value,
                    "direct": link.is_direct,
                    "explained_by": link.explained_by,
                    "n": found.n,
                    "latent_correlation": found.latent_correlation,
                    "lc": found.lc.direction.value,
                    "ruled_out": [name for name in EXPLANATIONS if found.explanations[name].ruled_out],
                    "chance_of_repeating": found.chance_of_repeating,
                }
            rows.append(row | {"headline": link.analysis.headline if link else self.left_out[pair]})
        return pd.DataFrame(rows)

    @property
    def headline(self) -> str:
        decided = sum(bool(link.analysis.direction.sign) for link in self.links.values())
        count = len(self.links) + len(self.left_out)
        if not decided:
            return f"None of the {count} pairs shows a direction"
        return f"{decided} of the {count} pairs {'shows' if decided == 1 else 'show'} a direction"

    @property
    def false_hubs(self) -> dict[str, list[str]]:
        """Each construct that published LC alone makes the cause of most others, with those others."""
        return {name: effects for name in self.constructs if (effects := self._unbacked_effects(name))}

    @property
    def warnings(self) -> list[str]:
        hubs = [
            f"Published LC makes {name} the cause of {listed(effects, MOST_CONSTRUCTS)}, and the verdict backs "
            "none of that. The shape of a construct's own score can do this whatever it is paired with, so do not "
            "read it as a hub."
            for name, effects in self.false_hubs.items()
        ]
        return hubs + [
            f"{first} and {second} were not analysed. {why}" for (first, second), why in self.left_out.items()
        ]

    def __str__(self) -> str:
        lines = [f"{self.headline}, with the verdict corrected for their number."]
        for (first, second), link in self.links.items():
            found, chance = link.analysis, link.analysis.chance_of_repeating
            again = "" if chance is None else f" (would repeat: {rough_chance(chance)})"
            lines.append(
                f"  {first} and {second} (n = {found.n:,}, latent r = {fraction(found.latent_correlation)}; "
                f"published LC: {found.lc.direction.describe(found.names)}): {found.headline}{again}. "
                f"{link.survival}".rstrip()
            )
        return for_stdout("\n".join([*lines, *self.warnings]))

    def _unbacked_effects(self, name: str) -> list[str]:
        """LC reads direction from the scores' shapes, so one odd score can seem to cause everything."""
        own = [(link.analysis, pair.index(name)) for pair, link in self.links.items() if name in pair]
        signs = [found.lc.direction.sign * (-1) ** side for found, side in own]
        unbacked = [
            found.names[1 - side]
            for (found, side), sign in zip(own, signs, strict=True)
            if sign > 0 and not found.direction.sign and not found.findings.is_randomised
        ]
        return [] if -1 in signs or len(unbacked) < 2 or 2 * len(unbacked) <= len(own) else unbacked


def analyse_pairs(
    data: pd.DataFrame,
    constructs: Mapping[str, Sequence[str]],
    *,
    times: Mapping[str, float] | None = None,
    **options: Unpack[AnalysisOptions],
) -> PairMap:
    """Run `analyse` on every pair of 3 to 12 constructs, with the verdict corrected for the number of pairs.

    Parameters
    ----------
    constructs : dict of str to list of str
        Each construct's name and items.
    times : dict of str to float, optional
        When some of them were measured. No direction then runs back in time.
    data, **options
        As in `analyse`, but for `names`, `known_order` and `n_pairs`.

    Returns
    -------
    PairMap
        A `table` with a row for each pair, the `warnings`, and `links[xi, eta].analysis`.

    Examples
    --------
    >>> data = lc.simulate("skewed", n=3000).join(lc.simulate("normal", n=3000, seed=1).add_prefix("z"))
    >>> scales = {"Stress": ["x1", "x2", "x3"], "Sleep": ["y1", "y2", "y3"], "Diet": ["zx1", "zx2", "zx3"]}
    >>> lc.analyse_pairs(data, scales, n_boot=200).table["direction"].tolist()
    ['xi->eta', 'undecided', 'undecided']
    """
    check_keywords(
        "analyse_pairs", options, (name for name in AnalysisOptions.__annotations__ if name not in _SET_FOR_EACH_PAIR)
    )
    settings, runner = from_keywords("analyse_pairs", options, AnalysisOptions)
    return analyse_each_pair(data, as_constructs(constructs), times or {}, settings, runner)


def check_constructs(constructs: Constructs, times: Mapping[str, float]) -> None:
    if not FEWEST_CONSTRUCTS <= len(constructs) <= MOST_CONSTRUCTS:
        raise InputError(f"A map takes {FEWEST_CONSTRUCTS} to {MOST_CONSTRUCTS} constructs, not {len(constructs)}.")
    if empty := [name for name, items in constructs.items() if not items]:
        raise InputError(f"Choose the items of {quoted(empty)}.")
    for (first, own), (second, other) in combinations(constructs.items(), 2):
        if shared := [name for name in own if name in other]:
            raise InputError(f"{quoted(shared)} cannot measure both {first} and {second}. Remove it from one of them.")
    if unknown := [name for name in times if name not in constructs]:
        raise InputError(f"A time is given for {quoted(unknown)}, which is not one of the constructs.")
    for name, time in times.items():
        check_number(f"The time of {name}", time, -1e9, 1e9)


def settings_of_pair(pair: Names, constructs: Constructs, times: Mapping[str, float], settings: Settings) -> Settings:
    xi, eta = (constructs[name] for name in pair)
    first, second = (times.get(name) for name in pair)
    order = (
        None if first is None or second is None or first == second else "xi first" if first < second else "eta first"
    )
    in_use, mapped = {*xi, *eta, *settings.held_items}, {name for items in constructs.values() for name in items}
    return replace(
        settings.with_single_columns(
            [name for name in settings.described_columns if name in in_use or name not in mapped]
        ),
        xi=xi,
        eta=eta,
        names=pair,
        known_order=order,
        n_pairs=len(constructs) * (len(constructs) - 1) // 2,
        reverse=tuple(name for name in settings.reverse if name in in_use or name not in mapped),
        not_reversed=tuple(name for name in settings.not_reversed if name in in_use or name not in mapped),
    )


def analyse_each_pair(
    data: pd.DataFrame, constructs: Constructs, times: Mapping[str, float], settings: Settings, runner: Runner
) -> PairMap:
    check_settings(settings)
    check_constructs(constructs, times)
    mapped = [name for items in constructs.values() for name in items]
    others = [*settings.columns, *(name for each in settings.suspects for name in columns_of(each))]
    check_present(data, mapped + others)
    if twice := [name for name in others if name in mapped]:
        raise InputError(f"{quoted(twice)} measures a construct of the map, so it cannot have another role as well.")
    check_settled(data, mapped, bool(settings.weights))
    quiet = runner.quiet()

    def analysed(pair: Names) -> Analysis | str:
        try:
            return analyse_pair(data, settings_of_pair(pair, constructs, times, settings), quiet)
        except InputError as error:
            return str(error)

    def left_given(task: tuple[Names, str]) -> Estimate | None:
        own, other = links[task[0]].analysis.settings, task[1]
        # The space keeps the name apart from that of a construct that is held already.
        said = settings.with_single_columns([*own.columns, *constructs[other]]).reliability
        wider = replace(
            own, reliability=said, construct_covariates=own.construct_covariates | {f"{other} ": constructs[other]}
        )
        try:
            return latent_correlation(prepare_items(data, wider), quiet)
        except InputError:
            return None

    # A pair to a thread keeps the cores busier than the stages of one pair can.
    pairs = list(combinations(constructs, 2))
    found = dict(zip(pairs, runner.part(0, 0.85).map(analysed, pairs), strict=True))
    links = {pair: Link(each) for pair, each in found.items() if isinstance(each, Analysis)}
    if not links:
        raise InputError(str(found[pairs[0]]))
    decided = [pair for pair, link in links.items() if link.analysis.verdict.direction.sign]
    tasks = [(pair, other) for pair in decided for other in constructs if other not in pair]
    for (pair, other), left in zip(tasks, runner.part(0.85, 1).map(left_given, tasks), strict=True):
        links[pair].held[other] = left
    return PairMap(constructs, links, {pair: each for pair, each in found.items() if isinstance(each, str)})
