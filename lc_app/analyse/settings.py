"""The statistic, α, B and the seed."""

import streamlit as st

from lc_app.analyse.controls import setting
from lc_app.analyse.work import Work
from lc_core.base import MAX_SEED
from lc_core.dependence import STATISTICS

_LOOSE_ALPHA = 0.1


def section(work: Work, alpha_help: str | None = None) -> None:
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
        setting(work, st.number_input, "α", "alpha", step=0.01, format="%g", help=alpha_help)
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
    if _LOOSE_ALPHA < work.choices.settings.alpha < 1:
        right.warning("With α above .10, LC often names a direction by chance.")
