"""The sentence for each kind of note on how a file was read and which rows were chosen."""

from collections.abc import Mapping

from lc_core.base import Note, Wording, counted, listed, listing, number_text, quoted, shorten

_WHY_MISSING = frozendict(
    {
        "declared": "the file declares it missing",
        "labelled": "its label says that it is no answer",
        "off scale": "it lies far off the scale of the other answers",
        "set": "you chose so",
    }
)
_WHY_IN_DOUBT = frozendict(
    {
        "": "",
        "unlabelled": ": it lies outside the labelled answers",
        "elsewhere": ": it counts as missing in other items of this scale",
        "other label": ": its label is no step of this scale",
        "throughout": ": people gave it on all of these items or on none, as if they had not been asked",
        "apart": ": it stands apart from the other answers",
        "out of line": ": people who gave it are not at that end on the other items",
    }
)
_COUNTS = (
    "These weights are whole numbers and may be frequencies, but here a row is one respondent whatever its weight, "
    "and rescaling them changes nothing. If a row stands for several respondents, give each a row of their own."
)
_REPEATS = frozendict(
    first="Kept only the first row of each {on}, which left out {rows}.",
    last="Kept only the last row of each {on}, which left out {rows}.",
    all="Where several rows have the same {on}, each got the other file's answers, which made {rows} share them.",
)
_COMPARISONS = frozendict(
    {"=": "", "!=": "anything but ", "<": "less than ", "<=": "at most ", ">": "more than ", ">=": "at least "}
)
_DOUBTS: Wording = frozendict(
    {
        "labels out of order": lambda: "going by their labels, the codes are out of order or unevenly spaced",
        "skipped codes": lambda codes: (
            f"the codes skip {listed(map(number_text, codes))}, as they do after a question is edited"
        ),
        "codes out of order": lambda low, high: (
            f"people who gave {number_text(low)} are higher on the other items than those who gave {number_text(high)}"
        ),
        "unknown order": lambda answers: f"the order of the answers {quoted(answers)} is not certain",
        "unnumbered": lambda answers: f"no number is set for {quoted(answers)}",
        "words among numbers": lambda answers: f"there are words among the numbers: {quoted(answers)}",
        "swapped ends": lambda: "the words at the ends of the scale may belong the other way round",
        "gap": lambda: "the order of the answers is clear, but not whether options that nobody chose lie between them",
        "alphabetical": lambda: "the file puts the answers in alphabetical order",
        "own order": lambda: "the file's own order of the answers is not that of their codes or words",
        "numbered endings": lambda: "the answers end in numbers that may or may not be their order",
        "odd answer": lambda answer: f"“{answer}” has no certain place on the scale",
    }
)


class Sentence[Subject](str):
    """Plain text to a script. The dashboard looks at what it is `about`."""

    about: Subject


def sentence[Subject](note: Note, about: Subject) -> Sentence[Subject]:
    worded: Sentence[Subject] = Sentence(note.worded(READING_NOTES))
    worded.about = about
    return worded


def coding(codes: Mapping[str, float | None]) -> str:
    """Spell out a recoding, lowest answer first and missing answers last."""
    scored = sorted((code, word) for word, code in codes.items() if code is not None)
    parts = [f"{shorten(word)} = {number_text(code)}" for code, word in scored]
    return ", ".join(parts + [f"{shorten(word)} = missing" for word, code in codes.items() if code is None])


def _code(codes: tuple[float, ...], columns: list[str], cells: int) -> str:
    return f"{listed(map(number_text, codes), 12)} in {listing(columns)} ({counted(cells, 'cell')})"


def condition_text(column: str, comparison: str, values: list[str]) -> str:
    return f"{wanted_text(comparison, values)} in {shorten(column)}"


def wanted_text(comparison: str, values: list[str]) -> str:
    wanted = listed((f"“{shorten(value)}”" for value in values), joint="or") if comparison in ("=", "!=") else values[0]
    return f"{_COMPARISONS[comparison]}{wanted}"


def _header(layout: str, row: int, unused: int) -> str:
    took = {
        "none": "Found no column names, so the first row is a respondent",
        "names": f"Took the column names from row {row}",
        "names, questions": f"Took the column names from row {row} and the question texts from the next row",
        "questions, items": f"Took the questions from row {row} and the item names from the next row",
    }[layout]
    return f"{took}; skipped {counted(unused, 'more header row')}." if unused else f"{took}."


def _own_rows(count: int, name: str) -> str:
    why = f"not selected by the filter “{shorten(name)}”" if name else "hidden in the sheet"
    return f"{counted(count, 'row')} {why}"


def _lost(count: int, what: str) -> str:
    return f" Left out {counted(count, 'row')} without {what}." if count else ""


def matched_text(names: tuple[str, str], both: int, only: tuple[int, int], blank: int) -> str:
    alone = [f"{count:,} only in “{shorten(name)}”" for name, count in zip(names, only, strict=True)]
    unmatched = f" No match is possible for {counted(blank, 'row')} without one." if blank else ""
    return f"Identifiers: {listed([f'{both:,} in both', *alone])}.{unmatched}"


def _repeats(count: int, column: str) -> str:
    return f"{counted(count, 'row')} with the same {shorten(column)} as an earlier row"


READING_NOTES: Wording = frozendict(
    {
        # The file
        "read": lambda rows, columns, format, name="": (
            f"Read {counted(rows, 'row')} and {counted(columns, 'column')} ({format})"
            f"{name and f' from “{shorten(name)}”'}."
        ),
        "unzipped": lambda member: f"Unpacked “{member}” from the zip archive.",
        "sheet": lambda name, count: f"Used “{name}”, one of {count} tables in the file.",
        "text": lambda separator, encoding: f"Cells are separated by a {separator}; the encoding is {encoding}.",
        "not unicode": lambda: (
            "The file is not Unicode, so its alphabet had to be assumed. If letters look wrong, choose the encoding."
        ),
        "quoted lines": lambda: "Removed the quotation marks that a spreadsheet had put around whole lines.",
        "bad bytes": lambda: (
            "Some text in the file is damaged, and shows “\ufffd” there. The numbers are not affected."
        ),
        "unknown length": lambda rows: (
            f"This kind of SAS file does not record its length, so a cut-off one can look whole. Check that {rows:,} "
            "rows are right."
        ),
        "own filter": lambda **rows: f"Left out {_own_rows(**rows)}.",
        "own filter before": lambda step, **rows: f"Left out {_own_rows(**rows)}, before the {step}.",
        "own filter off": lambda **rows: f"Kept {_own_rows(**rows)}, as you chose.",
        "own filter in doubt": lambda **rows: (
            f"The file has {_own_rows(**rows)}, but does not say whether your analyses should leave such rows out."
        ),
        "weight in doubt": lambda column, are_counts: (
            f"The file weights its rows by “{shorten(column)}”, which can be used as a sampling weight. An unweighted "
            "analysis describes the sample as it is, and can differ from your weighted results."
            + (f" {_COUNTS}" if are_counts else "")
        ),
        "frequency weights": lambda column: f"The rows are weighted by “{shorten(column)}”. {_COUNTS}",
        "unweighted": lambda column, **_: f"Did not use the file's weight “{shorten(column)}”, as you chose.",
        "declared words": lambda answers, columns: f"Treated {quoted(answers)} in {listing(columns)} as missing.",
        "bare formulas": lambda columns: (
            f"Formulas in {listing(columns)} have no stored results, so their cells are missing. Open the file in "
            "Excel or LibreOffice, and save it again."
        ),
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
        "sums": lambda count: f"Skipped {counted(count, 'row')} of totals: the sums or means of the other rows.",
        "empty columns": lambda count: f"Skipped {counted(count, 'empty column')} without a name.",
        "short rows": lambda count, first: (
            f"Found {counted(count, 'row')} with fewer cells than the others (the first is row {first:,}), "
            "and treated the last answers there as missing."
        ),
        "widened": lambda person, time, rows, people, waves, lost: (
            f"Put {waves} waves side by side, going by “{shorten(time)}”: {rows:,} rows became {people:,}, "
            f"one for each {shorten(person)}." + _lost(lost, "a person or a time")
        ),
        "answers gathered": lambda person, question, rows, people, lost: (
            f"The file has a row for each answer. Made a column of each “{shorten(question)}” that has answers: "
            f"{rows:,} rows became {people:,}, one for each {shorten(person)}.{_lost(lost, 'a person or a question')}"
        ),
        "columns of answers": lambda columns: f"Skipped {listing(columns)}, which can change from answer to answer.",
        "answered again": lambda count: (
            f"Left out {counted(count, 'answer')} to a question that the same person answered again further down."
        ),
        "instances gathered": lambda person, rows, people, lost: (
            f"Put REDCap's repeating instruments side by side, with _t1, _t2, … for the instances: {rows:,} rows "
            f"became {people:,}, one for each {shorten(person)}.{_lost(lost, 'a record')}"
        ),
        "renamed": lambda columns: f"Gave new names to columns with a blank or repeated name: {listing(columns)}.",
        # Several files
        "joined": lambda on, **counts: (
            f"Joined {quoted(counts['names'])} by {shorten(on)}, and kept those without a match. "
            + matched_text(**counts)
        ),
        "join repeats": lambda how, on, count: _REPEATS[how].format(on=shorten(on), rows=counted(count, "row")),
        "alike matched": lambda count: (
            f"Ignored case, spaces and leading zeros, in which {counted(count, 'identifier')} differed."
        ),
        "alike in doubt": lambda count: (
            f"Found {counted(count, 'identifier')} also written with other case, spaces or leading zeros, and took "
            "each spelling as another person. To match them, pass loose=True in Python, or --loose-ids."
        ),
        "kept apart": lambda columns, name: (
            f"Both files have columns of the same name. Those from “{shorten(name)}” are now {listing(columns)}."
        ),
        "stacked": lambda names, rows, column: (
            f"Stacked {counted(rows[1], 'row')} of “{shorten(names[1])}” under {rows[0]:,} of “{shorten(names[0])}”. "
            f"The column “{column}” says which file a row came from."
        ),
        "not in both": lambda columns: f"Only one file has {listing(columns)}, so the other's rows are missing there.",
        "coded differently": lambda columns, name: (
            f"The files give the same answers different codes, so {listing(columns)} from “{shorten(name)}” did not go "
            "under the columns of that name. Number the answers alike, and they will."
        ),
        "worded differently": lambda columns: (
            f"The files word the questions or answers of {listing(columns)} differently. Check that they mean the same."
        ),
        "shifted answers": lambda columns, ranges: (
            f"The answers in {listing(columns)} run from {ranges[0]} in one file and from {ranges[1]} in the other. "
            "If that is another coding, number them alike."
        ),
        "same identifiers": lambda column, count: (
            f"Both files have {counted(count, 'value')} of {shorten(column)}, and these were taken as different "
            "people. If they are the same people, join the files instead of stacking them."
        ),
        # Its cells
        "trimmed": lambda: "Removed spaces around the text in cells.",
        "blanks": lambda spellings: f"Treated {quoted(spellings, 12)} as missing.",
        "decimal commas": lambda columns: f"Read the comma as the decimal mark in {listing(columns)}.",
        "thousands": lambda columns: f"Dropped the thousands separator in {listing(columns)}.",
        "symbols": lambda columns: f"Dropped percent and currency signs in {listing(columns)}.",
        "ticks": lambda columns: (
            f"Kept {listing(columns)} as text: answers such as 1,3 look like several ticked options. "
            "If they are decimals, choose the comma as the decimal mark."
        ),
        "unclear decimal": lambda columns, example: (
            f"In {listing(columns)}, it is not certain whether the mark in “{example}” is a decimal one. "
            "Choose the decimal mark."
        ),
        # Answers and codes
        "totals": lambda columns: f"Left {listing(columns)} out of the scales on offer, as a total of other items.",
        "copied items": lambda columns: (
            f"Left {listing(columns)} out of the scales on offer, as a reversed or recoded copy of another item."
        ),
        "unordered words": lambda columns: (
            f"Kept the answers in {listing(columns)} as text: to use them as items, set their order."
        ),
        "words kept": lambda columns: f"Kept the answers in {listing(columns)} as text, as you chose.",
        "words in doubt": lambda columns, doubt: (
            f"In {listing(columns)}, {doubt.worded(_DOUBTS)}. Give each answer its number, or mark it as missing."
        ),
        "words numbered": lambda columns, codes, is_chosen: (
            f"Turned the answers in {listing(columns)} into numbers"
            f"{', as you chose' if is_chosen else ''}: {coding(codes)}."
        ),
        "code missing": lambda why, **code: f"Treated {_code(**code)} as missing: {_WHY_MISSING[why]}.",
        "code in doubt": lambda doubt, **code: (
            f"The value {_code(**code)} may be a real answer or a code for a missing one"
            f"{_WHY_IN_DOUBT[doubt]}. Say which."
            if len(code["codes"]) == 1
            else f"The values {_code(**code)} may be real answers or codes for missing ones. Say which."
        ),
        "code kept": lambda **code: f"Kept {_code(**code)} as a real answer, as you chose.",
        # Rows
        "condition": lambda count, **condition: (
            f"Kept the rows with {condition_text(**condition)}, which left out {count:,}."
        ),
        "imputations": lambda column, copies, **_: (
            f"The file stacks {copies} copies of each respondent, one for each value of {shorten(column)}. Unless you "
            "choose rows by that column, only the first copy is analysed."
        ),
        "straight-liners": lambda count, columns: (
            f"Left out {counted(count, 'row')} with one and the same answer on {listing(columns)}."
        ),
        "ends dropped": lambda count: (
            f"Of the straight-liners left out, {count:,} gave the lowest or the highest answer throughout, as people "
            "without symptoms do. Leaving out honest answers selects on both constructs, which can fake a direction."
        ),
        "copies dropped": lambda count: (
            f"Left out {counted(count, 'row')} that repeat earlier ones cell for cell, as when data are pasted twice."
        ),
        "copies kept": lambda count: f"Kept {counted(count, 'row')} that repeat earlier ones cell for cell.",
        "only previews": lambda count: (
            f"Kept {counted(count, 'preview or test row')}, since there is nothing else. "
            "These are not real respondents."
        ),
        "previews kept": lambda count: f"Kept {counted(count, 'preview or test row')}, as you chose.",
        "previews dropped": lambda count, column: f"Left out {counted(count, 'preview or test row')}.",
        "unfinished kept": lambda count: f"The rows include {counted(count, 'unfinished response')}.",
        "unfinished dropped": lambda count, column: f"Left out {counted(count, 'unfinished response')}.",
        "repeats kept": lambda **rows: (
            f"The rows include {_repeats(**rows)}. Unless they are named as clusters, they count as independent people."
        ),
        "nested": lambda column, count: (
            f"The rows fall into {count:,} values of {shorten(column)}. If those are schools, teams or the like, "
            "name it as the cluster; otherwise every interval is too narrow."
        ),
        "few clusters": lambda column, count: (
            f"The rows fall into {count:,} values of {shorten(column)}, too few to resample as clusters. If those are "
            "schools, sites or the like, hold it constant as a covariate; otherwise their differences act as a "
            "common cause."
        ),
        "clustered": lambda column, count: f"The rows come from {count:,} clusters of {shorten(column)}.",
        "repeats dropped": lambda **rows: f"Left out {_repeats(**rows)}.",
    }
)
# Why rows were left out, as a line of the table of exclusions.
EXCLUSIONS: Wording = frozendict(
    {
        "own filter": lambda count, name: f"The file's filter ({shorten(name)})" if name else "Hidden in the sheet",
        "imputations": lambda column, **_: f"Imputed copies ({shorten(column)})",
        "condition": lambda count, **condition: f"Did not have {condition_text(**condition)}",
        "copies dropped": lambda count: "Copies of earlier rows",
        "previews dropped": lambda column, **_: f"Previews and tests ({shorten(column)})",
        "unfinished dropped": lambda column, **_: f"Unfinished ({shorten(column)})",
        "repeats dropped": lambda column, **_: f"Repeated respondents ({shorten(column)})",
        "straight-liners": lambda columns, **_: f"The same answer throughout ({listing(columns)})",
        "no weight": lambda column, **_: f"Zero or missing weight ({shorten(column)})",
        "missing answers": lambda columns, **_: f"Missing answers ({listing(columns)})",
    }
)
# How the rows came about, which every report tells.
ARRANGEMENTS = (
    "widened",
    "answers gathered",
    "instances gathered",
    "joined",
    "join repeats",
    "alike matched",
    "stacked",
)
# What can make a result wrong although the file was read.
READING_WARNINGS = (
    "bare formulas",
    "unknown length",
    "short rows",
    "frequency weights",
    "answered again",
    "alike in doubt",
    "coded differently",
    "worded differently",
    "shifted answers",
    "same identifiers",
    "imputations",
    "copies dropped",
    "copies kept",
    "ends dropped",
    "only previews",
    "repeats kept",
    "nested",
    "few clusters",
)
