"""Open compressed files without letting them grow past the limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any
lazy from compression import zstd

from lc_core.base import InputError
from lc_core.survey import limits

_DATA_EXTENSIONS = (
    *("csv", "tsv", "tab", "txt", "dat", "xlsx", "xlsm", "xls", "ods", "sav", "zsav", "por", "dta"),
    *("sas7bdat", "xpt", "rds", "rdata", "rda", "omv", "jasp", "zip", "gz", "bz2", "xz", "zst"),
)
PASSWORD_ADVICE = "The file is protected by a password. Open it in its own program, and save a copy without one."
CHUNK_BYTES = 2**22
_OPENERS: frozendict[bytes, Callable[[io.BytesIO], Any]] = frozendict(
    {
        rb"\x1f\x8b": gzip.open,
        rb"BZh\d1AY&SY": bz2.open,
        rb"\xfd7zXZ\x00": lzma.open,
        rb"\x28\xb5\x2f\xfd": lambda file: zstd.open(file),  # Python can be built without zstd
    }
)


def unknown_version(program: str) -> InputError:
    return InputError(
        f"This file comes from a version of {program} whose way of storing data is not known here. "
        f"Export the data from {program} as CSV, and open that file."
    )


def decompress(content: bytes) -> bytes:
    opener = next((opener for start, opener in _OPENERS.items() if re.match(start, content)), None)
    if opener is None:
        return content
    # Measure first and keep nothing, so that an oversized file is refused without taking the memory.
    size = 0
    with opener(io.BytesIO(content)) as stream:
        while chunk := stream.read(CHUNK_BYTES):
            size += len(chunk)
            limits.check_unpacked_size(size)
            limits.check_growth(len(content), size)
    with opener(io.BytesIO(content)) as stream:
        return stream.read(size)


def open_zip(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError(PASSWORD_ADVICE)
    limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    return archive


def data_files(archive: zipfile.ZipFile) -> dict[str, int]:
    """The size of each member that may hold a survey."""
    sizes = {
        member.filename: member.file_size
        for member in archive.infolist()
        if (path := PurePosixPath(member.filename)).suffix[1:].lower() in _DATA_EXTENSIONS
        and not path.name.startswith(".")
    }
    if not sizes:
        raise InputError("The zip archive holds no data file. Export the answers as CSV, xlsx or SPSS sav.")
    return sizes
