"""Choose each construct's items, and see at once what they are like."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lc_app.analyse.controls import columns_box, setting
from lc_app.analyse.data import reread
from lc_app.analyse.picker import picker
from lc_app.analyse.work import SIDES, Work
from lc_app.charts.items import items_chart, score_chart
from lc_app.report.measurement_tables import measurement_tables
from lc_app.report.tables import exclusions_table
from lc_app.runs.pair import Pair, score_meaning
from lc_app.runs.recipe import Recipe
from lc_app.server import visit
from lc_app.widgets import say
from lc_app.widgets.common import chart, kept, panel, table
from lc_app.widgets.reading import question_panel
from lc_core import InputError, Survey
from lc_core.base import DEFAULT_NAMES, ItemOptions, Names, Note, fraction, listing, p_statement, shorten
from lc_core.scores import SCORINGS, Items, Measurement, Scale, measure, prepare_items
from lc_core.survey import EXCLUSIONS, READING_NOTES


@dataclass(frozen=True, eq=False)
class _Description:
    items: Items
    measurement: Measurement
    handling: list[Note]
    rows_in_file: int


def section(work: Work, recipe: Pair) -> bool:
    """True once the chosen columns can be analysed."""
    settings, questions, found = recipe.settings, recipe.open_decisions(work.survey), None
    cards = [column.container(border=True) for column in st.columns(2)]
    for side, card in enumerate(cards):
        with card:
            picker(work, side, questions)
    if settings.xi and settings.eta and not questions:
        bearing = [getattr(settings, name) for name in (*SIDES, *ItemOptions.__annotations__, "group", "assigned")]
        subject = work.identity, recipe.rows, recipe.are_rows_independent, bearing
        found = visit.current().remember("description", subject, partial(_describe, work.survey, recipe))
    _item_options(work, recipe, found.items.reversed if isinstance(found, _Description) else None)
    if isinstance(found, _Description):
        for side, card in enumerate(cards):
            with card:
                _construct_summary(work, found, side)
        _joint_summary(found, settings.names)
    elif found:
        say.error(found)
    elif questions:
        question_panel(work.survey, work.choices.reading, reread, questions, work.key)
    else:
        st.info("Choose at least one item for each construct. Which one is ξ makes no difference to the answer.")
    return isinstance(found, _Description)


def _item_options(work: Work, pair: Pair, reversed_items: tuple[str, ...] | None) -> None:
    if not (options := panel("Reversed items, missing answers and scoring", "item_options")):
        return
    with options:
        columns_box(
            work,
            "Reversed items",
            "reverse",
            tuple(filter(pair.items.__contains__, pair.settings.reverse)) if reversed_items is None else reversed_items,
            partial(work.key_items, pair.items),
            pair.items,
            placeholder="Known once both constructs can be scored" if reversed_items is None else "None",
            disabled=reversed_items is None,
            select_all=False,
            wrap=True,
            help="Items that run against their scale are listed for you. Adding or removing one changes only that one.",
        )
    scoring_options(work, options)


def scoring_options(work: Work, options: DeltaGenerator) -> None:
    chosen, survey = work.choices.settings, work.survey
    left, right = options.columns(2, gap="large")
    setting(
        work,
        left.selectbox,
        "Use respondents who answered",
        "min_answered",
        options=sorted({1.0, 0.8, 0.75, 2 / 3, 0.5, chosen.min_answered}, reverse=True),
        format_func=lambda share: "every item" if share == 1 else f"at least {share:.0%} of each construct's items",
        help="Scores of people with gaps come from the items that they answered.",
    )
    setting(
        work,
        right.selectbox,
        "Scoring, for LC and DDA",
        "scoring",
        options=list(SCORINGS),
        format_func=lambda key: SCORINGS[key].label,
    )
    hidden = survey.data.shape[1] - len(survey.items)
    kept(
        options.checkbox,
        f"Also offer identifiers, timings and text as items ({hidden:,})",
        f"all_columns-{work.key}",
        False,
    )


def _describe(survey: Survey, recipe: Recipe) -> _Description | str:
    try:
        rows, notes = recipe.select(survey)
        items = prepare_items(rows, recipe.settings)
        return _Description(items, measure(items), notes, survey.rows_in_file)
    except InputError as error:
        return str(error)


def _construct_summary(work: Work, found: _Description, side: int) -> None:
    scale, score = found.measurement.scales[side], found.measurement.scores[side]
    chart(f"score-{SIDES[side]}", found, lambda: score_chart(score), "Histogram of the score")
    meaning_and_facts(work, scale, DEFAULT_NAMES[side])
    for at, facet in enumerate(scale.dimensions.facets, 1):
        take = partial(work.choose, **{SIDES[side]: facet})
        say.button(f"Use facet {at}: {listing(facet, 4)}", key=f"facet-{work.key}-{side}-{at}", on_click=take)


def meaning_and_facts(work: Work, scale: Scale, name: str) -> None:
    items = scale.items.index
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say.text(t":small[{score_meaning(work.survey, scale, work.choices.settings)}]", width="stretch")
        say.button(
            f"Flip {shorten(name, 20)}",
            key=f"flip-{work.key}-{name}",
            on_click=work.key_items,
            args=(list(items), list(items[~scale.items["reversed"]])),
            help="Make the score run the other way",
        )
    say.caption(" · ".join(_facts(scale)))


def _facts(scale: Scale) -> list[str]:
    facts, p = [], scale.shape.normality_p
    if len(scale.items) > 1:
        loadings = scale.items["loading"]
        facts += [
            f"α = {fraction(scale.cronbach_alpha)}, ω = {fraction(scale.omega)}",
            f"loadings {fraction(loadings.min())} to {fraction(loadings.max())}",
        ]
    if not np.isnan(srmr := scale.dimensions.srmr):
        facts.append(f"{'one' if scale.is_one_dimensional else 'more than one'} dimension (SRMR {fraction(srmr, 3)})")
    facts.append(f"floor {scale.floor:.0%} and ceiling {scale.ceiling:.0%} of answers")
    facts.append(f"{'close to normal' if scale.looks_normal else 'non-normal'} ({p_statement(p)})")
    if len(reversed_items := scale.items.index[scale.items["reversed"]]):
        facts.append(f"reversed: {listing(reversed_items)}")
    return facts


def _joint_summary(found: _Description, names: Names) -> None:
    items, measurement = found.items, found.measurement
    lost = t" of {found.rows_in_file:,}" if items.n < found.rows_in_file else t", none left out"
    held = t" with the covariates held constant" if items.covariates else t""
    say.text(
        t"**{items.n:,} respondents**{lost}. The scores correlate *r* = {fraction(measurement.correlation)}{held}."
    )
    if items.n < found.rows_in_file:
        table(exclusions_table(found.rows_in_file, found.handling + items.exclusions))
    if notes := [note.worded(READING_NOTES) for note in found.handling if note.kind not in EXCLUSIONS]:
        say.caption(" ".join(notes))
    say.cautions(measurement.cautions(names))
    if details := panel("Item histograms, loadings and reliability", "items"):
        with details:
            for column, side, own in zip(st.columns(2), SIDES, items.sides, strict=True):
                with column:
                    build = partial(items_chart, items.answers[own], list(getattr(items, side)))
                    chart(f"items-{side}", found, build, "Histograms of the items")
            for each in measurement_tables(measurement, names):
                table(each)
