from collections.abc import Callable
from functools import partial

import streamlit as st

from lc_app.simulate import builder, many, one, paper, plan
from lc_app.widgets.common import open_tab

st.title("What if?")
st.markdown("Build a world in which you know the truth, and see what the methods make of it.")

controls, results = st.columns([1, 2.3], gap="large")
with controls:
    conditions = builder.section()
with results:
    contents: dict[str, Callable[[], None]] = {
        "One data set": partial(one.section, conditions),
        "Many data sets": partial(many.section, conditions),
        "Plan a study": partial(plan.section, conditions),
        "The paper": paper.section,
    }
    open_tab(contents, "simulate_tab")
