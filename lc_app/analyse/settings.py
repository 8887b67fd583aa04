"""The statistic, α, B, the seed, covariates and groups."""

import streamlit as st

from lc_app.analyse.controls import column_label, setting
from lc_app.analyse.work import Work
from lc_app.widgets.common import panel
from lc_core.base import MAX_SEED, counted
from lc_core.dependence import STATISTICS

_LOOSE_ALPHA = 0.1


def section(work: Work) -> None:
    left, right = st.columns([3, 2], gap="large")
    statistic = setting(
        work,
        left.radio,
        "Statistic for published LC",
        "statistic",
        options=list(STATISTICS),
        format_func=lambda name: f"{STATISTICS[name].label} :gray[· {STATISTICS[name].explanation}]",
    )
    with right, st.container(horizontal=True):
        setting(work, st.number_input, "α", "alpha", step=0.01, format="%g", help="Changing α needs no new run.")
        setting(work, st.number_input, "Resamples (B)", "n_boot", step=500, help="The paper uses 1,000.")
        setting(
            work,
            st.number_input,
            "Seed",
            "seed",
            min_value=0,
            max_value=MAX_SEED,
            help="The same seed gives the same numbers.",
        )
    if STATISTICS[statistic].p_value_of:
        setting(
            work, right.number_input, "Count differences of p-values as 0 below", "p_threshold", step=0.01, format="%g"
        )
    chosen = work.settings
    if _LOOSE_ALPHA < chosen.alpha < 1:
        right.warning("With α above .10, LC often names a direction by chance.")
    in_use = [counted(len(chosen.covariates), "covariate")] * bool(chosen.covariates) + ["by group"] * bool(
        chosen.group
    )
    if more := panel("Covariates and groups", "covariates"):
        with more:
            _covariates_and_groups(work)
    elif in_use:
        st.caption(f"In use: {', '.join(in_use)}.")


def _covariates_and_groups(work: Work) -> None:
    survey, chosen = work.survey, work.settings
    categories = [name for name, values in survey.categories.items() if len(values) > 1]
    taken = {*chosen.xi, *chosen.eta}
    left, right = st.columns(2, gap="large")
    covariates = setting(
        work,
        left.multiselect,
        "Covariates to hold constant",
        "covariates",
        options=list(
            dict.fromkeys([*(name for name in (*survey.items, *categories) if name not in taken), *chosen.covariates])
        ),
        format_func=lambda name: column_label(survey, name),
        placeholder="None",
        select_all=False,
        help="Measured common causes, such as age or gender. Do not add anything that either construct causes.",
    )
    if numeric := [name for name in covariates if survey.data[name].dtype.kind in "if"]:
        label = "Which of them are codes for categories, not amounts?"
        setting(
            work,
            left.multiselect,
            label,
            "categorical",
            options=list(dict.fromkeys([*numeric, *chosen.categorical])),
            placeholder="None",
            select_all=False,
        )
    setting(
        work,
        right.selectbox,
        "Also analyse each group of",
        "group",
        options=list(
            dict.fromkeys([*(name for name in categories if name not in taken), *filter(None, [chosen.group])])
        ),
        index=None,
        format_func=lambda name: column_label(survey, name),
        placeholder="No groups",
    )
