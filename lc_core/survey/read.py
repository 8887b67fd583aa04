"""From a file to a Survey, one step after another."""

import os
from pathlib import Path
from typing import BinaryIO

from lc_core.base import InputError
from lc_core.survey import limits
from lc_core.survey.interpret import interpret
from lc_core.survey.options import ReadOptions
from lc_core.survey.survey import Survey
from lc_core.survey.table.formats import read_table

FileSource = str | os.PathLike[str] | bytes | bytearray | BinaryIO


def read_survey(source: FileSource, *, name: str | None = None, options: ReadOptions | None = None) -> Survey:
    """Read a survey as it was exported. The format is recognised from the content.

    Parameters
    ----------
    source : path, bytes or binary file object
    name : str, optional
        The file's name. It only helps to explain a failure.
    options : ReadOptions, optional
        Corrections to what is worked out from the file.

    Returns
    -------
    Survey
        `data` with every row that the file's own filter keeps, the question texts as `labels`, and `notes` on what
        was done.

    Raises
    ------
    InputError
        If the file cannot be read.

    Examples
    --------
    >>> lc.read_survey(b"id;sleep\\n1;7,5\\n2;NA\\n3;6\\n").data["sleep"].tolist()
    [7.5, nan, 6.0]
    """
    options = options or ReadOptions()
    name = name or str(source if isinstance(source, str | os.PathLike) else getattr(source, "name", ""))
    content = _content(source)
    limits.check_file_size(len(content))
    survey = interpret(read_table(content, Path(name).name, options), options)
    sheet = survey.layout.sheet if len(survey.layout.sheets) > 1 else None
    survey.name = " ".join((sheet or Path(name).stem).split())
    return survey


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
