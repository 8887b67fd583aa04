"""The relation itself in words, whatever the verdict. Each sentence takes the constructs' names first."""

from lc_core.base import Estimate, Names, confidence, decimal, fraction
from lc_core.item_model import Curve


def curve_sentence(names: Names, side: int, curve: Curve, *, is_past: bool = False) -> str:
    """`side` is the predictor's."""
    x, y, be = names[side], names[1 - side], "was" if is_past else "is"
    moves = (("falls", "rises"), ("fell", "rose"))[is_past][curve.rises]
    shape = {
        "flat": f"{y} {be} on average about the same at every level of {x}",
        "straight": f"{y} {moves} with {x}, with no clear bend",
        "U": f"{y} {be} higher at both ends of {x} than in between (a U)",
        "inverted U": f"{y} {be} lower at both ends of {x} than in between (an inverted U)",
    }.get(curve.form, f"{y} {moves} with {x} along a curve, most steeply at {curve.form} values of {x}")
    if curve.widening == 1:
        return f"{shape}."
    wide, narrow = ("high", "low")[:: 1 if curve.widening > 1 else -1]
    ratio = decimal(max(curve.widening, 1 / curve.widening))
    return f"{shape}. Its spread {be} {ratio} times as large at {wide} values of {x} as at {narrow} ones."


def estimate_text(estimate: Estimate, alpha: float, interval: str = "interval") -> str:
    value, low, high = (
        fraction(each) if estimate.bound else decimal(each, 2) for each in (estimate.value, *estimate.interval(alpha))
    )
    return f"{value}, {confidence(alpha)} {interval} [{low}, {high}]"


def effect_headline(names: Names, side: int, effect: Estimate, is_clear: bool, is_random: bool, **_: object) -> str:
    x, y = names[side], names[1 - side]
    if not is_random:
        return f"Undecided, but {y} differs by {x}" if is_clear else f"Undecided: {y} does not clearly differ by {x}"
    if is_clear:
        return f"Randomised: {x} {'raises' if effect.value > 0 else 'lowers'} {y}"
    return f"Randomised: no clear effect of {x} on {y}"


def effect_answer(
    names: Names, side: int, effect: Estimate, alpha: float, is_random: bool, is_yes_no: bool, **_: object
) -> str:
    x, y, size = names[side], names[1 - side], estimate_text(effect, alpha)
    found = (
        f"The group that is high on {x} differs from the other on {y} by d = {size}."
        if effect.bound is None
        else f"The standardised slope of {y} on {x} is {size}.{'' if is_yes_no else ' The conditions count as doses.'}"
    )
    if is_random:
        return f"{found} Since {x} was assigned at random, that is its effect: the design gives the direction."
    return f"{found} {'A yes/no column' if is_yes_no else 'A condition'} has no shape that could show a direction."
