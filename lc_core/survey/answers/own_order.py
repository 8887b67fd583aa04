"""An ordinal variable's own order of levels, where it disagrees with its words or its codes."""

from lc_core.base import Note, number_text
from lc_core.survey.columns import Column, Numbers
from lc_core.survey.decisions import AnswerBlock
from lc_core.survey.words.numerals import as_number
from lc_core.survey.words.vocabulary import is_no_answer, normalise


def is_alphabetical(levels: list[str]) -> bool:
    """As programs sort levels when nobody has set their order."""
    answers = [level for level in levels if not is_no_answer(level)]
    return answers in (sorted(answers), sorted(answers, key=str.casefold), sorted(answers, key=normalise))


def other_order(columns: list[Column], codes: dict[str, float]) -> dict[str, float]:
    """The same codes in the order that one of the columns declares, if it differs."""
    for column in columns:
        keys = [key for key in map(normalise, column.declared_order) if key in codes]
        own = dict(zip(keys, sorted(codes[key] for key in keys), strict=True))
        if not own.items() <= codes.items() and not is_alphabetical(column.declared_order):
            return codes | own
    return {}


def codes_out_of_order(columns: list[Column]) -> list[AnswerBlock]:
    """jamovi and JASP go by the order in some analyses and by the codes in others, so the user must say."""
    sharing: dict[tuple[str, ...], dict[str, Numbers]] = {}
    for column in columns:
        if column.declared_order and isinstance(column.cells, Numbers):
            sharing.setdefault(tuple(column.declared_order), {})[column.name] = column.cells
    blocks = []
    for order, members in sharing.items():
        given = {code for cells in members.values() for code in cells.tally[0].tolist()}
        own = [code for code in dict.fromkeys(map(as_number, order)) if code is not None and code in given]
        if own not in (rising := sorted(own), rising[::-1]):
            codes: dict[str, float | None] = dict(zip(map(number_text, own), rising, strict=True))
            blocks.append(AnswerBlock(list(members), codes, "open", Note("own order"), has_numbers=True))
    return blocks
