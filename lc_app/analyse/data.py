"""Upload or example, a saved analysis, the preview, and how the file was read."""

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from lc_app import handover, visit
from lc_app.analyse import state
from lc_app.analyse.state import Dataset
from lc_app.examples import EXAMPLES
from lc_app.recipe import SavedAnalysis
from lc_app.report.spreadsheets import to_csv
from lc_app.text import markdown
from lc_app.widgets.common import download, panel, refusal
from lc_app.widgets.reading import reading_panel, row_filter_panel
from lc_core import InputError, ReadOptions
from lc_core.base import counted, shorten
from lc_core.survey import ENCODINGS, MAX_HEADER_LINES, SEPARATORS

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 20, 250


def section() -> Dataset | None:
    if sent := handover.receive("analyse"):
        state.open_example(sent)
    upload, examples = st.columns([3, 2], gap="large")
    upload.file_uploader(
        "Your survey, as it was exported: CSV, Excel, SPSS, JASP, jamovi, R, Stata or SAS",
        key=state.uploader_key("upload"),
        on_change=_open_upload,
    )
    with examples:
        st.markdown(":small[Or start with an example]")
        with st.container(horizontal=True, gap="xsmall"):
            for example in EXAMPLES:
                st.button(example.title, on_click=state.open_example, args=(example,))
            with st.popover("Repeat a saved analysis", type="tertiary"):
                st.file_uploader(
                    "The saved analysis (JSON)",
                    key=state.uploader_key("saved_upload"),
                    on_change=_open_saved,
                    max_upload_size=5,
                )
    if error := st.session_state.get("file_error"):
        refusal(error)
        if st.session_state.get("is_upload_unread") and (file := st.session_state[state.uploader_key("upload")]):
            _second_try(file)
    data = state.dataset()
    _saved_status(data)
    if data is not None:
        _summary(data)
    return data


def panel_key(data: Dataset) -> str:
    """The panels' half-filled forms belong to one file."""
    return f"file-{id(data.content)}"


def _open_upload() -> None:
    if (file := st.session_state[state.uploader_key("upload")]) is None:
        st.session_state["file_error"] = None
    elif saved := st.session_state.get("saved"):
        state.apply_saved(saved, file.name, file.getvalue())
    else:
        earlier = state.dataset()  # the same file again keeps its corrections
        _read_upload(file, earlier.options if earlier and earlier.content == file.getvalue() else ReadOptions())


def _read_upload(file: UploadedFile, options: ReadOptions) -> None:
    st.session_state["is_upload_unread"] = not state.open_file(file.name, file.getvalue(), options)


def _second_try(file: UploadedFile) -> None:
    """A file that could not be read has no “How your file was read” in which to correct it."""
    with st.expander("If it is a text file, say how to read it"), st.form("second_try", border=False):
        with st.container(horizontal=True):
            encoding = st.selectbox("Encoding", list(ENCODINGS), None, ENCODINGS.__getitem__)
            separator = st.selectbox("Cells are separated by", list(SEPARATORS), None, SEPARATORS.__getitem__)
            header_row = st.number_input("The header starts in row", 1, MAX_HEADER_LINES, None)
        if st.form_submit_button("Read it again"):
            _read_upload(file, ReadOptions(encoding=encoding, separator=separator, header_row=header_row))
            st.rerun()


def _open_saved() -> None:
    st.session_state.update(saved=None, file_error=None)
    if (file := st.session_state[state.uploader_key("saved_upload")]) is None:
        return
    try:
        st.session_state["saved"] = saved = SavedAnalysis.from_json(file.getvalue())
    except InputError as error:
        st.session_state["file_error"] = f"{file.name}: {error}"
        return
    if data := state.dataset():
        state.apply_saved(saved, data.name, data.content, data.example)


def _saved_status(data: Dataset | None) -> None:
    if (saved := st.session_state.get("saved")) is None:
        return
    if data is None:
        st.info(markdown(f"The saved analysis is loaded. Now upload its data, “{saved.file_name}”."))
    elif warning := st.session_state.get("saved_warning"):
        st.warning(markdown(warning))
    elif state.recipe(data) == saved.recipe:
        st.success("The saved analysis is loaded, and these are its data. Press Run to repeat it.")


def _summary(data: Dataset) -> None:
    rows, columns = data.survey.data.shape
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{markdown(data.name)}** · {counted(rows, 'row')}, {counted(columns, 'column')}")
        if data.example and (own := st.session_state.get("set_aside")):
            st.button(f"Back to {markdown(shorten(own[0].name))}", on_click=state.take_back)
        st.button("Close these data", type="tertiary", on_click=state.close_file)
    if data.example:
        st.caption(markdown(data.example.notice))
    with st.container(gap="xxsmall"):
        _panels(data)


def _panels(data: Dataset) -> None:
    survey, key = data.survey, panel_key(data)
    if preview := panel("Preview", "preview"):
        with preview:
            st.dataframe(visit.current().remember("preview", data.identity, lambda: _first_rows(data)), height=250)
            if data.example:
                download("Download these data", data.name, lambda: to_csv(survey.data))
    if reading := panel("How your file was read", "reading"):
        with reading:
            reading_panel(survey, data.options, state.reread, key)
    if choosing := panel("Choose rows", "choose_rows"):
        with choosing:
            row_filter_panel(survey, state.row_filter(), lambda rows: st.session_state.update(rows=rows), key)


def _first_rows(data: Dataset) -> pd.DataFrame:
    rows = data.survey.data.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]
    return rows.set_axis(rows.index + 1)
