import streamlit as st

from lc_app.analyse import constructs, data, design, questions, result, run, settings
from lc_app.runs.pair import Pair

st.title("Which causes which?")
st.markdown(
    "Find out whether your survey favours **ξ causes η** or **η causes ξ**, for two constructs measured by items. "
    "The method is Latent Causation (LC), with a model of the items that guards against false directions. "
    "Your data stay on the computer that runs this dashboard, and are never written to disk."
)

st.header("1. Data", anchor=False)
if work := data.section(Pair):
    recipe = work.recipe(Pair)
    is_asking = questions.about_rows(work, recipe)
    st.header("2. Constructs", anchor=False)
    is_ready = constructs.section(work, recipe)
    st.header("3. Settings", anchor=False)
    design.section(work, recipe)
    settings.section(work, alpha_help="From .01 up, changing α needs no new run.")
    if shown := run.section(work, recipe, "Resampling and fitting", is_ready, is_asking):
        result.section(work, *shown)
