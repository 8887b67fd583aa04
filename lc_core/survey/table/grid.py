"""Cut a sheet of text cells, from a text file or a spreadsheet, into header and respondents."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lc_core.base import InputError, Note
from lc_core.survey.columns import Column, FileLayout, OwnFilter, RawTable
from lc_core.survey.limits import MAX_HEADER_LINES
from lc_core.survey.options import ReadOptions
from lc_core.survey.table.header import find_header
from lc_core.survey.words.numerals import as_number, is_blank

HEAD_ROWS = MAX_HEADER_LINES + 50
_SUMMARY = re.compile(
    r"((grand )?totals?|sum|means?|averages?|median|std\.? ?dev\w*|standard deviation|count|variance|"
    r"minimum|maximum|summe|gesamt|mittelwert|standardabweichung):?",
    re.IGNORECASE,
)
# These are names and answers too.
_SHORT_SUMMARY = re.compile(r"(min|max|m|mw|n|sd|se):?", re.IGNORECASE)
_FRACTION = r"\d[.,]\d*[1-9]"
_ORNAMENT = re.compile(r"\W{3,}")
_FOOTER_ROWS = 10


@dataclass
class Marks:
    """What a spreadsheet holds beside its cells. Rows and columns count from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    #: A column, and the rows over which one of its cells stretches.
    merges: list[tuple[int, range]] = field(default_factory=list)
    #: For a column, the first row with a formula that has no stored result.
    bare_formulas: dict[int, int] = field(default_factory=dict)


def grid_table(
    grid: list[pa.ChunkedArray], layout: FileLayout, options: ReadOptions, marks: Marks | None = None
) -> RawTable:
    """`grid` holds the sheet column by column, with "" in empty cells."""
    if not grid or not len(grid[0]):
        raise InputError("The file holds no data. Export it again, or choose another sheet.")
    header = find_header(_rows(grid, 0, HEAD_ROWS), options)
    layout.header_row, layout.header_rows = header.start + 1, header.rows

    first, marks = header.start + header.rows, marks or Marks()
    body = [cells[first:] for cells in grid]
    empty = rows_equal_to(body, [""] * len(body))
    repeated = np.zeros_like(empty)
    for line in _rows(grid, header.start, header.rows):
        repeated |= rows_equal_to(body, line) & ~empty
    drop = empty | repeated
    footer = _footer(body, empty)
    drop[list(footer)] = True
    for position, sources in _merged_rows(marks.merges, first, len(grid[0])).items():
        if position < len(body):
            body[position] = grid[position].take(sources[first:])
    is_hidden = np.zeros(len(grid[0]), dtype=bool)
    for rows in marks.hidden_rows:
        is_hidden[rows.start : rows.stop] = True
    if drop.any():
        keep = pa.array(~drop)
        body = [cells.filter(keep) for cells in body]

    columns = [
        Column(name, cells, label, export_id=export_id)
        for name, cells, label, export_id in zip(header.names, body, header.labels, header.export_ids, strict=True)
        if name or label or not rows_equal_to([cells], [""]).all()
    ]
    notes = [
        Note("title rows", count=header.start),
        header.note,
        Note("empty rows", count=int(empty.sum())),
        Note("repeated headers", count=int(repeated.sum())),
        *([Note("footer", starts=list(footer.values()))] if footer else []),
        Note("empty columns", count=len(grid) - len(columns)),
    ]
    bare = {position for position, row in marks.bare_formulas.items() if row - first not in footer}
    if formulas := [name for position, name in enumerate(header.names) if position in bare]:
        notes.append(Note("bare formulas", columns=formulas))
    hidden = OwnFilter("", is_hidden[first:][~drop])
    return RawTable(columns, layout, [note for note in notes if note.facts.get("count") != 0], hidden)


def _merged_rows(merges: list[tuple[int, range]], first: int, height: int) -> dict[int, np.ndarray]:
    """For each column with merged cells below the header, the row in which each row's value is stored."""
    sources: dict[int, np.ndarray] = defaultdict(lambda: np.arange(height))
    for position, rows in merges:
        if rows.start >= first:
            sources[position][rows.start : rows.stop] = rows.start
    return sources


def _rows(grid: list[pa.ChunkedArray], start: int, rows: int) -> list[list[str]]:
    columns = [pc.utf8_trim_whitespace(cells[start : start + rows]).to_pylist() for cells in grid]
    return [list(row) for row in zip(*columns, strict=True)]


def rows_equal_to(body: list[pa.ChunkedArray], row: list[str]) -> np.ndarray:
    equal = np.ones(len(body[0]), dtype=bool)
    for cells, wanted in zip(body, row, strict=True):
        candidates = np.flatnonzero(equal)
        if not len(candidates):
            break
        trimmed = pc.utf8_trim_whitespace(cells if equal.all() else cells.take(candidates))
        equal[candidates] = pc.equal(trimmed, wanted).to_numpy(zero_copy_only=False)
    return equal


def _footer(body: list[pa.ChunkedArray], empty: np.ndarray) -> dict[int, str]:
    """The last rows, if they are totals or remarks and no respondents: position → first cell."""
    footer: dict[int, str] = {}
    last_rows = np.flatnonzero(~empty)[1:][-_FOOTER_ROWS:].tolist()
    for position in reversed(last_rows):
        row = _rows(body, position, 1)[0]
        first, *others = filter(None, row)
        is_set_off = empty[last_rows[0] : position].any()
        is_sentence = len(first.split()) >= (2 if is_set_off else 5) and not first[0].isdigit()
        is_remark = not others and len(body) > 2 and (is_sentence or _ORNAMENT.fullmatch(first))
        is_named = _SUMMARY.fullmatch(first) or _SHORT_SUMMARY.fullmatch(first)
        numbers = [cell for cell in others if as_number(cell) is not None]
        is_summary = is_named and 2 * len(numbers) >= sum(not is_blank(cell) for cell in others)
        is_labelled = (is_remark or is_summary) and _is_only(body, position, first)
        if not (is_labelled or ((is_set_off or not row[0]) and _holds_averages(body, position, row))):
            break
        footer[position] = first
    if len(footer) == 1:
        ((position, first),) = footer.items()
        if _SHORT_SUMMARY.fullmatch(first) and _is_below_a_word(body, position):
            return {}
    return dict(reversed(footer.items()))


def _holds_averages(body: list[pa.ChunkedArray], position: int, row: list[str]) -> bool:
    """Formulas without a label give themselves away by fractions under columns of whole numbers."""
    filled = [(cells, cell) for cells, cell in zip(body, row, strict=True) if not is_blank(cell)]
    if position < _FOOTER_ROWS or any(as_number(cell) is None for _, cell in filled):
        return False
    # The last few rows may be formulas too.
    above = [cells[: min(position - 4, HEAD_ROWS)] for cells, cell in filled if re.search(_FRACTION, cell)]
    new = sum(not pc.any(pc.match_substring_regex(cells, _FRACTION)).as_py() for cells in above)
    return new >= max(2, len(filled) / 2)


def _is_below_a_word(body: list[pa.ChunkedArray], position: int) -> bool:
    above = next(before for before, cell in zip(*_rows(body, position - 1, 2), strict=True) if cell)
    return bool(above) and as_number(above) is None


def _is_only(body: list[pa.ChunkedArray], position: int, text: str) -> bool:
    """An answer such as "Average" comes up in other rows too."""
    cells = next(cells for cells in body if cells[position].as_py().strip())
    return rows_equal_to([cells], [text]).sum() == 1
