"""All that a model has, in phrases short enough for its diagram, and in prose."""

from collections.abc import Iterable

from lc_core.base import Direction, Names, counted, decimal, fraction, listed
from lc_core.simulation.model import LIKERT_SHARES, RESPONSES, Construct, Model


def construct_facts(side: Construct) -> list[str]:
    """The shape of its own part comes first."""
    scale = RESPONSES[side.responses].split(", ")[-1].lower()
    if side.responses == "custom":
        scale = f"{_span(str(len(each) + 1) for each in sorted(side.shares, key=len))} options as observed"
    elif side.is_rated:
        scale = f"{side.options or len(LIKERT_SHARES[side.responses]) + 1} options, {scale}"
    n_reversed = sum(loading < 0 for loading in side.loadings)
    return _present(
        (True, str(side.source)),
        (True, counted(len(side.loadings), "item") + f", {n_reversed} reversed" * bool(n_reversed)),
        (True, f"loading {_span(map(fraction, sorted(map(abs, side.loadings))))}"),
        (True, scale),
        (side.errors.distribution != "normal", f"{side.errors} errors"),
        (side.growing_errors, f"error growth {decimal(side.growing_errors, 2)}"),
        (side.bend, f"scale bend {decimal(side.bend, 2)}"),
        (side.zeros, f"{side.zeros:.0%} lowest only"),
    )


def style_facts(model: Model) -> list[str]:
    return _present(
        (model.straight_liners, f"{model.straight_liners:.0%} straight-liners"),
        (model.extremity, f"extreme responding (SD {fraction(model.extremity)}, pivot {decimal(model.pivot, 2)})"),
    )


def model_text(model: Model, names: Names) -> str:
    cause, effect = Direction(model.direction).cause_and_effect(names)
    curve = f", curved by {decimal(model.curve, 2)}" * bool(model.curve)
    sentences = [f"In the model, the standardised effect of {cause} on {effect} was {fraction(model.path)}{curve}."]
    for name, side in zip(names, (model.xi, model.eta), strict=True):
        shape, *items = construct_facts(side)
        sentences.append(
            f"{name} ({shape}, apart from its causes) was measured by {items[0]} ({'; '.join(items[1:])})."
        )
    sentences += _present(
        (
            model.confounder_to_xi or model.confounder_to_eta,
            f"An unmeasured variable ({model.confounder}) had paths of {fraction(model.confounder_to_xi)} to "
            f"{names[0]} and {fraction(model.confounder_to_eta)} to {names[1]}.",
        ),
        (
            model.second_group,
            f"A second group of {model.second_group:.0%} was shifted by {decimal(model.shift_xi)} SD on {names[0]} "
            f"and {decimal(model.shift_eta)} SD on {names[1]}.",
        ),
    )
    return " ".join([*sentences, f"The answers had {listed(style_facts(model)) or 'no response styles'}."])


def _present(*facts: tuple[object, str]) -> list[str]:
    return [text for is_present, text in facts if is_present]


def _span(in_order: Iterable[str]) -> str:
    texts = list(in_order)
    return " to ".join(dict.fromkeys((texts[0], texts[-1])))
