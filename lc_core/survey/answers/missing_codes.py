"""Blank the numbers that stand for "no answer", and list those that might."""

from collections.abc import Iterator

import numpy as np

from lc_core.base import LARGEST_VALUE
from lc_core.survey.answers import code_rules
from lc_core.survey.answers.blocks import MANY_ANSWERS
from lc_core.survey.columns import MAX_LISTED_VALUES, Column, Numbers
from lc_core.survey.decisions import CodeState, MissingCode
from lc_core.survey.options import ReadOptions
from lc_core.survey.words.numerals import as_number
from lc_core.survey.words.vocabulary import no_answers

_MOST_CODES_AMONG_WORDS = 3


def remove_missing_codes(
    columns: list[Column], families: dict[str, str], numbered: dict[str, set[float | None]], options: ReadOptions
) -> list[MissingCode]:
    """`numbered` has the numbers that the user gave to each column's answers, which are above suspicion."""
    numeric = [(column, column.cells) for column in columns if isinstance(column.cells, Numbers)]
    pooled = _judge_families(numeric, families)
    found: dict[tuple[float, CodeState, str | None], MissingCode] = {}
    for column in columns:
        cells = column.cells
        if isinstance(cells, Numbers):
            values, counts = cells.tally
            suspected = _states(column, cells, pooled.get(column.name))
            suspects = [each for each in suspected if each[0] not in numbered.get(column.name, ())]
        elif len(cells.distinct) <= MAX_LISTED_VALUES:  # categories, such as genders with −99 among them
            values, counts = np.array([as_number(text) for text in cells.answers], float), cells.counts
            is_lone = np.isnan(values).any() and (~np.isnan(values)).sum() <= _MOST_CODES_AMONG_WORDS
            suspects = [
                (code, "off scale")
                for code in values.tolist()
                if is_lone and (code_rules.is_far_code(code) or code == -1)
            ]
        else:
            continue
        missing = []
        for code, state in sorted(dict([*suspects, *_chosen(column, options)]).items()):
            if count := int(counts[values == code].sum()):
                # A question is asked for each scale, since the answer may differ between scales.
                scope = families.get(column.name, column.name) if state in {"open", "kept", "set"} else None
                entry = found.setdefault((code, state, scope), MissingCode([], (code,), 0, state))
                entry.columns.append(column.name)
                entry.cells += count
                missing += [code] if entry.is_missing else []
        if missing:
            column.cells = (
                cells.without(missing) if isinstance(cells, Numbers) else cells.only(~np.isin(values, missing))
            )
    return list(found.values())


def _judge_families(numeric: list[tuple[Column, Numbers]], families: dict[str, str]) -> dict[str, code_rules.Verdicts]:
    """The verdicts on the values of all rating items of a family together, for each of those items."""
    ratings: dict[str, dict[str, Numbers]] = {}
    for column, numbers in numeric:
        if column.name in families and code_rules.is_rating(code_rules.without_far_codes(numbers.tally[0])):
            ratings.setdefault(families[column.name], {})[column.name] = numbers
    verdicts: dict[str, code_rules.Verdicts] = {}
    for items in ratings.values():
        values, counts = _pool([numbers.tally for numbers in items.values()])
        is_block = len(items) >= 3 and counts.sum() >= MANY_ANSWERS
        verdicts |= dict.fromkeys(items, code_rules.judge(values, counts, is_block=is_block))
    return verdicts


def _pool(tallies: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    values, places = np.unique(np.concatenate([values for values, _ in tallies]), return_inverse=True)
    return values, np.bincount(places, np.concatenate([counts for _, counts in tallies]))


def _states(column: Column, numbers: Numbers, pooled: code_rules.Verdicts | None) -> Iterator[tuple[float, CodeState]]:
    """Evidence from the weakest to the strongest: a later state overrules an earlier one."""
    values, counts = numbers.tally
    declared = np.zeros(len(values), dtype=bool)
    for lowest, highest in column.declared_missing:
        declared |= (values >= lowest) & (values <= highest)
    unanswered = no_answers(column.value_labels.values())
    labelled = [code for code, words in column.value_labels.items() if words in unanswered]
    undecided = ~declared & ~np.isin(values, labelled)

    is_age = column.is_age
    overflows = values[np.abs(values) > LARGEST_VALUE]
    undecided &= ~np.isin(values, overflows)
    strays = code_rules.strays(values[undecided], counts[undecided], is_age=is_age)
    yield from ((code, "open") for code in strays.tolist())
    yield from ((code, "off scale") for code in overflows.tolist())
    # What is a code in the scale is one in each of its items, even where few chose the answers below it.
    yield from ((code, "open") for code in pooled or ())
    # Labelled codes show how far the scale reaches, even where nobody chose them.
    offered = [code for code in column.value_labels if code not in labelled and -7 < code < 7]
    on_scale = undecided & ~np.isin(values, strays)
    scale = values[on_scale], counts[on_scale]
    scale = _pool([scale, (np.array(offered), np.zeros(len(offered)))]) if offered else scale
    for code, is_clear in code_rules.judge(*scale, is_age=is_age).items():
        if pooled is not None:
            # Other items of the scale reach this value. With many answers, a gap below it is still odd.
            if code not in pooled and not is_clear and (code < 0 or counts.sum() < MANY_ANSWERS):
                continue
            is_clear = pooled.get(code, False)
        # Whoever declared or labelled this column's codes may have meant a small one as an answer.
        if -7 < code <= 9 and (column.declared_missing or code in column.value_labels):
            is_clear = False
        yield code, "off scale" if is_clear else "open"
    yield from ((code, "labelled") for code in labelled)
    yield from ((code, "declared") for code in values[declared].tolist())


def _chosen(column: Column, options: ReadOptions) -> Iterator[tuple[float, CodeState]]:
    yield from ((float(code), "set") for code in options.missing_codes.get(column.name, ()))
    yield from ((float(code), "kept") for code in options.kept_codes.get(column.name, ()))
