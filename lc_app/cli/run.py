"""Analyse a survey file: the verdict, LC and DDA, as on the dashboard."""

import argparse
import json
import sys
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from lc_app.cli.reading import add_reading_arguments, column_names, read_options, row_filter
from lc_app.recipe import Recipe, Run, SavedAnalysis
from lc_core import Analysis, InputError, ReadOptions, read_survey
from lc_core.base import Settings
from lc_core.dependence import STATISTICS
from lc_core.scores import SCORINGS
from lc_core.survey import EXCLUSIONS, READING_NOTES, exclusion_table
from lc_core.verdict import DIRECTIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the survey")
    for flag, text in (
        ("--xi", "items of the first construct, such as a,b,c"),
        ("--eta", "items of the second construct"),
        ("--covariates", "columns to partial out"),
        ("--categorical", "numeric covariates that are categories"),
        ("--reverse", "reverse-keyed items"),
        ("--not-reversed", "items that are never to be reversed"),
    ):
        parser.add_argument(flag, type=_columns, metavar="COLUMNS", help=text)
    parser.add_argument("--names", type=_columns, metavar="XI,ETA", help="names of the two constructs")
    parser.add_argument("--statistic", choices=STATISTICS, help=f"default: {Settings.statistic}")
    parser.add_argument("--alpha", type=float, help=f"default: {Settings.alpha}")
    parser.add_argument("--n-boot", type=int, metavar="B", help=f"resamples; default: {Settings.n_boot}")
    parser.add_argument("--seed", type=int, help=f"default: {Settings.seed}")
    parser.add_argument("--scoring", choices=SCORINGS, help=f"default: {Settings.scoring}")
    parser.add_argument("--min-answered", type=float, metavar="SHARE", help="of each construct's items; default: 1")
    parser.add_argument("--p-threshold", type=float, help="smaller differences of p-values count as 0")
    parser.add_argument("--group", metavar="COLUMN", help="also analyse each level of this column")
    parser.add_argument("--load", type=Path, metavar="SAVED.json", help="repeat a saved analysis; flags override it")
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print JSON instead of text")
    output.add_argument("--report", type=Path, metavar="OUT.html", help="write the report; OUT.docx for Word")
    output.add_argument("--save", type=Path, metavar="SAVED.json", help="save every choice, but no data")
    add_reading_arguments(parser)


def execute(args: argparse.Namespace) -> None:
    _check_outputs(args)
    saved = SavedAnalysis.from_json(args.load.read_bytes()) if args.load else None
    recipe = _recipe(args, saved.recipe if saved else Recipe(Settings()))
    survey = read_survey(args.file, options=recipe.reading)
    run = recipe.run(survey, args.file.name)
    warnings = (saved.warnings(survey) if saved else []) + run.data_warnings
    if args.report:
        args.report.write_bytes(_report(run, args.report.suffix.lower()))
    if args.save:
        args.save.write_text(run.saved.to_json(), encoding="utf-8")
    for warning in warnings:
        print(warning, file=sys.stderr)
    print(json.dumps(_as_json(run) | {"warnings": warnings}, indent=2) if args.json else _as_text(run))


def _check_outputs(args: argparse.Namespace) -> None:
    if args.report and args.report.suffix.lower() not in (".html", ".htm", ".docx"):
        raise InputError("The report's name must end in .html or .docx. For a PDF, print the HTML file.")
    if args.report and args.save and args.report.resolve() == args.save.resolve():
        raise InputError("--report and --save need different names.")
    for target in filter(None, (args.report, args.save)):
        if target.exists() and args.file.exists() and target.samefile(args.file):
            raise InputError(f"“{target}” is the data file. Choose another name for the output.")
        if not target.parent.is_dir():
            raise InputError(f"There is no folder “{target.parent}” to write “{target.name}” into.")


def _columns(text: str) -> tuple[str, ...]:
    return tuple(filter(None, column_names(text)))


def _recipe(args: argparse.Namespace, base: Recipe) -> Recipe:
    given = {field.name: value for field in fields(Settings) if (value := getattr(args, field.name)) is not None}
    if not args.load and (args.xi is None or args.eta is None):
        raise InputError("Name the items with --xi a,b,c --eta d,e,f, or give a saved analysis with --load.")

    settings = replace(base.settings, **given)
    asked = {name: value for name, value in vars(read_options(args)).items() if value != getattr(ReadOptions(), name)}
    return Recipe(settings, replace(base.reading, **asked), row_filter(args, base.rows, settings.xi + settings.eta))


def _report(run: Run, suffix: str) -> bytes:
    # Plotly and python-docx are imported only for a report.
    if suffix == ".docx":
        from lc_app.report.word import word_report

        return word_report(run)
    from lc_app.report.page import html_report

    return html_report(run).encode()


def _as_text(run: Run) -> str:
    analysis = run.analysis
    steps = exclusion_table(run.rows_in_file, run.exclusions).itertuples(index=False)
    parts = {
        "Rows": [
            f"{reason}: {f'{lost:,} left out, ' * bool(at)}{left:,}" for at, (reason, lost, left) in enumerate(steps)
        ],
        "About the data": [
            *(f"{name}: {meaning}" for name, meaning in zip(analysis.names, run.meanings, strict=True)),
            *(
                note.worded(READING_NOTES)
                for note in run.handling
                if note.kind not in EXCLUSIONS and note.worded(READING_NOTES) not in run.reading_notes
            ),
            *(each for each in _cautions(analysis) if each not in analysis.warnings),
        ],
        "How the file was read": run.reading_notes,
    }
    lines = [
        str(analysis),
        *(line for title, notes in parts.items() for line in (title, *(f"  {note}" for note in notes))),
    ]
    if run.groups:
        lines.append(f"By {run.groups.column}")
        lines += [
            f"  {name} (n = {each.n:,}): {each.direction.describe(each.names)}"
            for name, each in run.groups.groups.items()
        ]
        lines += [
            *(f"  {name}: left out. {why}" for name, why in run.groups.left_out.items()),
            f"  {run.groups.caution}",
        ]
    return "\n".join(lines)


def _as_json(run: Run) -> dict[str, Any]:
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
    return result


def _analysis_json(analysis: Analysis) -> dict[str, Any]:
    def some(owner: object, *names: str) -> dict[str, Any]:
        return {name: getattr(owner, name) for name in names}

    return some(analysis, "direction", "headline", "reason", "n", "latent_correlation") | {
        "answer": analysis.findings.answer.kind,
        "n_dropped": analysis.items.n_dropped,
        "latent_correlation_ci": analysis.findings.correlation.interval(analysis.lc.alpha),
        "lc": some(analysis.lc, "direction", "statistic", "forward", "reverse", "difference", "ci", "n_undefined"),
        "checks": {check.key: some(check, "status", "statistic", "threshold", "sentence") for check in analysis.checks},
        "explanations": {name: vars(each) for name, each in analysis.explanations.items()},
        "item_model": _model_json(analysis),
        "dda": {test: some(each, "direction", "p_forward", "p_reverse") for test, each in analysis.dda.items()},
        "cautions": _cautions(analysis),
    }


def _cautions(analysis: Analysis) -> list[str]:
    return list(dict.fromkeys([*analysis.warnings, *analysis.measurement.cautions(analysis.names)]))


def _model_json(analysis: Analysis) -> dict[str, Any] | None:
    """The numbers behind the verdict's charts."""
    verdict, model, alpha = analysis.verdict, analysis.model, analysis.lc.alpha
    if model is None or model.description is None:
        return None if model is None else {"converged": False}
    effects, constructs = model.description.effects, model.description.constructs
    return {
        "converged": True,
        "better_direction": verdict.leaning,
        "gaps": verdict.gaps,
        "ruled_out_beyond": verdict.limit,
        "closest_common_cause": model.rival_path,
        "weakest_source_path": verdict.weakest_path,
        "effects": {
            way: {"value": each.value, "ci": each.interval(alpha)}
            for way, each in zip(DIRECTIONS, effects, strict=True)
        },
        "skewness": [each.skewness for each in constructs],
        "loadings": {item: loading for each in constructs for item, loading in each.loadings.items()},
    }
