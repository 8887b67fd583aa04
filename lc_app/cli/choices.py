"""The arguments that `run` and `map` share, the recipe that they add up to, and the files that they write."""

import argparse
import sys
from dataclasses import fields, replace
from pathlib import Path

from lc_app.cli.files import check_replaceable, is_sealed, sealed, write_whole
from lc_app.cli.joining import add_joining_arguments, given_files, open_files
from lc_app.cli.reading import (
    add_reading_arguments,
    column_names,
    how_to_settle,
    over,
    read_options,
    row_filter,
    split_assignment,
)
from lc_app.runs.design import likely_codes
from lc_app.runs.files import DataFile, read_files
from lc_app.runs.map import MapRun
from lc_app.runs.pair import Run
from lc_app.runs.recipe import Recipe
from lc_core import InputError, ReadOptions, Survey, read_survey
from lc_core.base import Constructs, Settings
from lc_core.dependence import STATISTICS
from lc_core.scores import SCORINGS, check_present
from lc_core.survey import READING_NOTES
lazy from lc_app.report.page import html_report
lazy from lc_app.report.word import word_report
lazy from lc_app.runs.saved import SavedAnalysis


def columns(text: str) -> tuple[str, ...]:
    return tuple(filter(None, column_names(text)))


def reliabilities(text: str) -> dict[str, float]:
    named = (each.rpartition("=") for each in columns(text))
    try:
        return {name.strip(): float(value) for name, _, value in named}
    except ValueError:
        raise argparse.ArgumentTypeError("write each as in total=0.85") from None


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the survey")
    for flag, text in (
        ("--covariates", "columns to hold constant"),
        ("--categorical", "numeric covariates that are categories; default: those with 3 to 10 values"),
        ("--reverse", "reverse-keyed items"),
        ("--not-reversed", "items that are never to be reversed"),
        ("--quantities", "single columns in real units, such as age or hours"),
        ("--randomised", "single columns that were assigned at random"),
        ("--suspects", "columns to try against a direction, beside the plausible ones that are tried anyway"),
        ("--not-suspects", "columns not to try, since they are consequences or other measures of a construct"),
    ):
        parser.add_argument(flag, type=columns, metavar="COLUMNS", help=text)
    parser.add_argument(
        "--construct-covariate", action="append", metavar="NAME=ITEMS", help="a construct to hold constant (repeatable)"
    )
    parser.add_argument(
        "--reliability",
        type=reliabilities,
        metavar="COLUMN=VALUE,…",
        help="of columns that are a construct by themselves",
    )
    parser.add_argument("--weights", metavar="COLUMN", help="survey weights")
    parser.add_argument("--strata", metavar="COLUMN", help="the stratum from which each row was sampled")
    clusters = parser.add_mutually_exclusive_group()
    clusters.add_argument("--cluster", metavar="COLUMN", help="the school, person or the like of each row")
    clusters.add_argument("--independent-rows", action="store_true", help="no clusters, although an identifier repeats")
    parser.add_argument("--statistic", choices=STATISTICS, help=f"default: {Settings.statistic}")
    parser.add_argument("--alpha", type=float, help=f"default: {Settings.alpha}")
    parser.add_argument("--n-boot", type=int, metavar="B", help=f"resamples; default: {Settings.n_boot}")
    parser.add_argument("--seed", type=int, help=f"default: {Settings.seed}")
    parser.add_argument("--scoring", choices=SCORINGS, help=f"default: {Settings.scoring}")
    parser.add_argument("--min-answered", type=float, metavar="SHARE", help="of each construct's items; default: 1")
    parser.add_argument("--p-threshold", type=float, help="smaller differences of p-values count as 0")
    parser.add_argument("--load", type=Path, metavar="SAVED.json", help="repeat a saved analysis; flags override it")
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print JSON instead of text")
    output.add_argument("--report", type=Path, metavar="OUT.html", help="write the report; OUT.docx for Word")
    output.add_argument("--save", type=Path, metavar="SAVED.json", help="save every choice, but no data")
    output.add_argument("--force", action="store_true", help="replace a file that is not this program's own output")
    add_joining_arguments(parser)
    add_reading_arguments(parser)


def constructs(texts: list[str], flag: str) -> Constructs:
    named = [split_assignment(text, flag, "Stress=s1,s2,s3") for text in texts]
    if len(dict(named)) < len(named):
        raise InputError(f"{flag} gives two constructs the same name.")
    return {name: columns(items) for name, items in named}


def load(args: argparse.Namespace) -> SavedAnalysis | None:
    return SavedAnalysis.from_json(args.load.read_bytes()) if args.load else None


def open_survey[Kind: Recipe](args: argparse.Namespace, base: Kind) -> tuple[Kind, Survey]:
    """`base` with the flags over it, and the file as that recipe reads it."""
    given = {each.name: value for each in fields(Settings) if (value := getattr(args, each.name, None)) is not None}
    if args.construct_covariate:
        given["construct_covariates"] = constructs(args.construct_covariate, "--construct-covariate")
    if args.independent_rows:
        given["cluster"] = None
    if args.unweighted:
        given.setdefault("weights", None)
    recipe = replace(
        base.with_settings(**given),
        not_suspects=base.not_suspects if args.not_suspects is None else args.not_suspects,
        are_rows_independent=base.are_rows_independent or args.independent_rows,
    )
    rows = row_filter(args, base.rows, recipe.screened_items)
    files, paths = given_files(args, earlier := base.files or (DataFile(args.file.name, base.reading),))
    _check_outputs(args, *paths)
    if len(files) > 1:
        files, survey = open_files(args, files, paths)
        recipe = replace(recipe, files=files, reading=ReadOptions())
    else:
        recipe = replace(recipe, reading=over(base.reading, read_options(args)))
        survey = read_survey(args.file, options=recipe.reading)
    if base.rows.all_conditions and args.order and not args.where:  # saved under another numbering
        rows = read_files(earlier, paths).in_answers(rows, survey)
    recipe = replace(recipe, rows=survey.in_answers(rows))
    check_present(survey.data, [*recipe.columns, *recipe.not_suspects])
    if unsettled := recipe.open_decisions(survey):
        raise InputError(" ".join(f"{each.note.worded(READING_NOTES)} {how_to_settle(each)}" for each in unsettled))
    for weight in recipe.unsettled_weights(survey):
        raise InputError(f'{weight.worded(READING_NOTES)} Pass --weights "{weight.facts["column"]}", or --unweighted.')
    # Nobody can be asked here. A saved analysis is repeated as it was.
    found = survey.respondents.id_column, survey.respondents.cluster_column
    if not args.load and (cluster := recipe.unsettled_identifier(survey)) and cluster in found:
        print(
            f"“{cluster}” repeats, so its rows are taken as clusters. --independent-rows turns that off.",
            file=sys.stderr,
        )
        recipe = recipe.with_settings(cluster=cluster)
    if args.covariates and args.categorical is None:
        kept = [name for name in base.settings.categorical if name in args.covariates]
        added = [name for name in args.covariates if name not in base.settings.covariates]
        recipe = recipe.with_settings(categorical=(*kept, *likely_codes(survey, added)))
    return recipe, survey


def write_outputs(args: argparse.Namespace, run: Run | MapRun, warnings: list[str]) -> None:
    _check_outputs(args)  # again: a file may have been edited during the run
    if args.report:
        is_word = args.report.suffix.lower() == ".docx"
        write_whole(args.report, sealed(word_report(run) if is_word else html_report(run).encode()))
    if args.save:
        write_whole(args.save, sealed(SavedAnalysis.of(run).to_json().encode()))
    for warning in warnings:
        print(warning, file=sys.stderr)


def _check_outputs(args: argparse.Namespace, *added: Path) -> None:
    if args.report and args.report.suffix.lower() not in (".html", ".htm", ".docx"):
        raise InputError("The report's name must end in .html or .docx. For a PDF, print the HTML file.")
    if args.report and args.save and args.report.resolve() == args.save.resolve():
        raise InputError("--report and --save need different names.")
    for target in filter(None, (args.report, args.save)):
        if target.exists() and any(path.exists() and target.samefile(path) for path in (args.file, *added)):
            raise InputError(f"“{target}” is the data file. Choose another name for the output.")
        check_replaceable(target, is_sealed, force=args.force)
