import streamlit as st

from lc_app.analyse import data, many, map_result, questions, run, settings
from lc_app.server import privacy

st.title("A map of many constructs")
st.markdown(
    "Analyse every pair of 3 to 12 constructs at once. The verdict is corrected for the number of pairs, and each "
    "direction is tried with the other constructs held constant. The data and the settings are shared with Analyse."
)

st.header("1. Data", anchor=False)
if work := data.section(is_map=True):
    is_asking = questions.about_clusters(work, work.map_recipe)
    st.header("2. Constructs", anchor=False)
    is_ready = many.section(work)
    st.header("3. Settings", anchor=False)
    settings.section(work, is_map=True)
    if shown := run.section(work, work.map_recipe, is_ready, is_asking):
        map_result.section(work, *shown)
privacy.forget_old_widgets()
