"""Recognise a file's format from its content, and hand it to the reader for that format."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from lc_core.base import InputError, Note
from lc_core.survey.formats import archives
from lc_core.survey.formats.contained import contained
from lc_core.survey.formats.signatures import BINARY_EXTENSIONS, format_of, refuse_other_kinds
from lc_core.survey.options import ReadOptions
from lc_core.survey.table import RawTable, choose_sheet

# Each module has a function read(content, format_name, options) and is imported when first needed.
_MODULES = {
    "text": "delimited",
    "Excel": "spreadsheets",
    "OpenDocument": "spreadsheets",
    "SPSS": "statistical",
    "SPSS portable": "statistical",
    "Stata": "statistical",
    "SAS": "statistical",
    "SAS transport": "statistical",
    "R": "r_data",
    "jamovi": "jamovi",
    "JASP": "jasp",
}
_NATIVE = ("spreadsheets", "statistical", "jasp")  # calamine, ReadStat and SQLite


def read_table(content: bytes, name: str, options: ReadOptions) -> RawTable:
    with _explaining_damage("compressed"):
        content = archives.decompress(content)
        format_name = format_of(content)
        if format_name == "zip":
            return _read_from_zip(content, options)
    return _read(content, format_name, name, options)


def _read(content: bytes, format_name: str, name: str, options: ReadOptions) -> RawTable:
    if format_name == "text":
        refuse_other_kinds(content, BINARY_EXTENSIONS.get(Path(name).suffix.lower()))
    reader: Callable[[bytes, str, ReadOptions], RawTable] = import_module(f"{__name__}.{_MODULES[format_name]}").read
    with _explaining_damage(format_name):
        is_native = _MODULES[format_name] in _NATIVE
        table = contained(reader, content, format_name, options) if is_native else reader(content, format_name, options)
    if len(table.layout.sheets) > 1:
        table.notes.insert(0, Note("sheet", name=table.layout.sheet, count=len(table.layout.sheets)))
    return table


def _read_from_zip(content: bytes, options: ReadOptions) -> RawTable:
    """Qualtrics and SurveyMonkey deliver their exports zipped."""
    archive = archives.open_zip(content)
    sizes = archives.data_files(archive)
    member = choose_sheet(sizes, options.sheet if len(sizes) > 1 else None)
    inner = archive.read(member)
    format_name = format_of(inner)
    if format_name == "zip":
        raise InputError("The zip archive holds another archive. Unpack it, and open the data file inside.")
    inner_options = replace(options, sheet=None) if len(sizes) > 1 else options
    table = _read(inner, format_name, member, inner_options)
    table.notes.insert(0, Note("unzipped", member=member))
    if len(sizes) > 1:
        table.layout.sheet, table.layout.sheets = member, list(sizes)
    return table


@contextmanager
def _explaining_damage(format_name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError("The file needs more memory than is free. Save a copy with fewer columns.") from error
    # On a damaged file the libraries raise anything from AssertionError to zlib.error.
    except Exception as error:
        raise InputError(
            f"This {format_name} file is damaged or incomplete, so it cannot be read. "
            "Download or save it again, or export the data as CSV."
        ) from error
