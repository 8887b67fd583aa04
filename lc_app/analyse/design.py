"""What the design adds to an analysis: covariates, groups, clusters and a known order."""

from functools import partial

import streamlit as st

from lc_app.analyse.controls import column_label, setting
from lc_app.analyse.picker import likely_name, offered_scales, scale_label
from lc_app.analyse.work import Work
from lc_app.runs.recipe import Recipe
from lc_app.text.markup import markdown
from lc_app.widgets.common import kept, panel
from lc_core.base import KNOWN_ORDERS, counted, listing, shorten
from lc_core.scores import MIN_CLUSTERS
from lc_core.survey import MOST_RATINGS
from lc_core.verdict import order_clause


def section(work: Work, is_map: bool) -> None:
    recipe = work.recipe_for(is_map)
    with st.container(gap="xxsmall"):
        held = panel("Covariates" if is_map else "Covariates and groups", "covariates")
        structure = panel("Clusters" if is_map else "Clusters and known order", "structure")
    if held:
        left, right = held.columns(2, gap="large")
        with left:
            _covariates(work, recipe)
        with right:
            _construct_covariates(work, recipe)
            if not is_map:
                _groups(work, recipe)
    if structure:
        left, right = structure.columns(2, gap="large")
        with left:
            _clusters(work, recipe)
        if not is_map:
            with right:
                _known_order(work, recipe)
    if in_use := _in_use(recipe):
        st.caption(markdown(f"In use: {'; '.join(in_use)}."))
    if not is_map:
        _offers(work, recipe)


def _in_use(recipe: Recipe) -> list[str]:
    chosen = recipe.settings
    held = [*chosen.covariates, *chosen.construct_covariates]
    parts = (
        held and f"{listing(held, 4)} held constant",
        chosen.group and f"{'thirds' if chosen.thirds else 'groups'} of {shorten(chosen.group)}",
        chosen.cluster and f"clusters of {shorten(chosen.cluster)}",
        recipe.are_rows_independent and not chosen.cluster and "rows taken as independent",
        chosen.known_order and order_clause(chosen.known_order, chosen.names),
        recipe.not_suspects and f"{counted(len(recipe.not_suspects), 'column')} not tried as a common cause",
    )
    return [str(part) for part in parts if part]


def _offers(work: Work, recipe: Recipe) -> None:
    chosen = recipe.settings
    first, second = (wave.time if (wave := work.survey.wave_of(items)) else None for items in (chosen.xi, chosen.eta))
    if chosen.known_order is None and first is not None and second is not None and first != second:
        order = "xi first" if first < second else "eta first"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(markdown(f"Going by the columns' names, {order_clause(order, chosen.names)}."))
            st.button("Use this order", on_click=partial(work.choose, known_order=order))
    if chosen.n_pairs > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"This pair comes from a map, so its verdict is corrected for {chosen.n_pairs} pairs.")
            st.button("Analyse it on its own", on_click=partial(work.choose, n_pairs=1))


def _covariates(work: Work, recipe: Recipe) -> None:
    survey, chosen, taken = work.survey, recipe.settings, {*recipe.items, *recipe.settings.held_items}
    categories = [name for name, values in survey.categories.items() if len(values) > 1]
    covariates = setting(
        work,
        st.multiselect,
        "Covariates to hold constant",
        "covariates",
        options=list(
            dict.fromkeys([*(name for name in (*survey.items, *categories) if name not in taken), *chosen.covariates])
        ),
        format_func=partial(column_label, survey),
        placeholder="None",
        select_all=False,
        help="Measured common causes, such as age or gender. Do not add anything that either construct causes.",
    )
    if numeric := [name for name in covariates if survey.is_numeric(name)]:
        setting(
            work,
            st.multiselect,
            "Which of them are codes for categories, not amounts?",
            "categorical",
            options=list(dict.fromkeys([*numeric, *chosen.categorical])),
            placeholder="None",
            select_all=False,
        )
    if recipe.not_suspects:
        kept(
            st.multiselect,
            "Consequences or other measures, which are not tried as common causes",
            f"not_suspects-{work.key}",
            list(recipe.not_suspects),
            lambda names: work.not_suspects.update({recipe.is_map: tuple(names)}),
            options=list(recipe.not_suspects),
            select_all=False,
        )


def _construct_covariates(work: Work, recipe: Recipe) -> None:
    held = recipe.settings.construct_covariates
    scales = {title: items for title, items in offered_scales(work).items() if set(items).isdisjoint(recipe.columns)}

    def hold(titles: list[str]) -> None:
        chosen = {name: items for name, items in held.items() if name in titles}
        for title in (title for title in titles if title not in held):
            name = likely_name(work, scales[title])
            chosen[title if not name or name in (*chosen, *scales.keys() - {title}) else name] = scales[title]
        work.choose(construct_covariates=chosen)

    kept(
        st.multiselect,
        "Constructs to hold constant",
        f"construct_covariates-{work.key}",
        list(held),
        hold,
        options=list(held | scales),
        format_func=lambda title: (
            f"{title} ({counted(len(held[title]), 'item')})" if title in held else scale_label(work, title)
        ),
        placeholder="None" if held or scales else "Define one on the Map page",
        select_all=False,
        help="A whole scale, with its measurement error allowed for. Define your own on the Map page.",
    )


def _groups(work: Work, recipe: Recipe) -> None:
    survey, chosen = work.survey, recipe.settings
    categories = [name for name, values in survey.categories.items() if len(values) > 1]

    def has_thirds(name: str | None) -> bool:
        return name is not None and survey.is_numeric(name) and survey.data[name].nunique() > 2

    def group_by(name: str | None) -> None:
        work.choose(group=name, thirds=has_thirds(name) and survey.data[name].nunique() > MOST_RATINGS)

    offered = [name for name in (*categories, *survey.items) if name not in recipe.items]
    kept(
        st.selectbox,
        "Also analyse each group of",
        f"group-{work.key}",
        chosen.group,
        group_by,
        options=list(dict.fromkeys([*offered, *filter(None, [chosen.group])])),
        index=None,
        format_func=partial(column_label, survey),
        placeholder="No groups",
    )
    if has_thirds(chosen.group):
        setting(work, st.checkbox, "Split it into a low, a middle and a high third", "thirds")


def _clusters(work: Work, recipe: Recipe) -> None:
    survey = work.survey
    # `categories` lists only columns with few values.
    offered = [
        name for name in survey.data.columns if len(survey.categories.get(name, range(MIN_CLUSTERS))) >= MIN_CLUSTERS
    ]
    setting(
        work,
        st.selectbox,
        "Rows belong together by",
        "cluster",
        options=list(
            dict.fromkeys(
                [*(name for name in offered if name not in recipe.items), *filter(None, [recipe.settings.cluster])]
            )
        ),
        index=None,
        format_func=partial(column_label, survey),
        placeholder="Nothing: the rows are independent",
        help=f"A school, a team, or the person in a diary study. It takes {MIN_CLUSTERS} or more of them.",
    )
    if recipe.are_rows_independent and recipe.settings.cluster is None:
        st.button("Ask again about repeated identifiers", on_click=setattr, args=(work, "are_rows_independent", False))


def _known_order(work: Work, recipe: Recipe) -> None:
    names = recipe.settings.names
    kept(
        st.selectbox,
        "What the design says",
        f"known_order-{work.key}-{hash(names)}",  # the labels change with the names
        recipe.settings.known_order,
        lambda order: work.choose(known_order=order),
        options=list(KNOWN_ORDERS),
        index=None,
        format_func=partial(order_clause, names=names),
        placeholder="Either could be the cause",
        help="Nothing can cause a construct that came earlier, was assigned, or is fixed like age.",
    )
