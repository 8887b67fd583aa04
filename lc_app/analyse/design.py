"""What the design adds to an analysis: covariates, groups, clusters and a known order."""

from functools import partial

import streamlit as st

from lc_app.analyse.controls import columns_box, setting
from lc_app.analyse.picker import likely_name, offered_scales, scale_label
from lc_app.analyse.single_column import about_single_column
from lc_app.analyse.work import Work
from lc_app.runs.pair import Pair
from lc_app.runs.recipe import Choices, Recipe
from lc_app.widgets import say
from lc_app.widgets.common import kept, panel
from lc_core import Survey
from lc_core.base import KNOWN_ORDERS, counted, listing, shorten
from lc_core.scores import MIN_CLUSTERS
from lc_core.survey import MOST_RATINGS
from lc_core.verdict import order_clause


def section(work: Work, recipe: Recipe) -> None:
    pair = recipe if isinstance(recipe, Pair) else None
    with st.container(gap="xxsmall"):
        held = panel("Covariates and groups" if pair else "Covariates", "covariates")
        structure = panel("Clusters, weights and known order" if pair else "Clusters and weights", "structure")
    if held:
        left, right = held.columns(2, gap="large")
        with left:
            _covariates(work, recipe)
        with right:
            _construct_covariates(work, recipe)
            for items in recipe.settings.construct_covariates.values():
                about_single_column(work, items, "held")
            if pair:
                _groups(work, pair)
    if structure:
        left, right = structure.columns(2, gap="large")
        with left:
            _clusters(work, recipe)
            if pair and not pair.settings.randomised:
                _known_order(work, pair)
        with right:
            _weights(work, recipe)
    if in_use := _in_use(recipe):
        say.caption(f"In use: {'; '.join(in_use)}.")
    if pair:
        _offers(work, pair)
    elif mapped := [name for name in _held(work.choices) if name not in _held(recipe)]:
        say.caption(f"Held constant in Analyse only, because it is on the map: {listing(mapped, 4)}.")


def _held(choices: Choices) -> list[str]:
    return [*choices.settings.covariates, *choices.settings.construct_covariates]


def _in_use(recipe: Recipe) -> list[str]:
    chosen, held = recipe.settings, _held(recipe)
    parts = (
        held and f"{listing(held, 4)} held constant",
        chosen.group and f"{'thirds' if chosen.thirds else 'groups'} of {shorten(chosen.group)}",
        chosen.cluster and f"clusters of {shorten(chosen.cluster)}",
        chosen.weights and f"weighted by {shorten(chosen.weights)}",
        chosen.strata and f"strata of {shorten(chosen.strata)}",
        recipe.are_rows_independent and not chosen.cluster and "rows taken as independent",
        chosen.order and order_clause(chosen.order, chosen.names),
        recipe.not_suspects and f"{counted(len(recipe.not_suspects), 'column')} not tried as a common cause",
    )
    return [str(part) for part in parts if part]


def _offers(work: Work, recipe: Pair) -> None:
    chosen = recipe.settings
    if chosen.order is None and (order := work.guessed_order(chosen)):
        timed = f"Going by the columns' names, {order_clause(order, chosen.names)}."
        say.offer(timed, "Use this order", partial(work.choose, known_order=order))
    if chosen.n_pairs > 1:
        corrected = f"This pair comes from a map, so its verdict is corrected for {chosen.n_pairs} pairs."
        say.offer(corrected, "Analyse it on its own", partial(work.choose, n_pairs=1))


def _covariates(work: Work, recipe: Recipe) -> None:
    def box(label: str, name: str, offered: list[str], **options: str) -> list[str]:
        chosen, save = getattr(recipe.settings, name), partial(work.choose_among, recipe, name)
        return columns_box(work, label, name, chosen, save, offered, placeholder="None", select_all=False, **options)

    survey, taken = work.survey, {*recipe.items, *recipe.settings.held_items}
    covariates = box(
        "Covariates to hold constant",
        "covariates",
        [name for name in (*survey.items, *_categories(survey)) if name not in taken],
        help="Measured common causes, such as age or gender. Do not add anything that either construct causes.",
    )
    if numeric := [name for name in covariates if survey.is_numeric(name)]:
        box("Which of them are codes for categories, not amounts?", "categorical", numeric)
    if recipe.not_suspects:
        columns_box(
            work,
            "Consequences or other measures, which are not tried as common causes",
            "not_suspects",
            recipe.not_suspects,
            lambda names: setattr(work.parts[type(recipe)], "not_suspects", tuple(names)),
            (),
            select_all=False,
        )


def _categories(survey: Survey) -> list[str]:
    return [name for name, values in survey.categories.items() if len(values) > 1]


def _construct_covariates(work: Work, recipe: Recipe) -> None:
    held, scales = recipe.settings.construct_covariates, offered_scales(work, without=recipe.columns)

    def hold(titles: list[str]) -> None:
        chosen = {name: items for name, items in held.items() if name in titles}
        for title in (title for title in titles if title not in held):
            name = likely_name(work, scales[title])
            taken = "", *chosen, *scales.keys() - {title}, *work.choices.settings.construct_covariates
            chosen[title if name in taken else name] = scales[title]
        work.choose_among(recipe, "construct_covariates", chosen)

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


def _groups(work: Work, recipe: Pair) -> None:
    survey, chosen = work.survey, recipe.settings

    def has_thirds(name: str | None) -> bool:
        return name is not None and survey.is_numeric(name) and survey.data[name].nunique() > 2

    def group_by(name: str | None) -> None:
        work.choose(group=name, thirds=has_thirds(name) and survey.data[name].nunique() > MOST_RATINGS)

    offered = [name for name in (*_categories(survey), *survey.items) if name not in recipe.items]
    columns_box(work, "Also analyse each group of", "group", chosen.group, group_by, offered, placeholder="No groups")
    if has_thirds(chosen.group):
        setting(work, st.checkbox, "Split it into a low, a middle and a high third", "thirds")


def _clusters(work: Work, recipe: Recipe) -> None:
    survey = work.survey
    fewest = MIN_CLUSTERS if recipe.settings.strata is None else 2  # they may be numbered anew in each stratum
    # `categories` lists only columns with few values.
    offered = [name for name in survey.data.columns if len(survey.categories.get(name, range(fewest))) >= fewest]
    columns_box(
        work,
        "Rows belong together by",
        "cluster",
        recipe.settings.cluster,
        lambda name: work.choose(cluster=name),
        [name for name in offered if name not in recipe.items],
        placeholder="Nothing: the rows are independent",
        help=f"A school, a team, or the person in a diary study. It takes {MIN_CLUSTERS} or more of them.",
    )
    if recipe.are_rows_independent and recipe.settings.cluster is None:
        st.button("Ask again about repeated identifiers", on_click=partial(work.change, are_rows_independent=False))


def _weights(work: Work, recipe: Recipe) -> None:
    others = [name for name in work.survey.data.columns if name not in recipe.items]
    for role, label, offered, text in (
        ("weights", "Survey weights", filter(work.survey.is_numeric, others), "How many people each row stands for."),
        (
            "strata",
            "Strata",
            others,
            "The parts of the population that were sampled apart. Choose them before clusters.",
        ),
    ):
        save = partial(lambda role, name: work.choose(**{role: name}), role)
        columns_box(work, label, role, getattr(recipe.settings, role), save, offered, placeholder="None", help=text)


def _known_order(work: Work, recipe: Pair) -> None:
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
