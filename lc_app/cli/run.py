"""Analyse a survey file: the verdict, LC and DDA, as on the dashboard."""

import argparse
import json

from lc_app.cli import choices
from lc_app.cli.numbers import cautions, run_json, variant_json
from lc_app.runs.files import title_of
from lc_app.runs.pair import Pair, Run
from lc_core import InputError
from lc_core.base import KNOWN_ORDERS, for_stdout, number
from lc_core.robustness import Variant
from lc_core.survey import EXCLUSIONS, READING_NOTES, exclusion_table
lazy from lc_app.report.robustness import reliability_table, variations_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--xi", type=choices.columns, metavar="COLUMNS", help="items of the first construct, such as a,b,c"
    )
    parser.add_argument("--eta", type=choices.columns, metavar="COLUMNS", help="items of the second construct")
    parser.add_argument("--names", type=choices.columns, metavar="XI,ETA", help="names of the two constructs")
    parser.add_argument(
        "--known-order", type=lambda text: text.replace("-", " "), choices=KNOWN_ORDERS, help="what the design says"
    )
    parser.add_argument("--group", metavar="COLUMN", help="also analyse each level of this column")
    parser.add_argument("--thirds", action=argparse.BooleanOptionalAction, help="split that column into thirds")
    parser.add_argument(
        "--robustness", action="store_true", help="also vary the verdict's items, covariates and rows, and LC's choices"
    )
    choices.add_shared_arguments(parser)


def execute(args: argparse.Namespace) -> None:
    saved = choices.load(args)
    base = saved.recipe if saved else Pair()
    if not isinstance(base, Pair):
        raise InputError("This is a saved map. Repeat it with “latent-causation map”.")
    if not saved and (args.xi is None or args.eta is None):
        raise InputError("Name the items with --xi a,b,c --eta d,e,f, or give a saved analysis with --load.")
    recipe, survey = choices.open_survey(args, base)
    if args.thirds and recipe.settings.group is None:
        raise InputError("--thirds needs --group, with the column to split.")
    run = recipe.run(survey, title_of(recipe.files) or args.file.name)
    warnings = (saved.warnings(survey) if saved else []) + run.data_warnings
    choices.write_outputs(args, run, warnings)
    variants = run.analysis.robustness() if args.robustness else []
    varied = {}
    if args.robustness and run.analysis.description:
        varied["variations"] = variations_table(run.analysis)
        varied |= {"by_reliability": reliability_table(run.analysis)} if run.has_single_column else {}
    if args.json:
        more: dict[str, object] = {key: table.numbers.to_dict("records") for key, table in varied.items()}
        more |= {"robustness": list(map(variant_json, variants))} if variants else {}
        print(json.dumps(run_json(run) | more | {"warnings": warnings}, indent=2))
        return
    print(_as_text(run))
    for table in varied.values():
        print(for_stdout(f"{table.title}\n{table.formatted().to_string(index=False)}"))
    if variants:
        print("LC under other choices", *(_line(each, run) for each in variants), sep="\n")
    if run.analysis.verdict.removed_by:
        print("To settle it, run again with the column in --covariates, or in --not-suspects.")


def _line(variant: Variant, run: Run) -> str:
    held = ", no covariates" if bool(run.analysis.items.covariates) and not variant.has_covariates else ""
    errors = " and ".join(map(number, variant.lc.ci_errors))
    return f"  {variant.scoring}{held}: {variant.lc.summary(run.analysis.names)}; Monte Carlo errors {errors}"


def _as_text(run: Run) -> str:
    analysis = run.analysis
    steps = exclusion_table(run.rows_in_file, run.exclusions).itertuples(index=False)
    parts = {
        "Rows": [
            f"{reason}: {f'{lost:,} left out, ' if at else ''}{left:,}" for at, (reason, lost, left) in enumerate(steps)
        ],
        "About the data": [
            *(f"{name}: {meaning}" for name, meaning in zip(analysis.names, run.meanings, strict=True)),
            *(
                note.worded(READING_NOTES)
                for note in run.handling
                if note.kind not in EXCLUSIONS and note.worded(READING_NOTES) not in run.reading_notes
            ),
            *(each for each in cautions(analysis) if each not in analysis.warnings),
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
            *(f"  {text}" for text in (run.disagreement, run.groups.caution) if text),
        ]
    return "\n".join(lines)
