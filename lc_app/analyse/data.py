"""Upload or example, a saved analysis, the preview, and how the file was read."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lc_app.analyse.closing import close_data
from lc_app.analyse.combine import combine_panel
from lc_app.analyse.desk import Desk, desk, used_desk
from lc_app.analyse.work import Work
from lc_app.examples import EXAMPLES
from lc_app.report.spreadsheets import to_csv
from lc_app.runs.pair import Pair
from lc_app.runs.recipe import Recipe
from lc_app.server import handover, visit
from lc_app.text.markup import markdown
from lc_app.widgets import say
from lc_app.widgets.common import download, kept, panel
from lc_app.widgets.reading import encoding_offer, reading_panel
from lc_app.widgets.rows import row_filter_panel
from lc_core import ReadOptions
from lc_core.base import counted, quoted, shorten
from lc_core.survey import ENCODINGS, MAX_HEADER_LINES, READING_NOTES, READING_WARNINGS, SEPARATORS

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 20, 250
_ERASES = (
    "Erases this file and the earlier ones from memory, in every tab, with their choices, results and any pilot "
    "model. The files of tabs that you have closed go too."
)


def section(kind: type[Recipe]) -> Work | None:
    if sent := handover.receive("analyse"):
        used_desk().open_example(sent)
    upload, examples = st.columns([3, 2], gap="large")
    with upload:
        _uploader("Your survey, as it was exported: CSV, Excel, SPSS, JASP, jamovi, R, Stata or SAS", "data")
    with examples:
        st.markdown(":small[Or start with an example]")
        with st.container(horizontal=True, gap="xsmall"):
            for example in (each for each in EXAMPLES if each.constructs or kind is Pair):
                st.button(example.title, on_click=lambda chosen: used_desk().open_example(chosen), args=(example,))
            with st.popover("Repeat a saved analysis", type="tertiary"):
                _uploader("The saved analysis (JSON)", "saved")
    files = desk()
    _messages(files, kind)
    if work := files.current:
        _summary(files, work)
        with st.container(gap="xxsmall"):
            _panels(work, work.recipe(kind))
            combine_panel(files)
    return work


def reread(options: ReadOptions) -> None:
    desk().reread(options)


def weight_choice(work: Work) -> None:
    """Between the files' own weights and none."""

    def use(column: str) -> None:
        if not column:
            reread(replace(work.choices.reading, unweighted=True))
        work.choose(weights=column or None)

    chosen, own = work.choices.settings.weights, work.survey.own_weights
    kept(
        st.radio,
        "The file's weight",
        f"{work.key}-own-weight",
        chosen or (None if any(each.is_open for each in own) else ""),
        use,
        options=list(dict.fromkeys([*(each.note.facts["column"] for each in own), *filter(None, [chosen]), ""])),
        index=None,
        format_func=lambda name: markdown(f"Weight by {shorten(name)}" if name else "Go on unweighted"),
        horizontal=True,
    )


def _uploader(label: str, kind: str) -> None:
    """It hands its file over and is replaced by an empty one, so it never shows a file that is not open."""
    count = st.session_state.get("uploads", 0)

    def hand_over() -> None:
        if file := st.session_state[f"{kind}-upload-{count}"]:
            used_desk().receive(file.name, file.getvalue())
            st.session_state["uploads"] = count + 1
            if context := get_script_run_ctx():
                context.uploaded_file_mgr.remove_session_files(context.session_id)

    st.file_uploader(label, key=f"{kind}-upload-{count}", on_change=hand_over)


def _messages(files: Desk, kind: type[Recipe]) -> None:
    files.drop_old_error()
    if files.fifth:
        no_room = (
            f"{files.fifth.name} is not open yet, because four of your files are. Opening it closes "
            f"{files.oldest.name}, with its choices and results. To keep that one instead, go back to it first."
        )
        say.offer(no_room, "Close it and go on", lambda: desk().make_room())
    if files.error:
        say.error(files.error)
    if files.unread:
        _second_try(files, *files.unread)
    if files.warning:
        say.warning(files.warning)
    elif files.current and files.loaded and files.loaded == files.current.recipe(type(files.loaded)):
        where = "" if type(files.loaded) is kind else f" on the {files.loaded.page} page"
        say.success(f"The saved analysis is loaded, and these are its data. Press Run{where} to repeat it.")
    if files.saved:
        waiting = f"The saved analysis is loaded. Now upload its data, {quoted(dict.fromkeys(files.awaited))}."
        say.offer(waiting, "Forget it", lambda: desk().forget_saved())


def _second_try(files: Desk, name: str, content: bytes) -> None:
    """A file that could not be read has no “How your file was read” in which to correct it."""
    with st.expander("If it is a text file, say how to read it"), st.form("second_try", border=False):
        with st.container(horizontal=True):
            encoding = st.selectbox("Encoding", list(ENCODINGS), None, ENCODINGS.__getitem__)
            separator = st.selectbox("Cells are separated by", list(SEPARATORS), None, SEPARATORS.__getitem__)
            header_row = st.number_input("The header starts in row", 1, MAX_HEADER_LINES, None)
        if st.form_submit_button("Read it again"):
            files.receive(name, content, ReadOptions(encoding=encoding, separator=separator, header_row=header_row))
            st.rerun()


def _summary(files: Desk, work: Work) -> None:
    rows, columns = work.survey.data.shape
    with st.container(horizontal=True, vertical_alignment="center"):
        say.text(t"**{work.name}** · {counted(rows, 'row')}, {counted(columns, 'column')}")
        for position, earlier in enumerate(files.works[1:], 1):
            go_back = partial(lambda at: desk().go_back(at), position)
            say.button(f"Back to {shorten(earlier.name)}", key=f"back-{earlier.key}", on_click=go_back)
        st.button("Close these data", type="tertiary", on_click=close_data, help=_ERASES)
    if work.example:
        say.caption(work.example.notice)
    if work.why_too_small:
        say.error(f"This file is too small. {work.why_too_small}")
    if twin := files.twin:
        same = f"This file has the same columns and questions as {twin.name}."
        say.offer(same, "Apply the earlier choices", lambda: desk().apply_twin())
    say.cautions([note.worded(READING_NOTES) for note in work.survey.handling if note.kind in READING_WARNINGS])
    encoding_offer(work.survey.layout, work.choices.reading, reread, work.key)


def _panels(work: Work, recipe: Recipe) -> None:
    if preview := panel("Preview", "preview"):
        with preview:
            st.dataframe(visit.current().remember("preview", work.identity, lambda: _first_rows(work)), height=250)
            if work.example:
                download("Download these data", work.name, partial(to_csv, work.survey.data))
    if reading := panel("How your file was read", "reading"):
        with reading:
            reading_panel(work.survey, work.choices.reading, reread, recipe.open_decisions(work.survey), work.key)
            if work.survey.own_weights and not recipe.unsettled_weights(work.survey):
                weight_choice(work)
    if choosing := panel("Choose rows", "choose_rows"):
        with choosing:
            row_filter_panel(
                work.survey, recipe.rows, lambda rows: work.change(rows=rows), recipe.items, f"{work.key}-rows"
            )


def _first_rows(work: Work) -> pd.DataFrame:
    rows = work.survey.data.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]
    return rows.set_axis(rows.index + 1)
