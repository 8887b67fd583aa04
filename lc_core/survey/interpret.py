"""Work out what the cells of a table mean, whichever format they came from."""

from dataclasses import replace

import pandas as pd

from lc_core.base import InputError, Note, quoted
from lc_core.survey import limits
from lc_core.survey.answers.families import find_families
from lc_core.survey.answers.missing_codes import remove_missing_codes
from lc_core.survey.answers.numbering import code_answers, renumber_codes
from lc_core.survey.answers.offered_scales import find_copies, offer_scales
from lc_core.survey.answers.own_order import codes_out_of_order
from lc_core.survey.columns import Column, Numbers, RawTable, as_pandas
from lc_core.survey.decisions import Decision, notes_on
from lc_core.survey.options import ReadOptions
from lc_core.survey.rows.respondents import find_respondents
from lc_core.survey.rows.roles import Role, find_roles, holds_groups
from lc_core.survey.survey import Survey
from lc_core.survey.table.cells import parse_cells
from lc_core.survey.table.long_files import gather_people
from lc_core.survey.table.own_settings import settle_own_settings
from lc_core.survey.table.sums import drop_sums
from lc_core.survey.table.waves import mark_waves, widen
from lc_core.survey.unsettled import mark_unsettled


def interpret(table: RawTable, options: ReadOptions) -> Survey:
    _tidy_names(table)
    own = settle_own_settings(table, options)
    unclear_decimals = parse_cells(table, options.decimal)
    as_read, old_names = table.columns, {column.name for column in table.columns}
    waves_by = gather_people(table, options) or options.long_format
    if not (is_gathered := table.columns is not as_read):
        drop_sums(table)
    else:
        _tidy_names(table)
        new = [column.name for column in table.columns if column.name not in old_names]
        unclear_decimals = [replace(each, columns=each.columns + new) for each in unclear_decimals]
        unclear_decimals += parse_cells(table, options.decimal)
    if waves_by:
        widen(table, *waves_by)
        for doubt in unclear_decimals:
            doubt.columns += [each.name for each in table.columns if each.wave and each.wave.stem in doubt.columns]
        _tidy_names(table)
    if is_gathered or waves_by:
        own = [each.before("rows were put side by side") for each in own]
    columns = table.columns
    mark_waves(columns)
    rows = len(as_pandas(columns[0])) if columns else 0
    if not rows:
        raise InputError("The file holds no respondents: there are no rows below the column names.")
    limits.check_shape(rows, len(columns))
    _check_corrected_columns(columns, options)

    roles = find_roles(columns)
    content = [column for column in columns if column.name not in roles]
    families = find_families(content)
    as_stored = {column.name: replace(column) for column in columns}
    renumbered = renumber_codes(columns, options)
    blocks = code_answers(content, families, options) + renumbered
    numbered = {name: set(block.codes.values()) for block in blocks if block.state == "set" for name in block.columns}
    measured = [column for column in columns if roles.get(column.name) is not Role.PERSON]
    codes = remove_missing_codes(measured, families, numbered, options)
    in_blocks = {name for block in blocks for name in block.columns}
    blocks += codes_out_of_order([column for column in content if column.name not in in_blocks])

    decisions: list[Decision] = [*own, *unclear_decimals, *blocks, *codes]
    numeric = [c.name for c in content if isinstance(c.cells, Numbers) and len(c.cells.tally[0])]
    offered = {*numeric, *(name for block in blocks if block.is_open for name in block.columns)}
    data = pd.DataFrame({column.name: as_pandas(column) for column in columns}, copy=False)
    mark_unsettled(data, decisions)
    filtered = sum(each.note.facts["count"] for each in own if each.note.kind == "own filter")
    notes = [Note("read", rows=rows + filtered, columns=len(columns), format=table.layout.format), *table.notes]
    notes += notes_on(decisions)
    items = [column for column in content if column.name in offered]
    copies = find_copies(items)
    scales, totals, again = offer_scales(items, families, blocks, copies)
    respondents = find_respondents(data, roles, columns)
    notes += [Note(kind, columns=list(names)) for kind, names in (("totals", totals), ("copied items", again)) if names]
    notes += respondents.notes
    return Survey(
        data=data,
        rows_in_file=rows + filtered,
        labels={column.name: column.label for column in columns if column.label},
        handling=notes,
        value_labels={column.name: column.value_labels for column in columns if column.value_labels},
        scales=scales,
        totals=totals,
        copies=copies,
        metadata=[column.name for column in columns if column.name in roles and not holds_groups(column)],
        items=[column.name for column in items],
        layout=table.layout,
        decisions=decisions,
        respondents=respondents,
        as_stored={
            column.name: as_stored[column.name]
            for column in columns
            if column.cells is not as_stored[column.name].cells or column.declared_order
        },
        categories={column.name: found for column in columns if (found := column.categories)},
        waves={column.name: column.wave for column in columns if column.wave},
    )


def _tidy_names(table: RawTable) -> None:
    for column in table.columns:
        column.name, column.label = " ".join(column.name.split()), " ".join(column.label.split())
    reserved = {column.name for column in table.columns}
    copies: dict[str, int] = {}
    renamed = []
    for position, column in enumerate(table.columns, 1):
        if not column.name or column.name in copies:
            base = name = column.name or f"Column {position}"
            while name in reserved:
                copies[base] = copies.get(base, 1) + 1
                name = f"{base} ({copies[base]})"
            column.name = name
            reserved.add(name)
            renamed.append(name)
        copies[column.name] = 1
    if renamed:
        table.notes.append(Note("renamed", columns=renamed))


def _check_corrected_columns(columns: list[Column], options: ReadOptions) -> None:
    if unknown := options.corrected_columns - {column.name for column in columns}:
        raise InputError(
            f"A correction names {quoted(sorted(unknown))}, but the file has no such column. "
            "Check the spelling, or remove the correction."
        )
