"""The corrections that a user can make, in a form that can be saved as JSON."""

# _setting returns a dataclass field.
# ruff: noqa: RUF009

import codecs
import json
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from lc_core.errors import InputError
from lc_core.survey.limits import MAX_HEADER_LINES

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
DECIMAL_MARKS = {".": "point", ",": "comma"}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, little-endian",
    "utf_16_be": "UTF-16, big-endian",
    "utf_32": "UTF-32",
    "cp1252": "Western European (Windows)",
    "latin_1": "Western European (Latin-1)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
MAX_HEADER_ROWS = 5

Check = Callable[[Any], bool]


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_flag(value: object) -> bool:
    return isinstance(value, bool)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not _is_flag(value) and abs(value) <= sys.float_info.max


def _is_encoding(value: Any) -> bool:
    try:
        return bool(codecs.lookup(value) and "a".encode(value))
    except (LookupError, TypeError, ValueError):
        return False


def _optional(check: Check) -> Check:
    return lambda value: value is None or check(value)


def _whole(lowest: int, highest: int) -> Check:
    return lambda value: type(value) is int and lowest <= value <= highest


def _one_of(choices: Mapping[str, str]) -> Check:
    return lambda value: _is_text(value) and value in choices


def _list_of(check: Check) -> Check:
    return lambda value: isinstance(value, list | tuple) and all(map(check, value))


def _by_name(check: Check) -> Check:
    return lambda value: isinstance(value, dict) and all(_is_text(k) and check(v) for k, v in value.items())


def _setting(check: Check, expected: str, **default: Any) -> Any:
    return field(metadata={"check": check, "expected": expected}, **default)


@dataclass(frozen=True)
class _Settings:
    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if not setting.metadata["check"](value):
                name = setting.name.replace("_", " ")
                raise InputError(f"The setting “{name}” must be {setting.metadata['expected']}.")
            object.__setattr__(self, setting.name, _with_tuples(value))

    def to_dict(self) -> dict[str, Any]:
        return json.loads(json.dumps(vars(self)))

    @classmethod
    def from_dict(cls, saved: object) -> Self:
        if not isinstance(saved, dict):
            raise InputError("The saved reading settings are damaged. Choose them again.")
        if unknown := saved.keys() - {setting.name for setting in fields(cls)}:
            raise InputError(f"This version does not know the setting “{min(map(str, unknown))}”. Remove it.")
        return cls(**saved)


def _with_tuples(value: Any) -> Any:
    """JSON turns tuples into lists; settings must compare equal after the round trip."""
    if isinstance(value, dict):
        return {key: _with_tuples(item) for key, item in value.items()}
    return tuple(value) if isinstance(value, list) else value


@dataclass(frozen=True)
class ReadOptions(_Settings):
    """Corrections to how a file is read. Whatever is left at its default is worked out from the file."""

    #: A worksheet, an R object or a file in a zip archive.
    sheet: str | None = _setting(_optional(_is_text), "a name", default=None)
    encoding: str | None = _setting(_optional(_is_encoding), "an encoding such as utf-8", default=None)
    separator: str | None = _setting(
        _optional(_one_of(SEPARATORS)), "a comma, semicolon, tab, bar or space", default=None
    )
    decimal: str | None = _setting(_optional(_one_of(DECIMAL_MARKS)), "a point or a comma", default=None)
    #: The row on which the header starts, counted from 1.
    header_row: int | None = _setting(
        _optional(_whole(1, MAX_HEADER_LINES)), f"a row from 1 to {MAX_HEADER_LINES}", default=None
    )
    header_rows: int | None = _setting(
        _optional(_whole(0, MAX_HEADER_ROWS)), f"a number from 0 to {MAX_HEADER_ROWS}", default=None
    )
    #: Column → answer → its number, or None for missing. One column speaks for its whole block.
    answer_codes: dict[str, dict[str, float | None]] = _setting(
        _by_name(_by_name(_optional(_is_number))), "a number for each answer", default_factory=dict
    )
    #: Columns whose words stay words.
    text_columns: tuple[str, ...] = _setting(_list_of(_is_text), "a list of columns", default=())
    #: Column → numbers that mean "no answer".
    missing_codes: dict[str, tuple[float, ...]] = _setting(
        _by_name(_list_of(_is_number)), "a list of numbers for each column", default_factory=dict
    )
    #: Column → numbers that are real answers, although they look like missing codes.
    kept_codes: dict[str, tuple[float, ...]] = _setting(
        _by_name(_list_of(_is_number)), "a list of numbers for each column", default_factory=dict
    )

    def with_layout(self, setting: str, value: str | int) -> Self:
        """Change the sheet, encoding, separator or header. That renames columns, so their corrections go."""
        kept = ["sheet", "encoding", "separator", "decimal", "header_row", "header_rows"]
        if setting in {"sheet", "header_row"}:
            kept = [] if setting == "sheet" else kept[:-1]
        return self.from_dict({name: getattr(self, name) for name in kept} | {setting: value})

    def with_code(self, columns: list[str], code: float, *, missing: bool) -> Self:
        """Settle whether a number is a missing code in these columns."""

        def updated(codes: dict[str, tuple[float, ...]], include: bool) -> dict[str, tuple[float, ...]]:
            changed = {name: {*codes.get(name, ())} - {code} | ({code} if include else set()) for name in columns}
            return {name: tuple(sorted(kept)) for name, kept in {**codes, **changed}.items() if kept}

        return replace(
            self,
            missing_codes=updated(self.missing_codes, missing),
            kept_codes=updated(self.kept_codes, not missing),
        )

    def with_answers(self, columns: list[str], codes: dict[str, float | None] | None) -> Self:
        """Give the answers in these columns their numbers, or with None keep them as text."""
        answer_codes = {name: known for name, known in self.answer_codes.items() if name not in columns}
        text_columns = [name for name in self.text_columns if name not in columns]
        if codes is None:
            text_columns += columns
        else:
            answer_codes |= dict.fromkeys(columns, codes)
        return replace(self, answer_codes=answer_codes, text_columns=tuple(text_columns))


@dataclass(frozen=True)
class RowFilter(_Settings):
    """Which rows to analyse. Without a column, or without values, no row is left out by its value."""

    column: str | None = _setting(_optional(_is_text), "a column name", default=None)
    values: tuple[str | float, ...] = _setting(
        _list_of(lambda value: _is_text(value) or _is_number(value)), "a list of answers", default=()
    )
    keep_previews: bool = _setting(_is_flag, "true or false", default=False)
    drop_unfinished: bool = _setting(_is_flag, "true or false", default=False)
    drop_repeats: bool = _setting(_is_flag, "true or false", default=False)
