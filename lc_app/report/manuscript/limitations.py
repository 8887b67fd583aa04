"""Limitations: the assumptions, and the warnings that apply to these data."""

from collections.abc import Sequence

from lc_app.report.manuscript.prose import joined, series, spelled
from lc_app.runs.pair import Run
from lc_core.base import Wording, fraction
from lc_core.verdict import DIRECTIONS

_ASSUMPTIONS = (
    "These analyses infer direction from the shapes of distributions, and cannot replace an experiment. They assume a "
    "linear effect that is the same for everyone, with no unmeasured common cause, feedback, selection into the "
    "sample, or errors that the scales share."
)
_OF_AN_EXPERIMENT = (
    "The estimate is an effect only if the assignment was random, and if it had no bearing on who was left out. It "
    "does not show by what route the effect runs."
)
# Each takes the names first.
_WARNINGS: Wording = frozendict(
    {
        "one thing": lambda names, r: (
            f"{names[0]} and {names[1]} correlated {fraction(r)} at the latent level, so their items may measure "
            "one construct."
        ),
        "two states": lambda names, claim: (
            "Respondents formed two clusters on {0}, which is also expected if {0} is a state that people enter when "
            "{1} passes a threshold.".format(*claim.cause_and_effect(names))
        ),
        "wild": lambda names, side, count, beyond: (
            f"The scores on {names[side]} included {spelled(count, 'value')} more than {spelled(beyond)} standard "
            "deviations from the mean, which can dominate LC and DDA."
        ),
        "mean filled": lambda names, items: (
            f"Missing answers on {spelled(len(items), 'item')} had apparently been replaced by the mean; only the item "
            "model treated them as missing."
        ),
        "dimensions": lambda names, side, found: (
            f"One factor did not fully account for the items of {names[side]}, although the models assume that it does."
        ),
        "overlap": lambda names, pairs: (
            f"Items of {names[0]} and {names[1]} had residual correlations of up to {fraction(abs(pairs[0].size))} "
            f"({pairs[0].first} with {pairs[0].second}), so the scales may overlap in content."
        ),
        "far out": lambda names, side, count: (
            f"The item model treated {spelled(count, 'extreme value')} of {names[side]} as missing."
        ),
        "no weight": lambda names, **_: "",  # among the exclusions
        "opposed items": lambda names, side, items: (
            f"As keyed, {spelled(len(items), 'item')} of {names[side]} correlated negatively with the others."
        ),
        "weak items": lambda names, side, items, below: (
            f"{names[side]} had {spelled(len(items), 'item')} with a loading below {fraction(below)}, which "
            "lowers power."
        ),
        "unreliable": lambda names, side, omega: (
            f"{names[side]} was measured with low reliability (ω = {fraction(omega)}), which lowers power."
        ),
        "single item": lambda names, side: (
            f"{names[side]} was a single variable of unknown reliability, so its correlations may be understated."
        ),
        "small sample": lambda names, n: f"With {n} cases, power was low.",
    }
)
_OF_THE_DATA: Wording = frozendict(
    {
        "only previews": lambda count: "The data were previews or tests of the survey, not real responses.",
        "repeats kept": lambda count, column: (
            f"We treated cases as independent, although {spelled(count)} had the same identifier as an earlier one."
        ),
        "nested": lambda column, count: (
            f"We treated cases as independent, although they fell into {count:,} units of {column}."
        ),
        "few clusters": lambda column, count: (
            f"We did not control for {column}, although the cases fell into {spelled(count)} units of it."
        ),
        "ends dropped": lambda count: (
            f"Of the excluded straight-liners, {count:,} answered at an end of the scale. If they did so honestly, the "
            "exclusion selected on both constructs, which can produce a false direction."
        ),
        "imputations": lambda **_: (
            "Only one of the stacked copies of the data was analysed, so the imputations were not pooled."
        ),
    }
)


def limitations(runs: Sequence[Run]) -> list[str]:
    found: dict[object, str] = {}
    crowded: dict[str, str] = {}
    for run in runs:
        analysis, measurement = run.analysis, run.analysis.measurement
        limits = measurement.weaknesses + measurement.obstacles
        others = [note for note in limits if note.kind in ("single item", "small sample")]
        for name, scale in zip(analysis.names, measurement.scales, strict=True):
            if scale.is_crowded and len(scale.items) > 1:
                crowded.setdefault(name, "{}: {share:.0%} at the {end}".format(name, **scale.crowding))
        for note in analysis.findings.warnings + others:
            # A construct on a map is in many pairs, and is spoken of once.
            pair = () if note.kind == "small sample" else analysis.names
            about = analysis.names[note.facts["side"]] if "side" in note.facts else pair
            found.setdefault((note.kind, about), note.worded(_WARNINGS, analysis.names))
        found |= {note.kind: note.worded(_OF_THE_DATA) for note in run.handling if note.kind in _OF_THE_DATA}
    analyses = [run.analysis for run in runs]
    causes = dict.fromkeys(
        each.direction.cause_and_effect(each.names)[0] for each in analyses if each.verdict.direction.sign
    )
    paragraph = joined(
        _OF_AN_EXPERIMENT if all(each.findings.is_randomised for each in analyses) else _ASSUMPTIONS,
        causes
        and f"The item model cannot detect a common cause that is very closely related to {series(causes, 'or')}.",
        any(each.verdict.rules_out(way) for each in analyses for way in DIRECTIONS)
        and "A direction that was ruled out may still operate beside a common cause or in a non-linear form.",
        any(each.model is not None for each in analyses)
        and "The item model's error rates are known only from the software's own validation, and it has not been "
        "peer reviewed.",
        crowded
        and f"Many answers were at an end of the response scale ({'; '.join(crowded.values())}), which can distort the "
        "analyses of scores and lowers the item model's power.",
        *found.values(),
    )
    return [paragraph]
