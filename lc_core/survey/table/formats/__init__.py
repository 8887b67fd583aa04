"""Recognise a file's format from its content, and hand it to the reader for that format."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lc_core.base import InputError, Note
from lc_core.survey.columns import RawTable, choose_sheet
from lc_core.survey.options import ReadOptions
from lc_core.survey.table.formats import archives
from lc_core.survey.table.formats.contained import contained
from lc_core.survey.table.formats.signatures import BINARY_EXTENSIONS, format_of, refuse_other_kinds
lazy from lc_core.survey.table.formats import delimited, jamovi, jasp, r_data, spreadsheets, statistical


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
    with _explaining_damage(format_name):
        match format_name:
            case "text":
                table = delimited.read(content, options)
            case "R":
                table = r_data.read(content, options)
            case "jamovi":
                table = jamovi.read(archives.open_zip(content), format_name)
            # The rest go through native code: SQLite, calamine and ReadStat.
            case "JASP":
                table = contained(jasp.read, content, options)
            case "Excel" | "OpenDocument":
                table = contained(spreadsheets.read, content, format_name, options)
            case _:
                table = contained(statistical.read, content, format_name)
    if blanked := [column for column in table.columns if column.blanked]:
        answers = list(dict.fromkeys(text for column in blanked for text in column.blanked))
        table.notes.append(Note("declared words", answers=answers, columns=[column.name for column in blanked]))
    if len(table.layout.sheets) > 1:
        table.notes.insert(0, Note("sheet", name=table.layout.sheet, count=len(table.layout.sheets)))
    return table


def _read_from_zip(content: bytes, options: ReadOptions) -> RawTable:
    """Qualtrics and SurveyMonkey deliver their exports zipped."""
    archive = archives.open_zip(content)
    sizes = archives.data_files(archive)
    member = choose_sheet(sizes, options.sheet if len(sizes) > 1 else None)
    inner = archives.decompress(archive.read(member))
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
