"""Put one survey's rows under another's. A column goes under its namesake only if their numbers mean the same."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lc_core.base import InputError, Names, Note, number_text, quoted
from lc_core.survey import limits
from lc_core.survey.answers.code_rules import is_rating
from lc_core.survey.columns import FileLayout, RawTable, as_text, column_of
from lc_core.survey.combine.merging import TOGETHER, free_name, merged, renamed, set_apart, without_decisions
from lc_core.survey.interpret import interpret
from lc_core.survey.options import ReadOptions
from lc_core.survey.rows.respondents import Respondents, find_respondents
from lc_core.survey.rows.roles import Role, find_roles
from lc_core.survey.survey import Survey
from lc_core.survey.words.vocabulary import is_no_answer, normalise


def stack(first: Survey, second: Survey, names: Names) -> Survey:
    # Statistics programs change the case of names.
    by_case = {name.casefold(): name for name in first.data.columns if name not in second.data}
    namesakes = {
        name: own
        for name in second.data.columns
        if (own := name if name in first.data else by_case.pop(name.casefold(), ""))
    }
    if not namesakes:
        raise InputError(
            f"The files cannot be stacked, because no column has the same name in both: “{names[0]}” has "
            f"{quoted(first.data, 4)}, while “{names[1]}” has {quoted(second.data, 4)}."
        )
    limits.check_shape(
        len(first.data) + len(second.data),
        first.data.shape[1] + second.data.shape[1] - len(namesakes) + (first.file_column is None),
        TOGETHER,
    )
    in_blocks = {name for each in (first, second) for block in each.answer_blocks for name in block.columns}
    pooled, clashing = [], []
    for name, own in namesakes.items():
        are_words = not any(cells.dtype.kind in "if" for cells in (first.stored(own), second.stored(name)))
        differs = _are_coded_differently(first.value_labels.get(own, {}), second.value_labels.get(name, {}))
        if own == first.file_column or (differs and not are_words):
            clashing.append(name)
        elif (
            are_words
            and {name, own} & in_blocks
            and (differs or not (first.is_numeric(own) and second.is_numeric(name)))
        ):
            pooled.append(own)
    apart = set_apart(clashing, names[1], [*first.data.columns, *second.data.columns])
    parts = [renamed(first, names[0], {}), renamed(second, names[1], namesakes | apart)]
    notes = list(_cautions(*parts))
    notes += [Note("coded differently", columns=list(apart.values()), name=names[1])] if apart else []

    columns = dict.fromkeys(name for part in parts for name in part.data.columns if name != first.file_column)
    cells = {name: _under(parts, name, as_stored=False) for name in columns}
    stored = {
        name: replace(each, name=name, cells=column_of(name, _under(parts, name, as_stored=True)).cells)
        for part in reversed(parts)
        for name, each in part.as_stored.items()
        if name not in pooled
    }
    together = [_numbered_together(parts, pooled)] if pooled else []
    for again in together:
        cells |= {name: again.data[name] for name in pooled}
        stored |= again.as_stored
    data = pd.DataFrame(cells, copy=False)
    respondents, same_ids = _respondents(parts, data)
    file_column, sizes = first.file_column or free_name("file", columns), [len(part.data) for part in parts]
    files = pd.Series(np.repeat(names, sizes), dtype="str")
    files.update(first.data.get(first.file_column, pd.Series(dtype="str")))
    data = pd.concat([data, files.rename(file_column)], axis=1)
    notes = [Note("stacked", names=names, rows=sizes, column=file_column), *notes, *same_ids]
    parts = [*(without_decisions(part, pooled) for part in parts), *together]
    return replace(merged(parts, names, data, stored, respondents, notes), file_column=file_column)


def _are_coded_differently(first: dict[float, str], second: dict[float, str]) -> bool:
    """Other labels for the same codes may be a translation, but the same label under another code is not."""
    codes = [
        {normalise(label): code for code, label in labels.items() if not is_no_answer(label)}
        for labels in (first, second)
    ]
    return any(codes[1].get(label, code) != code for label, code in codes[0].items())


def _under(parts: list[Survey], name: str, *, as_stored: bool) -> pd.Series:
    own = [
        (part.stored(name) if as_stored else part.data[name])
        if name in part.data
        else pd.Series(np.nan, part.data.index)
        for part in parts
    ]
    if any(each.dtype.kind not in "if" and each.notna().any() for each in own):
        return pd.concat(map(as_text, own), ignore_index=True)
    return pd.concat([each if each.dtype.kind in "if" else each.astype(float) for each in own], ignore_index=True)


def _numbered_together(parts: list[Survey], columns: list[str]) -> Survey:
    """A file in which nobody chose some answer numbers the others differently. What the user has set still holds."""
    options = ReadOptions()
    for name in columns:
        blocks = [block for part in parts for block in part.answer_blocks if name in block.columns]
        chosen = [block.codes for block in blocks if block.state == "set"]
        agreed = {
            word: code for own in chosen for word, code in own.items() if all(c.get(word, code) == code for c in chosen)
        }
        if agreed or any(block.state == "text" for block in blocks):
            options = options.with_answers([name], agreed or None)
        for code in (each for part in parts for each in part.missing_codes if name in each.columns):
            if code.state in ("set", "kept"):
                options = options.with_code([name], *code.codes, missing=code.is_missing)
    words = [column_of(name, _under(parts, name, as_stored=True)) for name in columns]
    for column in words:
        orders = (part.as_stored[column.name].declared_order for part in parts if column.name in part.as_stored)
        column.label, column.declared_order = parts[0].labels.get(column.name, ""), max(orders, key=len, default=[])
    return replace(interpret(RawTable(words, FileLayout("")), options), handling=[], scales={}, metadata=[])


def _cautions(first: Survey, second: Survey) -> Iterator[Note]:
    def differ[Key](own: dict[Key, str], other: dict[Key, str], key: Key) -> bool:
        return key in own and key in other and normalise(own[key]) != normalise(other[key])

    def is_reworded(name: str) -> bool:
        own, other = (part.value_labels.get(name, {}) for part in (first, second))
        is_coded = name not in first.as_stored or first.stored(name).dtype.kind in "if"
        return differ(first.labels, second.labels, name) or (is_coded and any(differ(own, other, code) for code in own))

    alone = first.data.columns.symmetric_difference(second.data.columns, sort=False).difference(
        [first.file_column], sort=False
    )
    if len(alone):
        yield Note("not in both", columns=list(alone))
    if reworded := list(filter(is_reworded, first.items)):
        yield Note("worded differently", columns=reworded)
    for scale in first.scales.values():
        names = [n for n in scale if n in second.data and not all(n in part.value_labels for part in (first, second))]
        if names and all(part.is_numeric(name) for part in (first, second) for name in names):
            given = [pd.Series(pd.unique(part.data[names].to_numpy().ravel())).dropna() for part in (first, second)]
            if all(len(each) > 1 and is_rating(each.to_numpy()) for each in given) and (
                (given[0].min() - given[1].min()) * (given[0].max() - given[1].max()) > 0
            ):
                ranges = [f"{number_text(each.min())} to {number_text(each.max())}" for each in given]
                yield Note("shifted answers", columns=names, ranges=ranges)


def _respondents(parts: list[Survey], data: pd.DataFrame) -> tuple[Respondents, list[Note]]:
    """Sites often each count their people from 1. Such numbers name one person only if the rows answer alike."""
    columns = [column_of(name, data[name]) for name in data.columns]
    roles, size, afresh = find_roles(columns), len(parts[0].data), {}
    for name in (name for name, role in roles.items() if role is Role.PERSON):
        own, other = (set(cells.dropna().tolist()) for cells in (data[name][:size], data[name][size:]))
        if 2 * len(own & other) > min(len(own), len(other)) and all(name != p.respondents.id_column for p in parts):
            afresh[name] = len(own & other)
    # Each file knows its own previews and unfinished responses.
    kept = {name for name, role in roles.items() if role in (Role.PERSON, Role.IMPUTATION) and name not in afresh}
    found = find_respondents(data, {name: roles[name] if name in kept else Role.OTHER for name in roles}, columns)
    first, second, rows = parts[0].respondents, parts[1].respondents, np.arange(len(data))
    marked = first.with_marks_of(second, (np.where(rows < size, rows, -1), (rows - size).clip(-1)))
    are_copies = found.is_copy.sum() > marked.is_copy.sum()
    notes = [
        Note("same identifiers", column=name, count=count)
        for name, count in afresh.items()
        if name != found.id_column and not are_copies
    ]
    return replace(found.with_marks_of(marked, (rows, rows)), notes=first.notes or second.notes), notes[:1]
