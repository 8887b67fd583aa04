"""Method: who was analysed, and how the constructs were measured. The items themselves go into the appendix."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from lc_app.report.manuscript.prose import joined, series, spelled, variable
from lc_app.report.table import Table, marked, reversed_note, table_of
from lc_app.runs.pair import Run
from lc_core.base import Note, Wording, fraction, number_text
from lc_core.scores import SCORINGS, Scale
from lc_core.survey import MOST_RATINGS, is_no_answer, own_part, wanted_text

_HANDLING: Wording = frozendict(
    {
        "only previews": lambda count: "All rows were previews or tests. These are not real respondents.",
        "widened": lambda person, time, rows, people, waves, lost: joined(
            f"We arranged {rows:,} records from {spelled(waves, 'wave')} as one case for each of {people:,} people.",
            lost and f"We left out {spelled(lost, 'record')} without a person or a wave.",
        ),
        "answers gathered": lambda person, question, rows, people, lost: _gathered(
            rows, "single answers", people, lost
        ),
        "instances gathered": lambda person, rows, people, lost: _gathered(rows, "repeated instruments", people, lost),
        "answered again": lambda count: (
            f"For {spelled(count, 'question')} that a person answered again, we used the last answer."
        ),
        "joined": lambda on, names, both, only, blank: joined(
            f"We linked the data sets “{names[0]}” and “{names[1]}” by an identifier ({on}). Of its values, {both:,} "
            f"occurred in both, {only[0]:,} only in the former, and {only[1]:,} only in the latter.",
            blank and f"No link was possible for {spelled(blank, 'record')} without an identifier.",
            (any(only) or blank) and "Unlinked cases counted as having missing answers in the other data set.",
        ),
        "alike matched": lambda count: (
            f"We matched {spelled(count, 'identifier')} that differed only in case, spaces, or leading zeros."
        ),
        "join repeats": lambda how, on, count: (
            f"Where an identifier repeated, one record was linked to several cases ({count:,} cases in all)."
            if how == "all"
            else f"Where an identifier repeated, we kept its {how} record, which left out {spelled(count, 'record')}."
        ),
        "stacked": lambda names, rows, column: (
            f"We pooled the data sets “{names[0]}” (n = {rows[0]:,}) and “{names[1]}” (n = {rows[1]:,})."
        ),
        "own filter before": lambda step, count, name: (
            f"Before that, we left out {spelled(count, 'record')} {_unselected(name)}."
        ),
        "unweighted": lambda column, **_: (
            f"The analyses were unweighted; we did not use the data set's weight ({column})."
        ),
        "previews kept": lambda count: f"We kept {spelled(count, 'preview or test case')}.",
    }
)
# After a number of cases. Each takes the run first.
_EXCLUDED: Wording = frozendict(
    {
        "own filter": lambda run, count, name: _unselected(name),
        "copies dropped": lambda run, **_: "that were exact copies of other cases",
        "imputations": lambda run, **_: "that were imputed copies of other cases",
        "condition": lambda run, count, column, **condition: (
            f"that did not meet the inclusion criterion for {variable(column, run.labels)} ({wanted_text(**condition)})"
        ),
        "previews dropped": lambda run, **_: "from previews or tests of the survey",
        "unfinished dropped": lambda run, **_: "with an unfinished survey",
        "repeats dropped": lambda run, **_: "from people who had already taken part",
        "straight-liners": lambda run, **_: "with the same answer on every item",
        "no weight": lambda run, **_: "with a zero or missing survey weight",
        "missing answers": lambda run, count, columns: f"with missing answers on {_measure_of(run, columns[0])}",
    }
)


def _gathered(rows: int, what: str, people: int, lost: int) -> str:
    return joined(
        f"We arranged {rows:,} records of {what} as one case for each of {people:,} people.",
        lost and f"We left out {spelled(lost, 'record')} that could not be placed.",
    )


def _unselected(name: str) -> str:
    return f"not selected by the data set's filter ({name})" if name else "hidden in the data sheet"


def sample(run: Run, exclusions: Iterable[Note], outcome: str) -> str:
    """`outcome` goes on from “…, leaving”."""
    steps = [f"{note.facts['count']:,} {note.worded(_EXCLUDED, run)}" for note in exclusions if note.facts["count"]]
    lost = f"We excluded{', in this order,' if len(steps) > 1 else ''} {series(steps)}, leaving {outcome}"
    counted = f"The data set contained {run.rows_in_file:,} cases. {lost}" if steps else f"We analysed all {outcome}"
    share = run.settings.min_answered
    gaps = (
        f"Cases with answers on at least {share:.0%} of each construct's items were kept. The item model used the "
        "answers given; for the scores, a gap was filled with the mean of the person's other standardised answers."
    )
    return joined(
        *(note.worded(_HANDLING) for note in run.handling if note.kind in _HANDLING), counted, share < 1 and gaps
    )


def measures(scales: Mapping[str, tuple[Run, Scale]]) -> str:
    """Each construct comes with a run that holds it."""
    runs = [run for run, _ in scales.values()]
    codes = sorted({*note.facts["codes"] for run in runs for note in run.handling if note.kind == "code missing"})
    scoring = f"For the analyses of scores, each scale was scored as {SCORINGS[runs[0].settings.scoring].description}."
    return joined(
        *(_construct(name, *each) for name, each in scales.items()),
        codes
        and f"Answers coded {series(map(_number, codes), 'or')} were treated as missing where they meant no answer.",
        "The Appendix lists the items and their coding.",
        any(len(scale.items) > 1 for _, scale in scales.values()) and scoring,
    )


def held_constant(run: Run) -> str:
    settings, sentences = run.settings, []
    if settings.covariates:
        kinds = (
            variable(name, run.labels) + (" (as categories)" if run.is_categories(name) else "")
            for name in settings.covariates
        )
        sentences.append(f"All analyses controlled linearly for {series(kinds)}.")
    for name, held in zip(settings.construct_covariates, run.analysis.items.held, strict=True):
        we, items = "We also" if sentences else "We", spelled(len(held.items), "item")
        start = f"{we} controlled for {name}, measured with {items}"
        error = (
            f" ({'ω' if len(held.items) > 1 else 'stated reliability'} = {fraction(held.reliability)}). The item model "
            "allowed for its measurement error; the analyses of scores did not"
        )
        sentences.append(f"{start}{error}." if held.reliability < 1 else f"{start}.")
    return joined(*sentences)


def appendix(scales: Mapping[str, tuple[Run, Scale]]) -> Table:
    def rows() -> Iterator[tuple[str, str, str]]:
        first = next(iter(scales.values()))[0]
        listed = {
            name: (run, list(scale.items.index), list(scale.items["reversed"])) for name, (run, scale) in scales.items()
        }
        listed |= {
            f"{name} (covariate)": (first, list(items), [item in first.analysis.items.all_reversed for item in items])
            for name, items in first.settings.construct_covariates.items()
        }
        for name, (run, items, marks) in listed.items():
            above = ""
            for at, (item, is_reversed) in enumerate(zip(items, marks, strict=True)):
                coding = _coding(run, item)
                text = f"{item}: {run.labels[item]}" if run.labels.get(item, item) != item else item
                yield "" if at else name, marked(text, is_reversed), "As above" if coding == above else coding
                above = coding

    note = reversed_note(run.analysis.items.all_reversed for run, _ in scales.values())
    return table_of("Items and Their Coding", ["Construct", "Item", "Coding"], rows(), note.strip())


def _construct(name: str, run: Run, scale: Scale) -> str:
    items, count = list(scale.items.index), len(scale.items)
    texts = [own_part(run.labels.get(item, item)) for item in items]
    example = next(
        (item for item, text in zip(items, texts, strict=True) if " " in text and not scale.items["reversed"][item]),
        None,
    )
    quote = f" ({'e.g., ' if count > 1 else ''}{variable(example, run.labels)})" if example else ""
    reversed_count = int(scale.items["reversed"].sum())
    verb = "was" if reversed_count == 1 else "were"
    keyed = f"; {spelled(reversed_count)} {verb} reverse-scored" if reversed_count else ""
    if set(items) <= set(run.settings.randomised):
        return f"{name} was the assigned condition{quote}{_format(run, items)}."
    start = f"We measured {name} with {spelled(count, 'item') if count > 1 else 'one variable'}"
    return joined(f"{start}{quote}{_format(run, items)}{keyed}.", _quality(scale))


def _quality(scale: Scale) -> str:
    if single := scale.single:
        error = f"a reliability of {fraction(single.reliability)}" if single.reliability < 1 else "no error"
        return {
            "rating": f"We treated it as ordered, with {error}.",
            "quantity": f"We treated it as a quantity in its own units, with {error}.",
            "unstated": "We treated it as ordered, with unknown reliability.",
        }.get(single.kind, "")
    found = scale.dimensions
    return joined(
        f"Cronbach's α was {fraction(scale.cronbach_alpha)}, and McDonald's ω was {fraction(scale.omega)}.",
        not np.isnan(found.srmr)
        and f"Parallel analysis of the polychoric correlations suggested {spelled(found.factors, 'factor')}, and a "
        f"one-factor model had an SRMR of {fraction(found.srmr, 3)}.",
    )


def _format(run: Run, items: Sequence[str]) -> str:
    options = [_options(run, item) for item in items]
    if not any(options):
        return " on a continuous scale"
    every = {number: label for each in options for number, label in each.items()}
    if not all(options) or max(map(len, options)) < len(every) - 1:
        return " with different response formats"
    low, high = (f"{_number(end)} ({every[end]})" if every[end] else _number(end) for end in (min(every), max(every)))
    return f", coded {low} or {high}" if len(every) == 2 else f", with answers from {low} to {high}"


def _options(run: Run, item: str) -> dict[float, str]:
    """Each number with its label; nothing for a continuous item."""
    given = np.unique(run.data[item].dropna()).tolist()
    if len(given) > MOST_RATINGS:
        return {}
    lost = _missing_codes(run, item)
    labels = run.value_labels.get(item, {})
    # An unused option counts if it adjoins the used ones.
    unused = [
        number
        for number in labels
        if given[0] - 1 <= number <= given[-1] + 1 and number not in lost and not is_no_answer(labels[number])
    ]
    return {number: labels.get(number, "") for number in sorted({*given, *unused})}


def _coding(run: Run, item: str) -> str:
    options, lost = _options(run, item), series(map(_number, _missing_codes(run, item)))
    valid = ", ".join(f"{_number(number)} = {label}" if label else _number(number) for number, label in options.items())
    return (valid or "Continuous") + (f"; {lost} missing" if lost else "")


def _missing_codes(run: Run, item: str) -> list[float]:
    return [
        *note.facts["codes"] for note in run.handling if note.kind == "code missing" and item in note.facts["columns"]
    ]


def _number(value: float) -> str:
    return number_text(round(value, 3)).replace("-", "−")


def _measure_of(run: Run, column: str) -> str:
    settings = run.settings
    constructs = dict(zip(settings.names, (settings.xi, settings.eta), strict=True)) | settings.construct_covariates
    return next((name for name, items in constructs.items() if column in items), variable(column, run.labels))
