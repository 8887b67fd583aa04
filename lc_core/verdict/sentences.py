"""Every sentence of the verdict. Each takes the constructs' names, then the facts of its note."""

import math
from typing import Any

from lc_core.base import (
    KNOWN_ORDERS,
    Direction,
    Names,
    Suspect,
    Wording,
    confidence,
    decimal,
    fraction,
    listed,
    quoted,
    shorten,
)
from lc_core.item_model import RIVALS, Description
from lc_core.scores import CAUTIONS
from lc_core.verdict.checks import lower_limit
from lc_core.verdict.relation import effect_answer, effect_headline


def rough_chance(chance: float) -> str:
    """No finer than real samples bear out."""
    return "90% or more" if chance >= 0.9 else f"about {max(round(10 * chance), 1) * 10}%"


def repeated(names: Names, claim: Direction, is_named: bool) -> str:
    return "name this direction again" if is_named else f"rule out {claim.reversed.describe(names)} again"


def styles_sentence(description: Description) -> str:
    styles = description.styles
    found = []
    if styles.extremity:
        found.append(
            f"People differ in how far out on the scales they answer: a typical extreme responder goes "
            f"{decimal(math.exp(styles.extremity))} times as far as the average person (SD "
            f"{fraction(styles.extremity)})."
        )
    if styles.has_straight_liners:
        found.append(f"About {styles.straight_liners:.0%} answer at one level throughout, or in another fixed pattern.")
    if not found:
        return "The answers show no extreme responding, and no more straight-liners than honest answers would give."
    return (
        f"{' '.join(found)} The model allows for that. The latent correlation is "
        f"{fraction(description.correlation.value)} with that allowance, and {fraction(description.plain_correlation)} "
        "without."
    )


def _effect(direction: Direction, names: Names) -> str:
    return "{} on {}".format(*direction.cause_and_effect(names))


def _closeness(names: Names, claim: Direction, path: float) -> str:
    return f"at least {lower_limit(path)} with {claim.cause_and_effect(names)[0]}"


def _phrases(rivals: list[str]) -> str:
    return ", or ".join(RIVALS[name].phrase for name in rivals)


def _favoured(names: Names, claim: Direction, path: float | None, left: list[str]) -> str:
    close = (
        ""
        if path is None
        else f" To fit about as well, a common cause would have to correlate {_closeness(names, claim, path)}."
    )
    possible = f" Fitting worse, but not ruled out: {_phrases(left)}." if left else ""
    return (
        f"A linear effect of {_effect(claim, names)} fits the answers better than its reverse, a common cause or "
        f"bent response scales.{close}{possible} This is evidence under the model's assumptions, not proof."
    )


def _one_ruled_out(names: Names, claim: Direction, path: float | None, left: list[str]) -> str:
    cause, effect = claim.cause_and_effect(names)
    close = "" if path is None else f" (to fit well, it would have to correlate {_closeness(names, claim, path)})"
    return (
        f"A linear effect of {_effect(claim.reversed, names)}, with nothing else at work, does not fit the answers. "
        f"{effect} may still affect {cause} beside a common cause, a curve or an effect the other way. "
        f"{claim.describe(names)} fits, but not clearly better than every rival: what remains beside it is a common "
        f"cause{close}{', or ' if left else ''}{_phrases(left)}."
    )


def _rival_fits(names: Names, rival: str, how: str) -> str:
    phrase, so = RIVALS[rival].phrase, "So the answers neither name a direction nor rule one out."
    if how == "worse":
        return (
            f"A true linear effect would lead {phrase} by far more than it does here. Something that the model "
            f"leaves out, such as a common cause beside an effect, may shape these data. {so}"
        )
    fits = "better than" if how == "better" else "about as well as"
    return f"What fits {fits} a linear effect: {phrase}. {so} {RIVALS[rival].meaning}"


def order_clause(order: str, names: Names) -> str:
    why = {"first": "came first", "assigned": "was assigned", "fixed": "is fixed"}[order.split()[1]]
    return f"{KNOWN_ORDERS[order].cause_and_effect(names)[1]} {why}"


def suspect_name(suspect: Suspect) -> str:
    return (
        f"the scale {shorten(suspect[0])}…{shorten(suspect[-1])}"
        if isinstance(suspect, tuple)
        else f"“{shorten(suspect)}”"
    )


def _withheld(names: Names, claim: Direction, suspects: list[Suspect], is_named: bool) -> str:
    it = "it" if len(suspects) == 1 else "one of them"
    found = f"point to {claim.describe(names)}" if is_named else f"speak against {claim.reversed.describe(names)}"
    return (
        f"Taken alone, the two constructs {found}, but not once {listed(map(suspect_name, suspects), joint='or')} is "
        f"held constant. If {it} comes before both constructs, it can fake or reverse a direction, and rule out the "
        "true one: add it as a covariate. Holding a consequence or another measure of a construct constant hides a "
        f"true direction too; if that is all it is, the data do {found}."
    )


def _known_order(names: Names, order: str) -> str:
    said = f"{order_clause(order, names)}, so {KNOWN_ORDERS[order].describe(names)} is impossible."
    if order.endswith("assigned"):
        return f"{said} If that was at random, your design itself shows any relation to be its effect."
    return said


def _reliability(names: Names, sides: list[int], is_stated: bool) -> str:
    columns, start = listed(names[side] for side in sides), "The error in a single column looks like a common cause."
    if is_stated:
        return f"{start} Were {columns} only .1 more reliable than stated, the result would change; so it is withheld."
    return (
        f"{start} What these answers rule out changes with that error, so nothing is said of the direction, and the "
        f"correlation may be understated. State the reliability of {columns}, or that it is a quantity such as hours."
    )


HEADLINES: Wording = frozendict(
    {
        "favoured": lambda names, claim, **_: f"The data favour {claim.describe(names)}",
        "one ruled out": lambda names, claim, **_: (
            f"Undecided, but {claim.reversed.describe(names)} alone cannot explain these data"
        ),
        "rival fits": lambda names, rival, how: (
            "Undecided: "
            + {
                "better": RIVALS[rival].finding,
                "alike": f"no direction fits clearly better than {RIVALS[rival].phrase}",
                "worse": "a linear effect fits less well than a true one would",
            }[how]
        ),
        "withheld": lambda names, claim, suspects, is_named: (
            f"Undecided: {suspect_name(suspects[0]) if len(suspects) == 1 else 'other columns'} could explain the "
            f"{'direction' if is_named else 'result'}"
        ),
        "against the order": lambda names, **_: "Undecided: the method's assumptions fail on these data",
        "neither": lambda names, better: f"Neither direction fits: {RIVALS[better[0]].finding}",
        "too little": lambda names, **_: "Undecided: too little information",
        "normal": lambda names: "Undecided: both constructs look normal",
        "unrelated": lambda names, **_: f"Undecided: {names[0]} and {names[1]} are not detectably related",
        "effect": effect_headline,
        "reliability": lambda names, sides, **_: (
            f"Undecided: it depends on the reliability of {listed(names[side] for side in sides)}"
        ),
        "not converged": lambda names: "Undecided: the item model did not converge",
    }
)
ANSWERS: Wording = frozendict(
    {
        "favoured": _favoured,
        "one ruled out": _one_ruled_out,
        "withheld": _withheld,
        "against the order": lambda names, claim, order: (
            f"The answers fit {claim.describe(names)} far better than the reverse, but {order_clause(order, names)}, "
            "so that is impossible. Something that the model leaves out, such as a common cause or a curve, shapes "
            "these data. So nothing is ruled out by them."
        ),
        "neither": lambda names, better: (
            "A linear effect is ruled out both ways. "
            f"What fits better: {_phrases(better)}. {RIVALS[better[0]].meaning} "
            "More respondents would not make a linear effect fit."
        ),
        "rival fits": _rival_fits,
        "too little": lambda names, n, looks_normal: (
            f"With {n:,} respondents, neither direction can be ruled out."
            + (" Nor can the constructs be told from normal ones, which show no direction." if looks_normal else "")
        ),
        "normal": lambda names: (
            "Once the response scales are allowed for, neither construct can be told from a normal one. Between normal "
            "constructs a direction leaves no trace, and no number of respondents would decide it; a slight departure "
            "from normal would take several times this sample. An experiment or a second wave could settle it."
        ),
        "unrelated": lambda names, low, high, alpha: (
            f"Their latent correlation lies between {fraction(low)} and {fraction(high)} ({confidence(alpha)} "
            "interval). Without a relation there is no direction to find."
        ),
        "effect": effect_answer,
        "reliability": _reliability,
        "not converged": lambda names: (
            "Its fits cannot be compared, so no direction is named and nothing is ruled out. Look for items that are "
            "copies of each other, that almost everybody answers alike, or that do not belong to their construct."
        ),
    }
)
ADVICE: Wording = frozendict(
    {
        "repeat": lambda names, chance, **claim: (
            f"The chance that a new sample of this size would {repeated(names, **claim)} is put at "
            f"{rough_chance(chance)}."
        ),
        "curve leads": lambda names, lead, limit: (
            f"Allowing a curved or uneven effect improves the fit by {decimal(lead)}, which is no clear gain: that "
            f"would take {decimal(limit, 0)}."
        ),
        "larger sample": lambda names, n: (
            f"If a linear effect is true as fitted, roughly {n:,} respondents would show its direction in four studies "
            "of five; that number can be off twofold."
        ),
        "large enough": lambda names: (
            "If there were a linear effect, a sample of this size would usually have shown its direction."
        ),
        "no practical sample": lambda names, most: (
            f"As fitted, a linear effect is so like its rivals that {most:,} respondents would probably not show it."
        ),
        "usual sample": lambda names, n: (
            f"A clearly skewed or flat construct usually takes {n:,} or more to show a direction; with normal ones, "
            "no number would do."
        ),
        "better items": lambda names, sides: (
            f"More items for {listed(names[side] for side in sides)} would lower the number needed."
        ),
        "covariate": lambda names: "If you measured a likely common cause, add it as a covariate.",
        "alone": lambda names, claim, pairs: (
            f"On its own, {claim.describe(names)} would be named; as one of {pairs} analyses it needs more evidence."
        ),
        "survived": lambda names, suspects: (
            f"The direction remains when {listed(map(suspect_name, suspects), joint='or')} is held constant."
        ),
        "known order": _known_order,
        "sampling": lambda names, rows, worth: (
            f"Because of how they were sampled, the {rows:,} rows count as about {worth:,} respondents."
        ),
        "only totals": lambda names, sides: (
            "With only one rating or total for each construct, little can be decided: their items would help."
            if len(sides) > 1
            else f"One rating or total can seldom be shown to be a cause: the items of {names[sides[0]]} would help."
        ),
    }
)


def _misled(names: Names, crowding: dict[str, Any] | None) -> str:
    if crowding is None:
        return ""
    return (
        f"; {crowding['share']:.0%} of answers on {names[crowding['side']]} are at the {crowding['end']} option, "
        "which LC can mistake for a skewed cause"
    )


COMPARISONS: Wording = frozendict(
    {
        "lc misses": lambda names: (
            "Published LC stays undecided, because it sees only the scores, with their error and their response scales."
        ),
        "dda points": lambda names, pointed, count, is_as_lc: (
            f"DDA points that way too in {count} of its 3 tests, from the same scores."
            if is_as_lc
            else f"DDA points to {pointed.describe(names)} in {count} of its 3 tests; it sees only the scores, "
            "in which floors, error and common causes leave the same trace."
        ),
        "dda suspects": lambda names, count: (
            f"DDA suspects a common cause in {count} of its 3 tests, but floors, curves and error in the scores also "
            "make it reject both directions."
        ),
        "dda misses": lambda names: "DDA's tests mostly stay undecided; they see only the scores.",
        "lc impossible": lambda names, published: (
            f"Published LC points to {published.describe(names)}, which is impossible: its assumptions fail on these "
            "data."
        ),
        "lc withheld": lambda names, published: (
            f"Published LC points to {published.describe(names)} too, and is open to the same doubt."
        ),
        "lc unchecked": lambda names, published: (
            f"Published LC points to {published.describe(names)}, but that cannot be checked against its rivals here."
        ),
        "lc shapeless": lambda names, published: (
            f"Published LC points to {published.describe(names)}, but with such a column that is no evidence."
        ),
        "lc ruled out": lambda names, published, crowding: (
            f"Published LC points to {published.describe(names)} from the scores, but the answers themselves rule that "
            f"out{_misled(names, crowding)}."
        ),
        "lc unconfirmed": lambda names, published, crowding: (
            f"Published LC points to {published.describe(names)} from the scores, but the answers themselves do not "
            f"confirm that{_misled(names, crowding)}."
        ),
    }
)
WARNINGS: Wording = frozendict(
    {
        **CAUTIONS,
        "weak items": lambda names, side, items, below: (
            f"In the item model, which allows for floors, {names[side]} has weak items: {quoted(items)} (loadings "
            f"under {fraction(below)})."
        ),
        "two states": lambda names, claim: (
            "Respondents fall into two clusters on {0}. That looks the same whether {0} is the cause, or a state that "
            "people enter when {1} passes a threshold.".format(*claim.cause_and_effect(names))
        ),
        "one thing": lambda names, r: (
            f"{names[0]} and {names[1]} correlate {fraction(r)} once error is removed, so the two sets of items may "
            "measure one thing. A direction between them would then mean little."
        ),
    }
)
