"""From a file to a Survey, one step after another."""

from __future__ import annotations

import os
from pathlib import Path
from typing import BinaryIO

from lc_core.errors import InputError
from lc_core.survey import limits
from lc_core.survey.options import ReadOptions
from lc_core.survey.survey import Survey

FILE_EXTENSIONS = (
    *("csv", "tsv", "tab", "txt", "dat", "xlsx", "xlsm", "xls", "ods", "sav", "zsav", "por", "dta"),
    *("sas7bdat", "xpt", "rds", "rdata", "rda", "omv", "jasp", "zip", "gz", "bz2", "xz"),
)

FileSource = str | os.PathLike[str] | bytes | bytearray | BinaryIO


def read_survey(source: FileSource, *, name: str | None = None, options: ReadOptions | None = None) -> Survey:
    """Read a survey from a path, bytes or a binary file object; raise InputError if that cannot be done.

    The format is recognised from the content. `name` only helps to explain a failure.
    """
    # These bring in pandas and Arrow, which importing the package should not wait for.
    from lc_core.survey.formats import read_table
    from lc_core.survey.interpret import interpret

    options = options or ReadOptions()
    name = name or str(source if isinstance(source, str | os.PathLike) else getattr(source, "name", ""))
    content = _content(source)
    limits.check_file_size(len(content))
    return interpret(read_table(content, Path(name).name, options), options)


def _content(source: FileSource) -> bytes:
    if isinstance(source, bytes | bytearray):
        return bytes(source)
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).expanduser().open("rb") as file:
                return _content(file)
        except OSError as error:
            raise InputError(f"The file “{source}” cannot be opened: {error.strerror}.") from error
    if source.seekable():
        source.seek(0)
    content = source.read(limits.MAX_FILE_BYTES + 1)
    if not isinstance(content, bytes):
        raise InputError("The file was opened as text. Open it with mode “rb”, or pass its path.")
    return content
