"""When the method applies, and how to report it."""

import streamlit as st

_APPLIES = """**It can help when**
- the two constructs are clearly correlated, and theory allows either direction;
- each has several items with loadings of about .70 or more (a single item decides less often);
- the cause is not normal, and that is not just the doing of the answer scale;
- you have several hundred respondents (the Simulate page can plan this);
- the effect is roughly a straight line, the same for everybody, and runs one way only.

**It cannot** exclude a confounder that is almost the cause itself, and it does not replace an experiment."""

_REPORT = """**When you report it**
- Choose the items, the statistic and α before you look at the result.
- Give the difference with its interval, n, B and the seed, what is ruled out as the sole explanation, and the chance
  that a new sample would repeat that.
- Write “the data favour”, never “prove”.
- Report “undecided” as a result. It does not mean that there is no effect.
- If LC or DDA names a direction and the verdict does not, say both, and claim no direction.

The Analyse page writes these paragraphs for you, under **Report and save**."""


def step() -> None:
    for column, text in zip(st.columns(2, gap="large"), (_APPLIES, _REPORT), strict=True):
        column.markdown(text)
    st.page_link("pages/analyse.py", label="**Try it on your own data →**")
