"""Choose each construct's items, and see at once what they are like."""

import re
from dataclasses import dataclass
from functools import partial
from os.path import commonprefix

import streamlit as st

from lc_app import visit
from lc_app.analyse import state
from lc_app.analyse.data import panel_key
from lc_app.analyse.state import SIDES, Dataset
from lc_app.charts.items import items_chart, score_chart
from lc_app.recipe import Recipe
from lc_app.report.paragraphs import exclusions
from lc_app.report.tables import items_table, scales_table
from lc_app.text import markdown
from lc_app.widgets.common import cautions, chart, kept, panel, refusal, table
from lc_app.widgets.reading import question_panel
from lc_core import InputError, Survey
from lc_core.base import DEFAULT_NAMES, ItemOptions, Names, counted, fraction, listing, p_statement, shorten
from lc_core.scores import SCORINGS, Items, Measurement, Scale, measure, prepare_items
from lc_core.survey import READING_NOTES


@dataclass(frozen=True, eq=False)
class _Description:
    items: Items
    measurement: Measurement
    notes: list[str]
    rows_in_file: int


def section(data: Dataset) -> bool:
    """True once the chosen columns can be analysed."""
    cards = [column.container(border=True) for column in st.columns(2)]
    for card, side, letter in zip(cards, SIDES, DEFAULT_NAMES, strict=True):
        with card:
            _picker(data.survey, side, letter)
    _item_options(data.survey)

    recipe = state.recipe(data)
    settings = recipe.settings
    chosen = recipe.numeric_columns(data.survey)
    if data.survey.open_questions(chosen):
        question_panel(data.survey, data.options, state.reread, chosen, panel_key(data))
        return False
    if not (settings.xi and settings.eta):
        st.info("Choose at least one item for each construct. Which one is ξ makes no difference to the answer.")
        return False
    subject = data.identity, recipe.rows, [getattr(settings, name) for name in (*SIDES, *ItemOptions.__annotations__)]
    found = visit.current().remember("description", subject, lambda: _describe(data.survey, recipe))
    if isinstance(found, str):
        refusal(found)
        return False
    for index, card in enumerate(cards):
        with card:
            _construct_summary(found, index)
    _joint_summary(found, settings.names)
    return True


def column_label(survey: Survey, name: str) -> str:
    label = survey.labels.get(name, name)
    return _own_part_first(name) if label == name else f"{name}: {shorten(_own_part_first(label), 200)}"


def _own_part_first(question: str) -> str:
    """A chip shows only its start, and the items of a block share their question."""
    parts = re.fullmatch(r"(.{20,})(?: - (.+)| \[(.+)\])", question[:2000], re.DOTALL)
    return f"{parts[2] or parts[3]} ({parts[1]})" if parts else question


def _picker(survey: Survey, side: str, letter: str) -> None:
    name, scale = st.columns(2)
    kept(
        name.text_input,
        f"Name of {letter}",
        f"{side}_name",
        "",
        placeholder="such as Stress" if side == "xi" else "such as Insomnia",
        max_chars=60,
    )
    scale.selectbox(
        f"A whole scale for {letter}",
        list(survey.scales),
        index=None,
        key=f"{side}_scale",
        format_func=lambda title: _scale_label(survey, title),
        placeholder="Choose a scale" if survey.scales else "None found",
        disabled=not survey.scales,
        on_change=_take_scale,
        args=(survey, side),
    )
    offered = list(survey.data.columns) if st.session_state.get("all_columns") else survey.items
    state.setting(
        st.multiselect,
        f"Items of {letter}",
        side,
        options=list(dict.fromkeys([*offered, *st.session_state.get(side, [])])),
        format_func=lambda column: column_label(survey, column),
        placeholder="Search by name or question",
        filter_mode="contains",
        wrap=True,
    )


def _scale_label(survey: Survey, title: str) -> str:
    columns = survey.scales[title]
    question = survey.labels.get(columns[0])
    return f"{title} ({counted(len(columns), 'item')})" + (f": {shorten(question, 120)}" if question else "")


def _take_scale(survey: Survey, side: str) -> None:
    columns = survey.scales.get(st.session_state[f"{side}_scale"])
    st.session_state[f"{side}_scale"] = None
    if columns:
        earlier = _stem(st.session_state.get(side, []))
        st.session_state[side] = list(columns)
        if st.session_state.get(f"{side}_name", "").casefold() in ("", earlier.casefold()):
            st.session_state[f"{side}_name"] = _stem(columns)


def _stem(columns: list[str]) -> str:
    stem = re.sub(r"[\W\d_]+$", "", commonprefix(columns))  # noqa: RUF071
    return stem if 1 < len(stem) <= 24 else ""


def _item_options(survey: Survey) -> None:
    if not (options := panel("Reversed items, missing answers and scoring", "item_options")):
        return
    chosen = state.choices()
    left, right = options.columns(2, gap="large")
    st.session_state["reverse"] = list(chosen.reverse)
    state.setting(
        left.multiselect,
        "Reverse these items",
        "reverse",
        options=list(dict.fromkeys([*chosen.xi, *chosen.eta])),
        placeholder="None",
        help="Items that run against most of their scale are reversed for you. "
        "An item marked here is always reversed; mark most "
        "of a scale to turn the whole score round.",
    )
    shares = sorted({1.0, 0.8, 0.75, 2 / 3, 0.5, chosen.min_answered}, reverse=True)
    state.setting(
        right.selectbox,
        "Use respondents who answered",
        "min_answered",
        options=shares,
        format_func=lambda share: "every item" if share == 1 else f"at least {share:.0%} of each construct's items",
        help="Scores of people with gaps come from the items that they answered.",
    )
    state.setting(
        left.selectbox,
        "Scoring, for LC and DDA",
        "scoring",
        options=list(SCORINGS),
        format_func=lambda key: SCORINGS[key].label,
    )
    hidden = survey.data.shape[1] - len(survey.items)
    kept(right.checkbox, f"Also offer identifiers, timings and text as items ({hidden:,})", "all_columns", False)


def _describe(survey: Survey, recipe: Recipe) -> _Description | str:
    try:
        rows, notes = recipe.select(survey)
        items = prepare_items(rows, recipe.settings)
        return _Description(items, measure(items), [note.worded(READING_NOTES) for note in notes], len(survey.data))
    except InputError as error:
        return str(error)


def _construct_summary(found: _Description, index: int) -> None:
    scale, score = found.measurement.scales[index], found.measurement.scores[index]
    chart(f"score-{SIDES[index]}", found, lambda: score_chart(score), "Histogram of the score")
    st.caption(markdown(" · ".join(_facts(scale))))


def _facts(scale: Scale) -> list[str]:
    facts, p = [], scale.shape.normality_p
    if len(scale.items) > 1:
        loadings = scale.items["loading"]
        facts += [
            f"α = {fraction(scale.cronbach_alpha)}, ω = {fraction(scale.omega)}",
            f"loadings {fraction(loadings.min())} to {fraction(loadings.max())}",
            "one dimension" if scale.is_one_dimensional else "more than one dimension",
        ]
    facts.append(f"floor {scale.floor:.0%} and ceiling {scale.ceiling:.0%} of answers")
    facts.append(f"{'close to normal' if scale.looks_normal else 'non-normal'} ({p_statement(p)})")
    if len(reversed_items := scale.items.index[scale.items["reversed"]]):
        facts.append(f"reversed: {listing(reversed_items)}")
    return facts


def _joint_summary(found: _Description, names: Names) -> None:
    items, measurement = found.items, found.measurement
    excluded = exclusions(found.rows_in_file, items)
    lost = f" of {found.rows_in_file:,} (left out: {excluded})" if excluded else ", none left out"
    held = " with the covariates held constant" if items.covariates else ""
    st.markdown(
        f"**{items.n:,} respondents**{lost}. The scores correlate *r* = {fraction(measurement.correlation)}{held}."
    )
    if found.notes:
        st.caption(markdown(" ".join(found.notes)))
    cautions(measurement.cautions(names))
    if details := panel("Item histograms, loadings and reliability", "items"):
        with details:
            for column, side, own in zip(st.columns(2), SIDES, items.sides, strict=True):
                with column:
                    build = partial(items_chart, items.answers[own], list(getattr(items, side)))
                    chart(f"items-{side}", found, build, "Histograms of the items")
            table(scales_table(measurement, names))
            table(items_table(measurement, names))
