"""The corrections that a user can make, in a form that can be saved as JSON."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, StrictBool, TypeAdapter, ValidationError

from lc_core.base import InputError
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


def _text_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError("Input should be an encoding such as utf-8") from None
    return name


_Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class _Validated:
    def __post_init__(self) -> None:
        for setting in fields(self):
            try:
                value = _adapter(setting.type).validate_python(getattr(self, setting.name))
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
    encoding: Annotated[str, AfterValidator(_text_encoding)] | None = None
    separator: Annotated[str, Field(pattern=f"^[{''.join(SEPARATORS)}]$")] | None = None
    decimal: Annotated[str, Field(pattern="^[.,]$")] | None = None
    #: The row on which the header starts, counted from 1.
    header_row: Annotated[int, Field(strict=True, ge=1, le=MAX_HEADER_LINES)] | None = None
    header_rows: Annotated[int, Field(strict=True, ge=0, le=MAX_HEADER_ROWS)] | None = None
    #: Column → answer → its number, or None for missing. One column speaks for its whole block.
    answer_codes: dict[str, dict[str, _Number | None]] = field(default_factory=dict)
    #: Columns whose words stay words.
    text_columns: tuple[str, ...] = ()
    #: Column → numbers that mean "no answer".
    missing_codes: dict[str, tuple[_Number, ...]] = field(default_factory=dict)
    #: Column → numbers that are real answers, although they look like missing codes.
    kept_codes: dict[str, tuple[_Number, ...]] = field(default_factory=dict)

    def with_layout(self, setting: str, value: Any) -> Self:
        """Change the sheet, encoding, separator or header. That renames columns, so their corrections go."""
        kept = ["sheet", "encoding", "separator", "decimal", "header_row", "header_rows"]
        if setting in {"sheet", "header_row"}:
            kept = [] if setting == "sheet" else kept[:-1]
        return type(self)(**{name: getattr(self, name) for name in kept} | {setting: value})

    def with_code(self, columns: list[str], code: float, *, missing: bool) -> Self:
        """Settle whether a number is a missing code in these columns."""

        def updated(codes: dict[str, tuple[float, ...]], include: bool) -> dict[str, tuple[float, ...]]:
            changed = {name: {*codes.get(name, ())} - {code} | ({code} if include else set()) for name in columns}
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
        return replace(self, answer_codes=answer_codes, text_columns=tuple(text_columns))


@dataclass(frozen=True)
class RowFilter(_Validated):
    """Which rows to analyse. Without a column, or without values, no row is left out by its value."""

    column: str | None = None
    values: tuple[str | _Number, ...] = ()
    keep_previews: StrictBool = False
    drop_unfinished: StrictBool = False
    drop_repeats: StrictBool = False
