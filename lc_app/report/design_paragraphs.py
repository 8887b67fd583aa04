"""The manuscript's sentences on covariates, clusters, the known order, rival columns and groups."""

from lc_app.recipe import Run
from lc_core import Analysis
from lc_core.base import KNOWN_ORDERS, counted, fraction, listed
from lc_core.suspects import MOST_TRIALS
from lc_core.verdict import order_clause, suspect_name


def held_and_clustered(analysis: Analysis) -> list[str]:
    settings, items, sentences = analysis.settings, analysis.items, []
    if settings.covariates:
        sentences.append(f"We held {listed(settings.covariates, 200)} constant in every analysis.")
    for name, held in zip(settings.construct_covariates, items.held, strict=True):
        error = f", ω = {fraction(held.reliability)}), allowing for its measurement error in the item model"
        sentences.append(
            f"We held the construct {name} constant ({counted(len(held.items), 'item')}"
            + (f"{error}; LC and DDA used its mean score." if len(held.items) > 1 else ").")
        )
    if items.clusters is not None:
        sentences.append(
            f"Responses were clustered by {settings.cluster}. The bootstrap therefore resampled whole "
            "clusters, the item "
            "model weighted each response by the inverse of the design effect of its likelihood ratios, and DDA's "
            "tests used one response drawn at random from each cluster."
        )
    return sentences


def known_order(analysis: Analysis) -> str:
    order, names = analysis.settings.known_order, analysis.names
    if order is None:
        return ""
    return f"Because {order_clause(order, names)}, {KNOWN_ORDERS[order].describe(names)} was never accepted."


def suspects_method(analysis: Analysis) -> str:
    return bool(analysis.settings.suspects) * (
        f"An accepted direction was tested again with each of up to {MOST_TRIALS} other variables held constant, those "
        "most closely related to the presumed cause, and was withheld if one of them removed it. That one direction "
        "was ruled out was tested likewise against grouping variables."
    )


def suspects_result(run: Run) -> str:
    verdict, cleared = run.analysis.verdict, run.saved.recipe.not_suspects
    if not verdict.direction.sign:
        return ""
    tried = f"It remained with {listed(map(suspect_name, verdict.trials), 10, 'or')} held constant." * bool(
        verdict.trials
    )
    if run.analysis.settings.n_pairs > 1 or not cleared:
        return tried
    return (
        f"{tried} We did not hold {listed(cleared, 30, 'or')} constant, as we did not regard that as a common cause."
    ).strip()


def groups(run: Run) -> str:
    assert run.groups is not None
    found = run.groups
    verdicts = "; ".join(
        f"{each.direction.describe(each.names)} for {name} (n = {each.n:,})" for name, each in found.groups.items()
    )
    parts = [
        f"Within the {'thirds' if run.settings.thirds else 'levels'} of {found.column} the verdict was {verdicts}."
        * bool(verdicts),
        *(f"We did not analyse “{name}” on its own. {why}" for name, why in found.left_out.items()),
        run.disagreement,
        found.caution,
    ]
    return " ".join(filter(None, parts))
