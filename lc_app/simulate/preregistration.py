"""A finished plan in words: a paragraph to preregister, and a file from which it can be repeated."""

import json

from lc_core import Plan, __version__
from lc_core.simulation import model_text, share_text


def paragraph(plan: Plan, origin: str) -> str:
    return (
        f"We planned the sample size by simulation in Latent Causation (Version {__version__}), with "
        f"{plan.replications} studies of independent respondents at each size, α = .05 and seed {plan.seed}. {origin} "
        f"{model_text(plan.model, plan.names)} {' '.join([plan.headline, *plan.details])} Sizes count complete "
        "responses. Ranges and intervals allow for simulation error only, not for error in the model. We will report "
        "the verdict whatever it is, “undecided” included."
    )


def plan_file(plan: Plan, origin: str) -> str:
    curves = {
        "Right verdict": plan.curve(),
        "Reverse direction ruled out": plan.curve("ruling"),
        "Wrong claim": plan.errors(),
    }
    parts = {"For a preregistration": paragraph(plan, origin), "What stands in the way": " ".join(plan.advice)} | {
        title: "\n".join(f"n = {row['n']:,}: {share_text(row)}" for _, row in curve.iterrows())
        for title, curve in curves.items()
    }
    parts["The exact model and seed"] = (
        "To repeat these counts, save the last line as study.json and run: latent-causation study study.json\n"
        + json.dumps(json.loads(plan.study.to_json()))
    )
    return "\n".join(f"{title.upper()}\n{text}\n" for title, text in parts.items() if text)
