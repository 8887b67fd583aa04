"""Command-line arguments for the corrections that the dashboard offers under "How your file was read"."""

import argparse
import math
import re
from dataclasses import replace
from typing import Any

from lc_core import Condition, InputError, ReadOptions, RowFilter
from lc_core.base import number_text
from lc_core.survey import DECIMAL_MARKS, SEPARATORS, AnswerBlock, Decision, MissingCode, OwnSetting

_MARKS_BY_NAME = frozendict({name: mark for mark, name in (SEPARATORS | DECIMAL_MARKS).items()} | {"\\t": "\t"})


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    reading = parser.add_argument_group(
        "reading the file", "Whatever is not given is worked out from the file. COLUMNS is a list such as q1,q2."
    )
    reading.add_argument("--sheet", metavar="NAME", help="worksheet, R object or file in a zip archive")
    reading.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    reading.add_argument("--separator", metavar="NAME", help="comma, semicolon, tab, bar or space")
    reading.add_argument("--decimal", metavar="NAME", help="point or comma")
    reading.add_argument("--header-row", type=int, metavar="N", help="row of the column names, from 1")
    reading.add_argument("--header-rows", type=int, metavar="N", help="number of header rows; 0 for none")
    reading.add_argument(
        "--long", metavar="PERSON,TIME", help="put each person's rows side by side, as q1_t1, q1_t2, …"
    )
    reading.add_argument(
        "--answer-rows", metavar="PERSON,QUESTION,ANSWER", help="the columns of a file with a row for each answer"
    )
    reading.add_argument(
        "--keep-long", action="store_true", help="keep a row for each answer, or for each repeated REDCap instrument"
    )
    reading.add_argument("--unweighted", action="store_true", help="go on without the file's own weight")
    rows = parser.add_argument_group("choosing rows")
    rows.add_argument(
        "--own-filter",
        action=argparse.BooleanOptionalAction,
        help="leave out the rows that the file's own filter does not select, or that are hidden in its sheet",
    )
    for group, flag, metavar, text in (
        (reading, "--missing", "COLUMNS=CODES", "numbers that mean no answer, as in q1,q2=-1,9"),
        (reading, "--not-missing", "COLUMNS=CODES", "numbers that are real answers, as in q1=99"),
        (
            reading,
            "--order",
            "COLUMN=ANSWERS",
            "answers of the column's block from lowest to highest, as in 'q1=nie|manchmal|oft'; "
            "'oft=5' gives an answer its number, and 'egal=' makes it missing. For numeric codes, name every column "
            "and each valid code, as in 'q1,q2=1|2|6|3|4'",
        ),
        (reading, "--text", "COLUMNS", "keep these answers as words"),
    ):
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{text} (repeatable)")
    rows.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="CONDITION",
        help="keep only rows that meet it, as in 'group=1|2', 'check!=0' or 'age>=18' (repeatable)",
    )
    rows.add_argument(
        "--drop-straight-liners", action="store_true", help="leave out rows with one answer on every item"
    )
    rows.add_argument("--keep-previews", action="store_true", help="keep preview and test responses")
    rows.add_argument("--keep-copies", action="store_true", help="keep rows that seem to have been pasted twice")
    rows.add_argument("--drop-unfinished", action="store_true", help="leave out unfinished responses")
    rows.add_argument("--drop-repeats", action="store_true", help="keep each respondent's first row only")


def read_options(args: argparse.Namespace) -> ReadOptions:
    for flag, mark, marks in (("--separator", args.separator, SEPARATORS), ("--decimal", args.decimal, DECIMAL_MARKS)):
        if mark is not None and _MARKS_BY_NAME.get(mark, mark) not in marks:
            raise InputError(f"{flag} must be one of: {', '.join(marks.values())}.")
    long_format = tuple(column_names(args.long)) if args.long else None
    if long_format and len(long_format) != 2:
        raise InputError("--long needs two columns, the person and the time, as in --long id,wave.")
    answer_rows = tuple(column_names(args.answer_rows)) if args.answer_rows else None
    if answer_rows and len(answer_rows) != 3:
        raise InputError("--answer-rows needs three columns, as in --answer-rows id,question,answer.")
    options = ReadOptions(
        answer_rows=answer_rows,  # type: ignore[arg-type]
        keep_long=args.keep_long,
        long_format=long_format,  # type: ignore[arg-type]
        sheet=args.sheet,
        encoding=args.encoding,
        separator=_MARKS_BY_NAME.get(args.separator, args.separator),
        decimal=_MARKS_BY_NAME.get(args.decimal, args.decimal),
        header_row=args.header_row,
        header_rows=args.header_rows,
        own_filter=args.own_filter,
        unweighted=args.unweighted,
    )
    for flag, given in (("--missing", args.missing), ("--not-missing", args.not_missing)):
        for text in given:
            columns, codes = split_assignment(text, flag, "q1,q2=-1,9")
            for code in codes.split(","):
                options = options.with_code(
                    column_names(columns), parse_number(code, flag), missing=flag == "--missing"
                )
    for text in args.order:
        columns, answers = split_assignment(text, "--order", "q1=never|sometimes|often")
        options = options.with_answers(column_names(columns), _answer_codes(answers))
    for text in args.text:
        options = options.with_answers(column_names(text), None)
    return options


def over(base: ReadOptions, given: ReadOptions) -> ReadOptions:
    return replace(base, **{name: each for name, each in vars(given).items() if each != getattr(ReadOptions(), name)})


def row_filter(args: argparse.Namespace, base: RowFilter, items: tuple[str, ...]) -> RowFilter:
    """`base`, with what the flags add. Conditions that are given replace all of its own."""
    wanted = base.with_conditions(map(_condition, args.where)) if args.where else base
    flags: dict[str, Any] = {
        name: True
        for name in ("keep_previews", "keep_copies", "drop_unfinished", "drop_repeats")
        if getattr(args, name)
    }
    return replace(
        wanted, **flags, drop_same_answer_on=items if args.drop_straight_liners or base.drop_same_answer_on else ()
    )


def how_to_settle(question: Decision) -> str:
    """The flags that answer it."""
    names = ",".join(re.sub(r"[,=]", r"\\\g<0>", name) for name in question.columns)
    match question:
        case OwnSetting():
            return "Pass --own-filter to leave them out, or --no-own-filter to keep them."
        case MissingCode():
            codes = f"{names}={','.join(map(number_text, question.codes))}"
            return f'Pass --missing "{codes}", or --not-missing for real answers.'
        case AnswerBlock():
            return f'Pass --order "{names}=LOWEST|…|HIGHEST".'
    return "Pass --decimal point or --decimal comma."


def _condition(text: str) -> Condition:
    left, sign, right = _partition(text)
    parts = (
        re.fullmatch(r"(.*?)\s*([<>!]?=)", left + sign, re.DOTALL)
        if sign
        else re.fullmatch(r"(.*?)\s*([<>])([^<>]*)", left, re.DOTALL)
    )
    values = tuple(filter(None, map(str.strip, (right if sign or not parts else parts[3]).split("|"))))
    if not parts or not parts[1].strip() or not values:
        raise InputError("--where needs a column, a comparison and a value, as in --where 'age>=18' or 'group=1|2'.")
    return Condition(parts[1].strip(), parts[2], values)  # type: ignore[arg-type]


def split_assignment(text: str, flag: str, example: str) -> tuple[str, str]:
    left, _, right = _partition(text)
    if not left.strip() or not right.strip():
        raise InputError(f"{flag} needs a name, an equals sign and values, as in {flag} '{example}'.")
    return left.strip(), right


def _partition(text: str) -> tuple[str, str, str]:
    """Split at the first equals sign that has no backslash before it."""
    left, sign, right = text.replace("\\=", "\0").partition("=")
    return left.replace("\0", "="), sign, right.replace("\0", "\\=")


def column_names(text: str) -> list[str]:
    """Split at commas; a backslash keeps one inside a name that is a whole question."""
    return [name.replace("\0", ",").strip() for name in text.replace("\\,", "\0").split(",")]


def parse_number(text: str, flag: str) -> float:
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{flag} needs a number where it has “{text}”.")
    return number


def _answer_codes(text: str) -> dict[str, float | None]:
    codes: dict[str, float | None] = {}
    number = 0.0
    for entry in text.split("|"):
        answer, sign, given = _partition(entry)
        if sign and not given.strip():
            codes[answer.strip()] = None
        else:
            number = codes[answer.strip()] = parse_number(given, "--order") if sign else number + 1
    return codes
