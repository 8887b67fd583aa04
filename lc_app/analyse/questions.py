"""What only the user can say: about a file's weight, a repeating identifier, and a column that removes a direction."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lc_app.analyse.data import reread, weight_choice
from lc_app.analyse.run import ask_for_run
from lc_app.analyse.work import Part, Work
from lc_app.runs.pair import Run
from lc_app.runs.recipe import Recipe
from lc_app.server import visit
from lc_app.widgets import say
from lc_core import InputError, Survey
from lc_core.base import Suspect, shorten
from lc_core.survey import MOST_WAVES, READING_NOTES
from lc_core.suspects import columns_of
from lc_core.verdict import suspect_name

_MOST_TIME_COLUMNS = 3


def about_rows(work: Work, recipe: Recipe) -> bool:
    """True while a question is open."""
    if weights := recipe.unsettled_weights(work.survey):
        with st.container(border=True):
            say.cautions([note.worded(READING_NOTES) for note in weights])
            weight_choice(work)
    return _about_clusters(work, recipe) or bool(weights)


def _about_clusters(work: Work, recipe: Recipe) -> bool:
    subject = work.identity, recipe.rows, recipe.columns, recipe.are_rows_independent
    name, times = visit.current().remember("identifier", subject, partial(_repeating, work.survey, recipe))
    if name is None:
        return False
    column, shown = work.survey.data[name], shorten(name, 30)
    with st.container(border=True):
        say.warning(
            t"**Do rows with the same {shown} belong together?** It has only {column.nunique():,} different values "
            t"in {column.count():,} rows. Treating such rows as independent makes every interval too narrow."
        )
        with st.container(horizontal=True, gap="xsmall"):
            say.button(f"Yes: allow for clusters of {shown}", on_click=partial(work.choose, cluster=name))
            for time in times:
                wide = replace(work.choices.reading, long_format=(name, time))
                label = f"They are waves ({shorten(time, 30)}): put them side by side"
                say.button(label, on_click=partial(reread, wide))
            if name == work.survey.respondents.id_column:
                first_only = replace(work.choices.rows, drop_repeats=True)
                st.button("Keep only the first row of each", on_click=partial(work.change, rows=first_only))
            st.button("No: they are independent", on_click=partial(work.change, are_rows_independent=True))
    return True


def _repeating(survey: Survey, recipe: Recipe) -> tuple[str | None, list[str]]:
    """The identifier, and the columns that tell a person's rows apart."""
    try:
        name = recipe.unsettled_identifier(survey)
    except InputError:  # the choice of rows, which says so itself
        return None, []
    if name is None or name != survey.respondents.id_column or recipe.reading.long_format or recipe.files:
        return name, []
    most = survey.data[name].value_counts().max()
    sizes = {other: len(values) for other, values in survey.categories.items() if most <= len(values) <= MOST_WAVES}
    times = [other for other in sizes if other != name and not survey.data[[name, other]].dropna().duplicated().any()]
    return name, sorted(times, key=sizes.__getitem__)[:_MOST_TIME_COLUMNS]


def about_suspects(work: Work, run: Run, part: Part) -> None:
    if run.analysis.findings.answer.kind != "withheld":
        return
    for at, suspect in enumerate(run.analysis.verdict.removed_by):
        question = "" if isinstance(suspect, tuple) else work.survey.labels.get(suspect, "")
        say.text(t"**What is {suspect_name(suspect)}?** {shorten(question, 150)}")
        with st.container(horizontal=True, gap="xsmall"):
            hold, clear = partial(_hold, work, suspect), partial(_clear, part, suspect)
            st.button("It comes before both: hold it constant", key=f"suspect-{at}-hold", on_click=hold)
            st.button("A consequence, or another measure of one", key=f"suspect-{at}-clear", on_click=clear)


def _hold(work: Work, suspect: Suspect) -> None:
    chosen = work.choices.settings
    if isinstance(suspect, tuple):
        work.choose(construct_covariates=chosen.construct_covariates | {f"{suspect[0]}…{suspect[-1]}": suspect})
    else:
        work.choose(covariates=[*chosen.covariates, suspect])
    ask_for_run()


def _clear(part: Part, suspect: Suspect) -> None:
    part.not_suspects += columns_of(suspect)
    ask_for_run()
