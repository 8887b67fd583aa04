"""The largest survey that is read."""

from lc_core.base import MAX_ROWS, InputError

MAX_FILE_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 2**30
# Unpacking 1 GB to measure it takes seconds. Real answers never pack this tightly.
MAX_GROWTH = 500
MAX_COLUMNS = 10_000
# Title and header lines, which are counted with the rows until the header has been found.
MAX_HEADER_LINES = 100
MAX_HEADER_ROWS = 5

_ADVICE = "Save a copy with only the respondents and columns that you need."


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than the limit of 100 MB. {_ADVICE}")


def check_unpacked_size(size: int, what: str = "The file") -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"Unpacked, {what.lower()} is larger than the limit of 1 GB. {_ADVICE}")


def check_growth(packed: int, unpacked: int) -> None:
    if unpacked > max(MAX_FILE_BYTES, MAX_GROWTH * packed):
        raise InputError(
            f"Unpacked, the file is over {MAX_GROWTH} times as large. For such a file the limit is 100 MB "
            f"instead of 1 GB. {_ADVICE}"
        )


def check_shape(rows: int, columns: int, what: str = "The file") -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{what} has more rows than the limit of {MAX_ROWS:,}. {_ADVICE}")
    if columns > MAX_COLUMNS:
        raise InputError(f"{what} has more columns than the limit of {MAX_COLUMNS:,}. {_ADVICE}")
    check_unpacked_size(8 * rows * columns, what)
