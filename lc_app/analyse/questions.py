"""What only the user can say: about a repeating identifier, and a column that removes a direction."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lc_app.analyse.data import reread
from lc_app.analyse.run import ask_for_run
from lc_app.analyse.work import Work
from lc_app.runs.recipe import Recipe, Run
from lc_app.server import visit
from lc_app.text.markup import markdown
from lc_core import InputError, Survey
from lc_core.base import Suspect, shorten
from lc_core.survey import MOST_WAVES
from lc_core.suspects import columns_of, is_categories
from lc_core.verdict import suspect_name

_MOST_TIME_COLUMNS = 3


def about_clusters(work: Work, recipe: Recipe) -> bool:
    """True while the question is open."""
    subject = work.identity, recipe.rows, recipe.columns, recipe.are_rows_independent
    name, times = visit.current().remember("identifier", subject, partial(_repeating, work.survey, recipe))
    if name is None:
        return False
    column, shown = work.survey.data[name], markdown(shorten(name, 30))
    with st.container(border=True):
        st.warning(
            f"**Do rows with the same {shown} belong together?** It has only {column.nunique():,} different values "
            f"in {column.count():,} rows. Treating such rows as independent makes every interval too narrow."
        )
        with st.container(horizontal=True, gap="xsmall"):
            st.button(f"Yes: allow for clusters of {shown}", on_click=partial(work.choose, cluster=name))
            for time in times:
                wide = replace(work.options, long_format=(name, time))
                st.button(
                    f"They are waves ({markdown(shorten(time, 30))}): put them side by side",
                    on_click=reread,
                    args=(wide,),
                )
            if name == work.survey.respondents.id_column:
                first_only = replace(work.rows, drop_repeats=True)
                st.button("Keep only the first row of each", on_click=setattr, args=(work, "rows", first_only))
            st.button("No: they are independent", on_click=setattr, args=(work, "are_rows_independent", True))
    return True


def _repeating(survey: Survey, recipe: Recipe) -> tuple[str | None, list[str]]:
    """The identifier, and the columns that tell a person's rows apart."""
    try:
        name = recipe.unsettled_identifier(survey)
    except InputError:  # the choice of rows, which says so itself
        return None, []
    if name is None or name != survey.respondents.id_column or recipe.reading.long_format:
        return name, []
    most = survey.data[name].value_counts().max()
    sizes = {other: len(values) for other, values in survey.categories.items() if most <= len(values) <= MOST_WAVES}
    times = [other for other in sizes if other != name and not survey.data[[name, other]].dropna().duplicated().any()]
    return name, sorted(times, key=sizes.__getitem__)[:_MOST_TIME_COLUMNS]


def about_suspects(work: Work, run: Run, is_map: bool) -> None:
    if run.analysis.findings.answer.kind != "withheld":
        return
    for at, suspect in enumerate(run.analysis.verdict.removed_by):
        question = "" if isinstance(suspect, tuple) else work.survey.labels.get(suspect, "")
        st.markdown(f"**What is {markdown(suspect_name(suspect))}?** {markdown(shorten(question, 150))}")
        with st.container(horizontal=True, gap="xsmall"):
            for label, answer in (
                ("It comes before both: hold it constant", _hold),
                ("A consequence, or another measure of one", _clear),
            ):
                st.button(label, key=f"suspect-{at}-{answer.__name__}", on_click=answer, args=(work, suspect, is_map))


def _hold(work: Work, suspect: Suspect, is_map: bool) -> None:
    chosen = work.settings
    if isinstance(suspect, tuple):
        work.choose(construct_covariates=chosen.construct_covariates | {f"{suspect[0]}…{suspect[-1]}": suspect})
    else:
        codes = [suspect] * is_categories(work.survey.data[suspect])
        work.choose(covariates=[*chosen.covariates, suspect], categorical=[*chosen.categorical, *codes])
    ask_for_run()


def _clear(work: Work, suspect: Suspect, is_map: bool) -> None:
    work.not_suspects[is_map] = (*work.not_suspects.get(is_map, ()), *columns_of(suspect))
    ask_for_run()
