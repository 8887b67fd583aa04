import argparse
import json
from dataclasses import asdict

import pytest

from lc_app.cli.reading import add_reading_arguments, read_options, row_filter
from lc_core.base.errors import InputError
from lc_core.survey import Condition, ReadOptions, RowFilter

OPTIONS = ReadOptions(
    sheet="Data",
    separator="\t",
    decimal=",",
    header_row=2,
    answer_codes={"Tired, lately?": {"nie": 0, "oft": 1, "egal": None}},
    text_columns=("town",),
    missing_codes={"q1": (-1, 9), "q2": (-1,)},
    kept_codes={"q2": (9,)},
)
FILTER = RowFilter(
    drop_repeats=True,
    conditions=(Condition("arm", "=", ("a", "b")), Condition("age", ">=", "18"), Condition("s", "<", "9")),
)


def parse(*arguments):
    parser = argparse.ArgumentParser()
    add_reading_arguments(parser)
    args = parser.parse_args(arguments)
    return read_options(args), row_filter(args, RowFilter(), ())


@pytest.mark.parametrize("settings", [OPTIONS, FILTER, ReadOptions(), RowFilter()])
def test_settings_survive_json(settings):
    assert type(settings)(**json.loads(json.dumps(asdict(settings)))) == settings


@pytest.mark.parametrize(
    "saved",
    [
        {"encoding": "rot13"},
        {"separator": []},
        {"header_row": 0},
        {"header_rows": True},
        {"text_columns": "town"},
        {"missing_codes": {"q": ["9"]}},
        {"missing_codes": {"q": [10**400]}},
        {"answer_codes": {"q": {"nie": float("nan")}}},
    ],
)
def test_damaged_settings_are_refused(saved):
    with pytest.raises(InputError):
        ReadOptions(**saved)


def test_corrections_follow_their_columns():
    moved = OPTIONS.with_layout("sheet", "Other").for_columns({"q2": "Q2"})
    assert moved == ReadOptions(sheet="Other", missing_codes={"Q2": (-1,)}, kept_codes={"Q2": (9,)})


def test_the_command_line_makes_the_same_corrections():
    assert parse() == (ReadOptions(), RowFilter())
    assert parse(
        *("--sheet", "Data", "--separator", "tab", "--decimal", "comma", "--header-row", "2"),
        *("--order", "Tired\\, lately?=nie=0|oft|egal=", "--text", "town"),
        *("--missing", "q1,q2=-1,9", "--not-missing", "q2=9", "--where", "arm=a|b", "--drop-repeats"),
        *("--where", "age >= 18", "--where", "s<9"),
    ) == (OPTIONS, FILTER)


@pytest.mark.parametrize(
    "arguments",
    [("--missing", "q1"), ("--missing", "q1=x"), ("--separator", "dash"), ("--where", "age"), ("--where", ">=3")],
)
def test_malformed_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        parse(*arguments)
