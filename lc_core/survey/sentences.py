"""The sentence for each kind of note on how a file was read and which rows were chosen."""

from collections.abc import Mapping

from lc_core.base import Wording, counted, listing, number_text, quoted, shorten

_WHY_MISSING = {
    "declared": "the file declares it missing",
    "labelled": "its label says that it is no answer",
    "off scale": "it lies far off the scale of the other answers",
    "set": "you chose so",
}
_DOUBTS: Wording = {
    "unknown order": lambda answers: f"the order of the answers {quoted(answers)} is not certain",
    "unnumbered": lambda answers: f"no number is set for {quoted(answers)}",
    "words among numbers": lambda answers: f"there are words among the numbers: {quoted(answers)}",
    "swapped ends": lambda: "the words at the ends of the scale may belong the other way round",
    "gap": lambda: "the order of the answers is clear, but not whether options that nobody chose lie between them",
    "alphabetical": lambda: "the file puts the answers in alphabetical order",
    "numbered endings": lambda: "the answers end in numbers that may or may not be their order",
    "odd answer": lambda answer: f"“{answer}” has no certain place on the scale",
}


def coding(codes: Mapping[str, float | None]) -> str:
    """Spell out a recoding, lowest answer first and missing answers last."""
    scored = sorted((code, word) for word, code in codes.items() if code is not None)
    parts = [f"{shorten(word)} = {number_text(code)}" for code, word in scored]
    return ", ".join(parts + [f"{shorten(word)} = missing" for word, code in codes.items() if code is None])


def _code(code: float, columns: list[str], cells: int) -> str:
    return f"{number_text(code)} in {listing(columns)} ({counted(cells, 'cell')})"


def _header(layout: str, row: int, unused: int) -> str:
    took = {
        "none": "Found no column names, so the first row is a respondent",
        "names": f"Took the column names from row {row}",
        "names, questions": f"Took the column names from row {row} and the question texts from the next row",
        "questions, items": f"Took the questions from row {row} and the item names from the next row",
    }[layout]
    return f"{took}; skipped {counted(unused, 'more header row')}." if unused else f"{took}."


def _repeats(count: int, column: str) -> str:
    return f"{counted(count, 'row')} with the same {shorten(column)} as an earlier row"


READING_NOTES: Wording = {
    # The file
    "read": lambda rows, columns, format: f"Read {counted(rows, 'row')} and {counted(columns, 'column')} ({format}).",
    "unzipped": lambda member: f"Unpacked “{member}” from the zip archive.",
    "sheet": lambda name, count: f"Used “{name}”, one of {count} tables in the file.",
    "text": lambda separator, encoding: f"Cells are separated by a {separator}; the encoding is {encoding}.",
    "own filter": lambda format: f"Row filters set in {format} were not applied: every row was read.",
    "nested columns": lambda columns: f"Skipped {listing(columns)}: lists inside a data frame are not read.",
    "tagged missing": lambda columns: (
        f"Treated the special missing values (.a to .z) in {listing(columns)} as missing."
    ),
    # Its layout
    "title rows": lambda count: f"Skipped {counted(count, 'row')} above the table.",
    "header": _header,
    "empty rows": lambda count: f"Skipped {counted(count, 'empty row')}.",
    "repeated headers": lambda count: f"Skipped {counted(count, 'row')} where the header is repeated.",
    "footer": lambda starts: f"Skipped {counted(len(starts), 'row')} of totals or remarks: {quoted(starts)}.",
    "empty columns": lambda count: f"Skipped {counted(count, 'empty column')} without a name.",
    "short rows": lambda count, first: (
        f"Found {counted(count, 'row')} with fewer cells than the others (the first is row {first:,}), "
        "and treated the last answers there as missing."
    ),
    "renamed": lambda columns: f"Gave new names to columns with a blank or repeated name: {listing(columns)}.",
    # Its cells
    "trimmed": lambda: "Removed spaces around the text in cells.",
    "blanks": lambda spellings: f"Treated {quoted(spellings, 12)} as missing.",
    "decimal commas": lambda columns: f"Read the comma as the decimal mark in {listing(columns)}.",
    "thousands": lambda columns: f"Dropped the thousands separator in {listing(columns)}.",
    "symbols": lambda columns: f"Dropped percent and currency signs in {listing(columns)}.",
    "unclear decimal": lambda columns: (
        f"In {listing(columns)}, the comma in numbers such as 1,234 may mark decimals or thousands. "
        "Choose the decimal mark."
    ),
    # Answers and codes
    "uneven codes": lambda columns: (
        f"Kept the stored codes of {listing(columns)}, but going by their labels they are out of order "
        "or unevenly spaced. Check them, and recode them before you analyse these items."
    ),
    "unordered words": lambda columns: (
        f"Kept the answers in {listing(columns)} as text: to use them as items, set their order."
    ),
    "words kept": lambda columns: f"Kept the answers in {listing(columns)} as text, as you chose.",
    "words in doubt": lambda columns, doubt: (
        f"In {listing(columns)}, {doubt.worded(_DOUBTS)}. Give each answer its number, or mark it as missing."
    ),
    "words numbered": lambda columns, codes, is_chosen: (
        f"Turned the answers in {listing(columns)} into numbers{', as you chose' * is_chosen}: {coding(codes)}."
    ),
    "code missing": lambda why, **code: f"Treated {_code(**code)} as missing: {_WHY_MISSING[why]}.",
    "code in doubt": lambda **code: (
        f"The value {_code(**code)} may be a real answer or a code for a missing one. Say which."
    ),
    "code kept": lambda **code: f"Kept {_code(**code)} as a real answer, as you chose.",
    # Rows
    "rows by value": lambda column, values, kept, total: (
        f"Kept the rows with {quoted(values)} in {shorten(column)}: {kept:,} of {total:,}."
    ),
    "only previews": lambda count: (
        f"Kept {counted(count, 'preview or test row')}, since there is nothing else. These are not real respondents."
    ),
    "previews kept": lambda count: f"Kept {counted(count, 'preview or test row')}, as you chose.",
    "previews dropped": lambda count: f"Left out {counted(count, 'preview or test row')}.",
    "unfinished kept": lambda count: f"The rows include {counted(count, 'unfinished response')}.",
    "unfinished dropped": lambda count: f"Left out {counted(count, 'unfinished response')}.",
    "repeats kept": lambda **rows: (
        f"The rows include {_repeats(**rows)}. The analysis assumes one row for each person."
    ),
    "repeats dropped": lambda **rows: f"Left out {_repeats(**rows)}.",
}
