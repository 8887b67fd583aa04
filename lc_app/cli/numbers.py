"""A result as JSON."""

from typing import Any

import numpy as np

from lc_app.runs.pair import Run
from lc_core import Analysis
from lc_core.base import Estimate
from lc_core.item_model import Curve
from lc_core.robustness import Variant
from lc_core.survey import exclusion_table
from lc_core.suspects import columns_of
from lc_core.verdict import DIRECTIONS


def run_json(run: Run) -> dict[str, Any]:
    result = _analysis_json(run.analysis) | {
        "settings": vars(run.settings),
        "notes": run.notes,
        "reading_notes": run.reading_notes,
        "high_scores": run.meanings,
        "exclusions": exclusion_table(run.rows_in_file, run.exclusions).to_dict("records"),
    }
    if run.groups:
        result["groups"] = {name: _analysis_json(each) for name, each in run.groups.groups.items()}
        result["groups_left_out"] = run.groups.left_out
        result["groups_disagree"] = run.disagreement
    return result


def _analysis_json(analysis: Analysis) -> dict[str, Any]:
    def some(owner: object, *names: str) -> dict[str, Any]:
        return {name: getattr(owner, name) for name in names}

    verdict, findings, measurement = analysis.verdict, analysis.findings, analysis.measurement
    return some(analysis, "direction", "headline", "reason", "chance_of_repeating", "n", "latent_correlation") | {
        "answer": analysis.findings.answer.kind,
        "n_dropped": analysis.items.n_dropped,
        "latent_correlation_ci": analysis.findings.correlation.interval(analysis.lc.alpha),
        "standardised_slopes": {way: _estimate_json(findings.effect(way), analysis) for way in DIRECTIONS},
        "without_covariates": _estimate_json(findings.association.unadjusted, analysis),
        "cohens_d": measurement.difference and _estimate_json(measurement.difference, analysis),
        "curves": [_curve_json(curve, analysis.lc.alpha) for curve in findings.curves],
        "dimensions": [
            some(each.dimensions, "is_one", "factors", "worst_pairs", "facets")
            | {"srmr": None if np.isnan(each.dimensions.srmr) else each.dimensions.srmr}
            for each in measurement.scales
        ],
        "overlaps": measurement.overlaps,
        "lc": some(
            analysis.lc, "direction", "statistic", "forward", "reverse", "difference", "ci", "ci_errors", "n_undefined"
        ),
        "checks": {check.key: some(check, "status", "statistic", "threshold", "sentence") for check in analysis.checks},
        "explanations": {name: vars(each) for name, each in analysis.explanations.items()},
        "item_model": _model_json(analysis),
        "dda": {test: some(each, "direction", "p_forward", "p_reverse") for test, each in analysis.dda.items()},
        "cautions": cautions(analysis),
        "effective_n": analysis.model and analysis.model.n,
        "suspects": [
            {
                "columns": columns_of(each),
                "direction": verdict.given(each).passing,
                "removes_it": each in verdict.removed_by,
            }
            for each in verdict.trials
        ],
    }


def _estimate_json(estimate: Estimate, analysis: Analysis) -> dict[str, Any]:
    return {"value": estimate.value, "ci": estimate.interval(analysis.lc.alpha)}


def _curve_json(curve: Curve, alpha: float) -> dict[str, Any]:
    points = zip(("predictor", "mean", "low", "high"), (curve.predictor, curve.mean, *curve.band(alpha)), strict=True)
    return {"form": curve.form, "widening": curve.widening} | {name: each.tolist() for name, each in points}


def variant_json(variant: Variant) -> dict[str, Any]:
    numbers = ("statistic", "direction", "difference", "ci", "ci_errors", "depends_on_seed")
    return {"scoring": variant.scoring, "covariates": variant.has_covariates} | {
        name: getattr(variant.lc, name) for name in numbers
    }


def cautions(analysis: Analysis) -> list[str]:
    return list(dict.fromkeys([*analysis.warnings, *analysis.measurement.cautions(analysis.names)]))


def _model_json(analysis: Analysis) -> dict[str, Any] | None:
    """The numbers behind the verdict's charts."""
    verdict, model = analysis.verdict, analysis.model
    if model is None or model.description is None:
        return None if model is None else {"converged": False}
    effects, constructs = model.description.effects, model.description.constructs
    return {
        "converged": True,
        "better_direction": None if verdict.has_no_side else verdict.leaning,
        "gaps": verdict.gaps,
        "ruled_out_beyond": verdict.limit,
        "closest_common_cause": model.rival_path,
        "weakest_source_path": None if verdict.has_no_side else verdict.weakest_path,
        "response_styles": vars(model.description.styles),
        "correlation_without_styles": model.description.plain_correlation,
        "effects": {way: _estimate_json(each, analysis) for way, each in zip(DIRECTIONS, effects, strict=True)},
        "skewness": [each.skewness for each in constructs],
        "loadings": {item: loading for each in constructs for item, loading in each.loadings.items()},
    }
