"""Analyse every pair of 3 to 12 constructs in a survey file."""

import argparse
import json
from dataclasses import replace
from typing import Any

from lc_app.cli import choices
from lc_app.cli.numbers import run_json
from lc_app.cli.reading import parse_number, split_assignment
from lc_app.runs.files import title_of
from lc_app.runs.map import Map, MapRun
from lc_core import InputError
from lc_core.pairs import check_constructs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--construct", action="append", metavar="NAME=ITEMS", help="as in Stress=s1,s2,s3 (repeatable)")
    parser.add_argument(
        "--time", action="append", metavar="NAME=TIME", help="when it was measured, as in Stress=1 (repeatable)"
    )
    choices.add_shared_arguments(parser)


def execute(args: argparse.Namespace) -> None:
    saved = choices.load(args)
    base = saved.recipe if saved else Map()
    if not isinstance(base, Map):
        raise InputError("This is a saved analysis of one pair. Repeat it with “latent-causation run”.")
    if args.construct:
        base = replace(base, constructs=choices.constructs(args.construct, "--construct"))
    if args.time:
        times = (split_assignment(text, "--time", "Stress=1") for text in args.time)
        base = replace(base, times={name: parse_number(time, "--time") for name, time in times})
    if not base.constructs:
        raise InputError("Name each construct with --construct Stress=s1,s2,s3, or give a saved map with --load.")
    check_constructs(base.constructs, base.times)
    recipe, survey = choices.open_survey(args, base)
    run = recipe.run(survey, title_of(recipe.files) or args.file.name)
    warnings = (saved.warnings(survey) if saved else []) + run.data_warnings
    choices.write_outputs(args, run, warnings)
    if args.json:
        print(json.dumps(_as_json(run) | {"warnings": warnings + run.found.warnings}, indent=2))
    else:
        print(run.found, *run.notes, sep="\n")


def _as_json(run: MapRun) -> dict[str, Any]:
    alpha = run.recipe.settings.alpha
    pairs = [
        {
            "xi": pair[0],
            "eta": pair[1],
            "direct": link.is_direct,
            "explained_by": link.explained_by,
            "held_constant": {
                name: left and {"value": left.value, "ci": left.interval(alpha)} for name, left in link.held.items()
            },
            **run_json(run.runs[pair]),
        }
        for pair, link in run.found.links.items()
    ]
    left_out = [{"xi": pair[0], "eta": pair[1], "reason": why} for pair, why in run.found.left_out.items()]
    return {"headline": run.found.headline, "pairs": pairs, "pairs_left_out": left_out}
