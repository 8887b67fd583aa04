"""Command-line arguments for further files, and the survey that all of them make."""

import argparse
import shlex
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from lc_app.cli.reading import add_reading_arguments, column_names, how_to_settle, over, read_options
from lc_app.runs.files import DataFile, Files, corrected, read_files
from lc_core import InputError, ReadOptions, Survey
from lc_core.survey import READING_NOTES, Repeats, free_name


def add_joining_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "several files", "Each is repeatable, and --on, --as and --with concern the file named before them."
    )
    for flag, metavar, text in (
        ("--join", "FILE", "another wave or module of the same people"),
        ("--stack", "FILE", "another site or cohort, whose rows go underneath"),
        ("--on", "ID[,ITS_ID]", "the identifier to join by, and its name in the added file if that differs"),
        ("--as", "NAME", "a short name for the file, with which its clashing columns end"),
        ("--with", "FLAGS", "how to read the added file, as in --with='--sheet Wave2'"),
    ):
        tagged = partial(lambda own, value: (own, value), flag)
        group.add_argument(flag, dest="added", action="append", default=[], type=tagged, metavar=metavar, help=text)
    group.add_argument(
        "--loose-ids",
        action=argparse.BooleanOptionalAction,
        help="ignore case, spaces and leading zeros in identifiers",
    )
    group.add_argument(
        "--repeats", choices=get_args(Repeats), help="the rows to keep where an identifier repeats in a joined file"
    )


def given_files(args: argparse.Namespace, saved: Files) -> tuple[Files, list[Path]]:
    """The saved files with the flags over them. Those that no flag names lie beside the first."""
    groups: list[dict[str, str]] = [{"--join": str(args.file)}]
    for flag, value in args.added:
        groups += [{}] if flag in ("--join", "--stack") else []
        groups[-1][flag] = value
    groups += [{}] * (len(saved) - len(groups))
    usual_on = next((value for flag, value in args.added if flag == "--on"), None)
    files, paths = list[DataFile](), list[Path]()
    for at, group in enumerate(groups):
        file, named = saved[at] if at < len(saved) else DataFile(""), group.get("--join", group.get("--stack"))
        paths.append(args.file.parent / Path(file.file_name).name if named is None else Path(named))
        reading = read_options(args).for_columns({}) if at == 0 else _options(group.get("--with", ""))
        file = replace(file, file_name=paths[-1].name, reading=over(file.reading, reading))
        if "--stack" in group:
            file = replace(file, on=None, second_on=None)
        elif at and (group or file.on):
            file = _joined(file, group.get("--on", None if file.on and named else usual_on), args)
        name = (
            group.get("--as")
            or file.name
            or free_name(file.reading.sheet or paths[-1].stem, [each.name for each in files])
        )
        files.append(replace(file, name=name))
    if "--with" in groups[0] or ((usual_on or args.repeats) and not any(each.on for each in files)):
        raise InputError("--on and --repeats need --join FILE, and --with comes after --join or --stack.")
    return tuple(files), paths


def open_files(args: argparse.Namespace, files: Files, paths: list[Path]) -> tuple[Files, Survey]:
    """The flags that correct columns name them as the combined table does."""
    try:
        survey = read_files(files, paths)
    except InputError:
        _ask_about_each(files, paths)
        raise
    if (more := read_options(args)).corrected_columns or more.unweighted:
        files = corrected(files, survey, more)
        survey = read_files(files, paths)
    return files, survey


def _ask_about_each(files: Files, paths: list[Path]) -> None:
    for at, (file, path) in enumerate(zip(files, paths, strict=True)):
        for question in file.read(path).file_questions:
            where = " Put that flag after the file's name, inside --with='…'." if at else ""
            said = question.note.worded(READING_NOTES)
            raise InputError(f"{file.file_name}: {said} {how_to_settle(question)}{where}") from None


def _joined(file: DataFile, on: str | None, args: argparse.Namespace) -> DataFile:
    if on is not None:
        first, *second = column_names(on)
        if len(second) > 1:
            raise InputError("--on takes one identifier, or its names in the two files, as in --on id,PID.")
        file = replace(file, on=first, second_on=next(iter(second), None))
    if file.on is None:
        raise InputError(f"Name the identifier by which to join “{file.file_name}”, as in --on id.")
    return replace(
        file, loose=file.loose if args.loose_ids is None else args.loose_ids, repeats=args.repeats or file.repeats
    )


def _options(flags: str) -> ReadOptions:
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    add_reading_arguments(parser)
    try:
        return read_options(parser.parse_args(shlex.split(flags)))
    except (argparse.ArgumentError, ValueError) as error:
        raise InputError(f"--with takes the flags for reading a file: {error}") from None
