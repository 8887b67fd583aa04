import streamlit as st

from lc_app.learn import game, guide, steps
from lc_app.widgets.common import kept

STEPS = {
    "Correlation": ("A correlation has no direction", steps.correlation),
    "Footprint": ("A non-normal cause leaves a footprint", steps.footprint),
    "Items": ("Items, error and scores", steps.items),
    "Bootstrap": ("Is the difference more than chance?", steps.bootstrap),
    "Confounder": ("When a third variable drives both", steps.confounder),
    "Floor effect": ("How a floor effect fakes a direction", steps.floor),
    "Your turn": ("Guess the direction", game.step),
    "In practice": ("When to use it, and how to report it", guide.step),
}
names = list(STEPS)

st.title("Learn the idea in 15 minutes")
name = kept(
    st.pills,
    "Step",
    "learn.step",
    names[0],
    options=names,
    format_func=lambda each: f"{names.index(each) + 1}\\. {each}",
    required=True,
    wrap=True,
    label_visibility="collapsed",
)
title, draw = STEPS[name]
st.header(title, anchor=False)
draw()

position = names.index(name)
with st.container(horizontal=True):
    for label, kind, target in (("Back", "secondary", position - 1), ("Next", "primary", position + 1)):
        if 0 <= target < len(names):
            st.button(label, type=kind, on_click=st.session_state.update, args=({"learn.step": names[target]},))  # type: ignore[arg-type]
