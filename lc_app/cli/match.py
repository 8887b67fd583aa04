"""List who would match in a join, and who would not."""

import argparse
from pathlib import Path

from lc_app.cli.joining import add_joining_arguments, given_files
from lc_app.cli.reading import add_reading_arguments
from lc_app.runs.files import read_files
from lc_core import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the first survey")
    add_joining_arguments(parser)
    add_reading_arguments(parser)


def execute(args: argparse.Namespace) -> None:
    files, paths = given_files(args, ())
    if files[-1].on is None:
        raise InputError("End with the file to join and its identifier, as in --join wave2.csv --on id.")
    matching = files[-1].match(read_files(files[:-1], paths), files[-1].read(paths[-1]), files[:-1])
    print(matching)
    if len(odd := matching.findings.query("finding != 'matched'")):
        print(odd.to_string(index=False))
