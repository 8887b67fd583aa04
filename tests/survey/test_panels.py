import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from lc_core.survey import Condition, ReadOptions, RowFilter
from tests.survey.files import csv_bytes, sav
from tests.survey.test_codes_and_rows import ratings, with_codes

ROWS = [["nie", -1, 99, "a"], ["oft", 0, 2, "b"], ["nie", 2, 3, "a"], ["oft", 3, 1, "b"]]
CONTENT = csv_bytes([["![x](y)", "mood", "calm", "arm"], *ROWS])


def page(content):
    import streamlit as st

    from lc_app.widgets.reading import question_panel, reading_panel
    from lc_app.widgets.rows import row_filter_panel
    from lc_core.survey import read_survey

    state = st.session_state
    survey = read_survey(content, options=state.options)

    def reread(options):
        state.options = options

    questions = [each.about for each in survey.open_questions(list(survey.data)[:2])]
    reading_panel(survey, state.options, reread, questions, "k")
    question_panel(survey, state.options, reread, questions, "k")
    row_filter_panel(survey, state.rows, lambda rows: state.update(rows=rows), ("mood", "calm"), "k")


@pytest.fixture
def app():
    app = AppTest.from_function(page, args=(CONTENT,), default_timeout=30)
    app.session_state.options, app.session_state.rows = ReadOptions(), RowFilter()
    return app.run()


def labelled(widgets, label):
    return [widget for widget in widgets if widget.label == label][-1]


def labelled_text(elements):
    return " ".join(each.value for each in elements)


def test_drawing_changes_nothing_and_escapes_names(app):
    assert not app.exception
    assert (app.session_state.options, app.session_state.rows) == (ReadOptions(), RowFilter())
    assert "!\\[x\\](y)" in app.warning[0].value


def test_answering_the_questions_closes_them(app):
    app.radio(key="k-question-mood-meaning--1").set_value(True).run()
    labelled(app.number_input, "nie (2\\)").set_value(1)
    labelled(app.button, "Use these numbers").click().run()
    assert not app.session_state.options.answer_codes and "No number yet for “oft”" in labelled_text(app.warning)
    labelled(app.number_input, "oft (2\\)").set_value(2)
    labelled(app.button, "Use these numbers").click().run()
    assert app.session_state.options == ReadOptions(
        missing_codes={"mood": (-1,)}, answer_codes={"![x](y)": {"nie": 1, "oft": 2}}
    )
    assert not app.warning
    labelled(app.button, "Undo all my corrections").click().run()
    assert len(app.warning) == 2


def test_a_missing_code_can_be_undone(app):
    app.selectbox(key="k-codes-found").select("99 in calm").run()
    app.radio(key="k-codes-meaning-99").set_value(False).run()
    assert app.session_state.options == ReadOptions(kept_codes={"calm": (99,)})


def test_the_controls_follow_the_options_passed_in(app):
    app.selectbox(key="k-layout-header_rows").select(2).run()
    assert app.session_state.options == ReadOptions(header_rows=2)
    app.session_state.options = ReadOptions()
    assert app.run().selectbox(key="k-layout-header_rows").value == 1


def test_rows_are_chosen_by_value(app):
    app.selectbox(key="k-add").select("arm").run()
    labelled(app.multiselect, "Values of arm").select("b").run()
    app.selectbox(key="k-add").select("calm").run()
    app.selectbox(key="k-1-calm-how").select(">=").run()
    app.number_input(key="k-1-calm-limit").set_value(2).run()
    assert app.session_state.rows.conditions == (Condition("arm", "=", "b"), Condition("calm", ">=", 2))
    assert app.caption[-1].value == "1 of 4 rows remain."
    app.button(key="k-0-arm-remove").click().run()
    assert app.session_state.rows.conditions == (Condition("calm", ">=", 2),)


def test_a_files_filter_is_settled_and_can_be_changed():
    content = sav(pd.DataFrame({"mood": [1, 2, 3], "calm": [2, 1, 2], "filter_$": [1, 0, 1]}))
    app = AppTest.from_function(page, args=(content,), default_timeout=30)
    app.session_state.options, app.session_state.rows = ReadOptions(), RowFilter()
    assert len(app.run().warning) == 1
    app.radio(key="k-question-mood-own_filter").set_value(True).run()
    assert (app.session_state.options, len(app.warning)) == (ReadOptions(own_filter=True), 0)
    app.radio(key="k-own_filter").set_value(False).run()
    assert "3 of 3 rows remain" in labelled_text(app.caption)


def test_a_run_of_codes_takes_one_click_or_one_for_each():
    frame = with_codes(ratings(1200), (6, 7, 8, 9))
    app = AppTest.from_function(page, args=(frame.to_csv(index=False).encode(),), default_timeout=30)
    app.session_state.options, app.session_state.rows = ReadOptions(), RowFilter()
    labelled(app.run().radio, "What does 6 mean here?").set_value(False).run()
    labelled(app.radio, "What do 7, 8 and 9 mean here?").set_value(True).run()
    assert app.session_state.options == ReadOptions(
        missing_codes=dict.fromkeys(frame, (7, 8, 9)), kept_codes=dict.fromkeys(frame, (6,))
    )
    assert not app.warning
