import streamlit as st

from lc_app.analyse import data, design, many, map_result, questions, run, settings
from lc_app.runs.map import Map

st.title("A map of many constructs")
st.markdown(
    "Analyse every pair of 3 to 12 constructs at once. The verdict is corrected for the number of pairs, and each "
    "direction is tried with the other constructs held constant. The data and the settings are shared with Analyse."
)

st.header("1. Data", anchor=False)
if work := data.section(Map):
    recipe = work.recipe(Map)
    is_asking = questions.about_rows(work, recipe)
    st.header("2. Constructs", anchor=False)
    is_ready = many.section(work, recipe)
    st.header("3. Settings", anchor=False)
    design.section(work, recipe)
    settings.section(work)
    if shown := run.section(work, recipe, "Analysing every pair", is_ready, is_asking):
        map_result.section(work, *shown)
