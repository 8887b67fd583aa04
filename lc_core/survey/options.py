"""The corrections that a user can make, in a form that can be saved as JSON."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Annotated, Any, Literal, Self

import numpy as np
lazy from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, TypeAdapter, ValidationError

from lc_core.base import InputError
from lc_core.survey.limits import MAX_HEADER_LINES, MAX_HEADER_ROWS

SEPARATORS = frozendict({"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"})
DECIMAL_MARKS = frozendict({".": "point", ",": "comma"})
ENCODINGS = frozendict(
    utf_8="UTF-8",
    utf_16="UTF-16",
    utf_16_le="UTF-16, little-endian",
    utf_16_be="UTF-16, big-endian",
    utf_32="UTF-32",
    cp1252="Western European (Windows)",
    latin_1="Western European (Latin-1)",
    cp1250="Central European (Windows)",
    cp1251="Cyrillic (Windows)",
    cp1253="Greek (Windows)",
    cp1254="Turkish (Windows)",
    cp1255="Hebrew (Windows)",
    cp1256="Arabic (Windows)",
    mac_roman="Western European (Mac)",
    cp932="Japanese (Shift JIS)",
    gb18030="Chinese, simplified",
    cp950="Chinese, traditional",
    cp949="Korean",
)
_OF_A_SHEET = "encoding", "separator", "decimal", "header_row", "header_rows"


def _text_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError("Input should be an encoding such as utf-8") from None
    return name


# Aliases are evaluated at first use, so a file that needs no corrections does not wait for pydantic to load.
type _Flag = StrictBool
type _Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
type _Encoding = Annotated[str, AfterValidator(_text_encoding)]
type _Separator = Annotated[str, Field(pattern=f"^[{''.join(SEPARATORS)}]$")]
type _DecimalMark = Annotated[str, Field(pattern="^[.,]$")]
type _HeaderRow = Annotated[int, Field(strict=True, ge=1, le=MAX_HEADER_LINES)]
type _HeaderRows = Annotated[int, Field(strict=True, ge=0, le=MAX_HEADER_ROWS)]
type _Values = Annotated[
    tuple[str | _Number, ...], BeforeValidator(lambda given: [given] if np.isscalar(given) else given)
]
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(lambda kind: TypeAdapter(kind))


@dataclass(frozen=True)
class _Validated:
    def __post_init__(self) -> None:
        for setting in fields(self):
            given = getattr(self, setting.name)
            if given is setting.default or (type(given) is setting.default_factory and not given):
                continue
            try:
                value = _adapter(setting.type).validate_python(given)
            except ValidationError as error:
                problem = error.errors()[0]
                expected = problem.get("ctx", {}).get("error", problem["msg"])
                raise InputError(f"The setting “{setting.name.replace('_', ' ')}” is wrong. {expected}.") from None
            object.__setattr__(self, setting.name, value)


@dataclass(frozen=True)
class ReadOptions(_Validated):
    """Corrections to how a file is read. Whatever is left at its default is worked out from the file."""

    #: A worksheet, an R object or a file in a zip archive.
    sheet: str | None = None
    encoding: _Encoding | None = None
    separator: _Separator | None = None
    decimal: _DecimalMark | None = None
    #: The row on which the header starts, counted from 1.
    header_row: _HeaderRow | None = None
    header_rows: _HeaderRows | None = None
    #: Column → answer → its number, or None for missing. In words, one column speaks for its whole block.
    answer_codes: dict[str, dict[str, _Number | None]] = field(default_factory=dict)
    #: Columns whose words stay words.
    text_columns: tuple[str, ...] = ()
    #: Column → numbers that mean "no answer".
    missing_codes: dict[str, tuple[_Number, ...]] = field(default_factory=dict)
    #: Column → numbers that are real answers, although they look like missing codes.
    kept_codes: dict[str, tuple[_Number, ...]] = field(default_factory=dict)
    #: The person and the time column of a file with a row for each occasion, which is then given a row for each person.
    long_format: tuple[str, str] | None = None
    #: Whether to leave out the rows that the file's own filter does not select, or that are hidden in its sheet.
    own_filter: _Flag | None = None
    #: Analyse without weights, although the file has one.
    unweighted: _Flag = False
    #: The person, the question and the answer column of a file with a row for each answer.
    answer_rows: tuple[str, str, str] | None = None
    #: Leave the rows of such a file as they are, and those of REDCap's repeating instruments.
    keep_long: _Flag = False

    @property
    def corrected_columns(self) -> set[str]:
        return {*self.answer_codes, *self.text_columns, *self.missing_codes, *self.kept_codes}

    def with_layout(self, setting: str, value: Any) -> Self:
        """Change the sheet, encoding, separator or header. What was set below that level is worked out anew."""
        below = {"sheet": (*_OF_A_SHEET, "long_format", "answer_rows", "own_filter"), "header_row": ("header_rows",)}
        changes: dict[str, Any] = dict.fromkeys(below.get(setting, ())) | {setting: value}
        return replace(self, **changes)

    def for_columns(self, new_names: dict[str, str]) -> Self:
        """With only the corrections to these columns, under their new names."""
        return self.copied_to({new: old for old, new in new_names.items()})

    def copied_to(self, old_names: dict[str, str]) -> Self:
        """With the corrections for each of these columns taken from the column that it was."""

        def moved(corrections: dict[str, Any]) -> dict[str, Any]:
            return {new: corrections[old] for new, old in old_names.items() if old in corrections}

        return replace(
            self,
            answer_codes=moved(self.answer_codes),
            text_columns=tuple(moved(dict.fromkeys(self.text_columns))),
            missing_codes=moved(self.missing_codes),
            kept_codes=moved(self.kept_codes),
        )

    def with_corrections(self, more: ReadOptions) -> Self:
        """With what `more` says about columns too."""
        own = self
        for name, codes in (more.answer_codes | dict.fromkeys(more.text_columns)).items():
            own = own.with_answers([name], codes)
        for is_missing, corrections in ((True, more.missing_codes), (False, more.kept_codes)):
            for name, numbers in corrections.items():
                own = own.with_code([name], *numbers, missing=is_missing)
        return own

    def with_code(self, columns: list[str], *numbers: float, missing: bool) -> Self:
        """Settle whether these numbers are missing codes in these columns."""

        def updated(codes: dict[str, tuple[float, ...]], include: bool) -> dict[str, tuple[float, ...]]:
            changed = {name: {*codes.get(name, ())} - {*numbers} | {*(numbers if include else ())} for name in columns}
            return {name: tuple(sorted(kept)) for name, kept in {**codes, **changed}.items() if kept}

        return replace(
            self, missing_codes=updated(self.missing_codes, missing), kept_codes=updated(self.kept_codes, not missing)
        )

    def with_answers(self, columns: list[str], codes: dict[str, float | None] | None) -> Self:
        """Give the answers in these columns their numbers, or with None keep them as text."""
        answer_codes = {name: known for name, known in self.answer_codes.items() if name not in columns}
        text_columns = [name for name in self.text_columns if name not in columns]
        if codes is None:
            text_columns += columns
        else:
            answer_codes |= dict.fromkeys(columns, codes)
        # Earlier answers about single codes were about the old numbers.
        others = self.for_columns({name: name for name in {*self.missing_codes, *self.kept_codes} - set(columns)})
        return replace(others, answer_codes=answer_codes, text_columns=tuple(text_columns))


@dataclass(frozen=True)
class Condition(_Validated):
    """What a row must have in one column: `Condition("age", ">=", 18)` or `Condition("arm", "=", ("a", "b"))`.

    A value names an answer as the file holds it, by its words, code or label, however it is numbered afterwards.
    """

    column: str
    comparison: Literal["=", "!=", "<", "<=", ">", ">="] = "="
    values: _Values = ()


@dataclass(frozen=True)
class RowFilter(_Validated):
    """Which rows to analyse: those that meet every condition. One without values leaves out nothing."""

    #: Short for a first condition, that this column has one of these values.
    column: str | None = None
    values: tuple[str | _Number, ...] = ()
    keep_previews: _Flag = False
    drop_unfinished: _Flag = False
    drop_repeats: _Flag = False
    conditions: tuple[Condition, ...] = ()
    #: Leave out straight-liners: rows with one and the same answer in all of these columns.
    drop_same_answer_on: tuple[str, ...] = ()
    #: Keep rows that repeat earlier ones wholesale, as when an export was pasted twice.
    keep_copies: _Flag = False

    @property
    def all_conditions(self) -> tuple[Condition, ...]:
        return (*([] if self.column is None else [Condition(self.column, "=", self.values)]), *self.conditions)

    def with_conditions(self, conditions: Iterable[Condition]) -> Self:
        return replace(self, column=None, values=(), conditions=tuple(conditions))

    def for_columns(self, new_names: dict[str, str]) -> Self:
        """With only what concerns these columns, under their new names."""
        kept = (
            replace(each, column=new_names[each.column]) for each in self.all_conditions if each.column in new_names
        )
        lined = tuple(new_names[name] for name in self.drop_same_answer_on if name in new_names)
        return replace(self.with_conditions(kept), drop_same_answer_on=lined)
