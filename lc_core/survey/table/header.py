"""Find the header among the first rows of a sheet, by its shape and not by its names."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from lc_core.base import Note
from lc_core.survey.limits import MAX_HEADER_LINES
from lc_core.survey.options import ReadOptions
from lc_core.survey.words.numerals import as_number, is_blank, is_date
from lc_core.survey.words.scales import recognise
from lc_core.survey.words.vocabulary import is_no_answer, normalise

Row = list[str]

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
_RULE = re.compile(r"[-=:]*")
_UNNAMED = re.compile(r"Unnamed: \d+")
_PLAIN_RESPONSE = frozenset({"Response", "Open-Ended Response"})
_ROWS_COMPARED = 40
_MOST_IN_A_ROW_BY_CHANCE = 7  # a respondent can answer 1, 2, 3, … that far


@dataclass
class Header:
    #: The position of the first header row, counted from 0, and the number of header rows.
    start: int
    rows: int
    names: Row
    labels: Row
    export_ids: Row
    note: Note


def find_header(head: list[Row], options: ReadOptions) -> Header:
    """`head` holds the first rows, all of one length, with their cells trimmed."""
    start = _first_row(head) if options.header_row is None else options.header_row - 1
    rows = _count_rows(head[start:]) if options.header_rows is None else options.header_rows
    blank = [""] * len(head[0])
    lines = head[start : start + rows]
    ids = next((line for line in lines[1:] if _is_import_ids(line)), blank)
    export_ids = [match[1] if (match := _IMPORT_ID.match(cell)) else "" for cell in ids]
    names, *others = [line for line in lines if line is not ids and _has_text(line)] or [blank]
    second = others[0] if others else blank

    layout = "names, questions" if others else "names" if lines else "none"
    if others and ids is blank and _names_items(names, second):
        layout, (names, second) = "questions, items", _join_questions_and_items(names, second)
    unused = len(lines) - 1 - bool(others) if lines else 0
    labels = ["" if label == name else label for name, label in zip(names, second, strict=True)]
    return Header(start, rows, names, labels, export_ids, Note("header", layout=layout, row=start + 1, unused=unused))


@lru_cache(maxsize=4096)
def _is_value(cell: str) -> bool:
    return as_number(cell) is not None or is_date(cell)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _has_text(row: Row) -> bool:
    return not all(_RULE.fullmatch(cell) for cell in row)


def _is_import_ids(row: Row) -> bool:
    return any(_IMPORT_ID.match(cell) for cell in row)


def _first_row(head: list[Row]) -> int:
    """Skip titles: rows that fill at most half of the table's width."""
    width = sum(any(column) for column in zip(*head, strict=True))
    used = [position for position, row in enumerate(head[:MAX_HEADER_LINES]) if any(row)]
    previous = None
    for position in used:
        row, below = head[position], head[position + 1 :]
        if 2 * _filled(row) > width and not row[0].startswith("# ") and not _is_preamble(row, below):
            has_sparse_names = previous is not None and _filled(head[previous]) * 3 >= width
            return previous if previous is not None and has_sparse_names and _is_data(row, below) else position
        if below and _filled(row) > 1 and _is_item_row(row, below[0], below[1:]):
            return position
        previous = position
    return max(used, key=lambda position: _filled(head[position]), default=0)


def _is_preamble(row: Row, below: list[Row]) -> bool:
    """A line such as "Study, Wave 2" above a narrow table, told from its names by the empty row between."""
    if _filled(row) > 2:
        return False
    for position, (before, names) in enumerate(pairwise([row, *below[:_ROWS_COMPARED]])):
        if _filled(names) > 2:
            return not any(before) and not any(map(_is_value, names)) and not _is_data(names, below[position + 1 :])
    return False


def _count_rows(head: list[Row]) -> int:
    if not head or _is_data(head[0], head[1:]):
        return 0
    rows = 1
    for position, row in enumerate(head[1:4], 1):
        below = [other for other in head[position + 1 :] if any(other) and not _is_import_ids(other)]
        if not any(row):
            continue
        if _is_import_ids(row):
            return position + 1
        is_second = rows == 1 and (_is_item_row(head[0], row, below) or any(map(_is_import_ids, head[2:3])))
        is_rule = not _has_text(row) and set(row) != {"-"}
        is_numbering = _counts_up(row, max(_MOST_IN_A_ROW_BY_CHANCE + 1, _filled(row) - 1))
        if not (is_second or is_rule or is_numbering or _is_text_row(row, below)):
            break
        rows = position + 1
    return rows


def _counts_up(row: Row, fewest: int) -> bool:
    numbers = [number for cell in row if (number := as_number(cell)) is not None]
    return len(numbers) >= fewest and all(after == before + 1 for before, after in pairwise(numbers))


def _numbers_the_items(row: Row, below: list[Row]) -> bool:
    """As 101, 102, 201 or 1.1, 1.2, 2.1 do: all differ, and many are not among the few answers under them."""
    if len(set(row)) < len(row):
        return False
    columns = zip(row, *below[:_ROWS_COMPARED], strict=True)
    rated = {cell: set(under) for cell, *under in columns if _is_value(cell) and 2 * len(set(under)) < len(under)}
    return len(rated.keys() - set().union(*rated.values())) >= max(2, len(row) / 3)


def _is_data(row: Row, below: list[Row]) -> bool:
    """Whether what should be the names is already a respondent."""
    if _counts_up(row, 3) or _numbers_the_items(row, below):
        return False
    filled = [(position, cell) for position, cell in enumerate(row) if not is_blank(cell)]
    others = [other for other in below[:_ROWS_COMPARED] if other != row]
    # Items may be named by their numbers, beside an "id" or "age" that stands above numbers only.
    for at, cell in filled:
        under = [other[at] for other in others if not is_blank(other[at])]
        if len(under) > 2 and not (_is_value(cell) or is_no_answer(cell)) and all(map(_is_value, under)):
            return False
    # A name can come back once, as its own question text.
    like_data = sum(_is_value(cell) or sum(o[at] == cell for o in others) > 1 for at, cell in filled)
    return like_data > 0.6 * len(filled)


def _odd_cells(row: Row, below: list[Row]) -> list[bool | None]:
    """For each cell, whether it is unlike the answers under it; None where that cannot be told."""
    verdicts: list[bool | None] = []
    for position, cell in enumerate(row):
        answers = [other[position] for other in below[:_ROWS_COMPARED] if not is_blank(other[position])]
        if is_blank(cell) or is_no_answer(cell):
            verdicts.append(None)
        elif _is_value(cell) or cell in answers or _is_on_their_scale(cell, answers):
            verdicts.append(False)
        elif answers and (2 * len(set(answers)) <= len(answers) or 2 * sum(map(_is_value, answers)) > len(answers)):
            verdicts.append(True)
        else:
            verdicts.append(None)
    return verdicts


def _is_on_their_scale(cell: str, answers: list[str]) -> bool:
    words = {normalise(answer) for answer in answers if not (_is_value(answer) or is_no_answer(answer))}
    return bool(words) and recognise(frozenset({normalise(cell), *words})) is not None


def _is_text_row(row: Row, below: list[Row]) -> bool:
    """Question texts differ from each other, and from the answers below them."""
    # A respondent's row begins with the time of the response.
    if is_date(row[0]):
        return False
    verdicts = _odd_cells(row, below)
    odd = [cell for cell, verdict in zip(row, verdicts, strict=True) if verdict]
    return len(odd) >= max(2, 4 * verdicts.count(False)) and 3 * len(set(odd)) > len(odd) and len(set(odd)) > 1


def _is_item_row(questions: Row, row: Row, below: list[Row]) -> bool:
    """SurveyMonkey's second row, which names the items under a question that spans several columns."""
    if not _names_items(questions, row):
        return False
    if not _PLAIN_RESPONSE.isdisjoint(row):
        return True
    verdicts = _odd_cells(row, below)
    has_gaps = any(question and not cell for question, cell in zip(questions, row, strict=True))
    return has_gaps and any(odd for question, odd in zip(questions, verdicts, strict=True) if not question)


def _names_items(questions: Row, items: Row) -> bool:
    spans = any(
        before and not _question(after) and first and second
        for (before, after), (first, second) in zip(pairwise(questions), pairwise(items), strict=True)
    )
    return spans or not _PLAIN_RESPONSE.isdisjoint(items)


def _question(cell: str) -> str:
    return "" if _UNNAMED.fullmatch(cell) else cell


def _join_questions_and_items(questions: Row, items: Row) -> tuple[Row, Row]:
    names, labels = [], []
    question = ""
    for cell, item in zip(questions, items, strict=True):
        question = _question(cell) or question
        is_named = item and item not in _PLAIN_RESPONSE
        names.append(item if is_named else cell)
        labels.append(f"{question} - {item}" if is_named and question else "")
    return names, labels
