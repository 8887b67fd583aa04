import streamlit as st

from lc_app.learn import game, guide, steps

STEPS = frozendict(
    {
        "Correlation": ("A correlation has no direction", steps.correlation),
        "Footprint": ("A non-normal cause leaves a footprint", steps.footprint),
        "Items": ("Items, error and scores", steps.items),
        "Bootstrap": ("Is the difference more than chance?", steps.bootstrap),
        "Confounder": ("When a third variable drives both", steps.confounder),
        "Floor effect": ("How a floor effect fakes a direction", steps.floor),
        "Through the floor": ("How the item model sees through a floor", steps.through_a_floor),
        "Response styles": ("When people differ in how they answer", steps.styles),
        "Your turn": ("Guess the direction", game.step),
        "In practice": ("When to use it, and how to report it", guide.step),
    }
)
names = list(STEPS)


def go_to(position: int) -> None:
    st.session_state["step"] = names[position]


# The step is in the address too, so that a reload or a shared link opens it.
name = st.pills(
    "The idea in ten steps, about 15 minutes",
    names,
    default=names[0],
    format_func=lambda each: f"{names.index(each) + 1} · {each}",
    required=True,
    wrap=True,
    key="step",
    bind="query-params",
)
name = name if name in STEPS else names[0]  # an address can hold anything
position, (title, draw) = names.index(name), STEPS[name]
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(title, anchor=False)
    st.button("Back", key="back", on_click=go_to, args=(position - 1,), disabled=position == 0)
    st.button(
        "Next", key="next", type="primary", on_click=go_to, args=(position + 1,), disabled=position == len(names) - 1
    )
draw()
