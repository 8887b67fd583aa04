"""The tabs under the answer."""

import streamlit as st

from lc_app.charts.forest import evidence_chart, groups_chart, statistics_chart
from lc_app.charts.result import p_value_chart
from lc_app.report import tables
from lc_app.widgets.common import chart, panel, table
from lc_app.widgets.progress import in_background
from lc_core import Analysis
from lc_core.cross_check import dcor_cross_check
from lc_core.recipe import Run

_NEVER_OUTVOTE = "These share LC's weakness to floor effects and confounders, so they never outvote the verdict."


def dda_tests(analysis: Analysis) -> None:
    chart(
        "dda-tests",
        analysis,
        lambda: p_value_chart(analysis.dda.values(), analysis.names),
        "p-values of DDA's tests",
    )
    st.caption(
        "Direction Dependence Analysis tests each direction once. It names a direction when only the other is "
        f"rejected, and suspects a common cause when both are. {_NEVER_OUTVOTE}"
    )
    table(tables.independence_table(analysis), titled=False)


def all_of_dda(analysis: Analysis) -> None:
    if found := in_background("full_dda", analysis.items, analysis.full_dda, "Resampling DDA's indicators"):
        dda = found.at(analysis.lc.alpha)
        chart(
            "evidence",
            analysis,
            lambda: evidence_chart(analysis, dda),
            "Every indicator and the direction it favours",
        )
        st.caption(f"An interval clear of zero favours that side; tests show their outcome. {_NEVER_OUTVOTE}")
        if numbers := panel("Tables", "dda_tables"):
            with numbers:
                for each in tables.dda_tables(analysis, dda):
                    table(each)


def all_statistics(analysis: Analysis) -> None:
    if found := in_background("all_statistics", analysis.items, analysis.all_statistics, "Running all five statistics"):
        results = {name: lc.at(analysis.lc.alpha) for name, lc in found.items()}
        chart(
            "statistics",
            analysis,
            lambda: statistics_chart(results, analysis.names),
            "LC with each statistic",
        )
        st.caption(
            "The same resamples for each statistic. Report the one that you chose beforehand, not the best. "
            "Permutation p-values differ by chance from those of the DDA tests."
        )
        table(tables.lc_table(results.values(), analysis.names), titled=False)


def by_group(run: Run) -> None:
    if (groups := run.groups) is None:
        st.info("To compare genders, countries or waves, choose a column under “Covariates and groups” and run again.")
        return
    chart("groups", groups, lambda: groups_chart(groups), "LC's interval in each group")
    st.caption("LC's interval in each group, coloured by that group's verdict.")
    table(tables.groups_table(groups), titled=False)


def technical(run: Run) -> None:
    analysis = run.analysis
    table(tables.lc_table([analysis.lc], analysis.names))
    table(tables.settings_table(run))
    if st.button("Recompute with the dcor package", help="An independent implementation. Loading it takes a while."):
        st.session_state["cross_checked"] = id(analysis.items)
    if st.session_state.get("cross_checked") == id(analysis.items):
        fitted = analysis.measurement.fitted
        both = in_background("dcor", analysis.items, lambda _: dcor_cross_check(fitted), "Loading the dcor package")
        if both is not None:
            st.table(both.rename(columns={"ours": "This dashboard", "dcor": "dcor package"}).map("{:.10f}".format))
            st.caption(f"The distance correlations differ by at most {(both['ours'] - both['dcor']).abs().max():.0e}.")
