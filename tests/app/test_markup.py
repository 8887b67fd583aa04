"""Users' text stays text in Markdown and in charts."""

import ast
from pathlib import Path

from lc_app.charts import draw
from lc_app.charts.style import axis, figure
from lc_app.text.markup import bullets, markdown

ROOT = Path(__file__).parents[2]
RENDER_MARKDOWN = {"markdown", "caption", "subheader", "button", "info", "success", "warning", "error", "expander"}


def test_only_the_literal_parts_of_a_template_are_markdown():
    name, inner = "*a* [b](c)", t"_{'$x$'}_"
    assert markdown(t"**{name}** {inner} {0.5:.0%}") == r"**\*a\* \[b\](c)** _\$x\$_ 50%"
    assert markdown(name) == r"\*a\* \[b\](c)"
    assert markdown(bullets(["# a\n\nb", "1. c"])) == "- \\# a b\n- 1\\. c"


def test_a_figure_escapes_every_string_wherever_it_stands():
    name, safe = "<a href=x>$y$ %{z}", "&lt;a href=x&gt;&#36;y&#36; %&#123;z}"
    trace = draw.dots([0], [0], "red") | draw.hover_text([name]) | {"name": name}
    drawn = figure([trace], 100, {"ξ": name}, xaxis=axis(name), annotations=[draw.note(t"<b>{name}</b>")])
    assert {drawn.data[0].name, drawn.data[0].hovertext[0], drawn.layout.xaxis.title.text} == {safe}
    assert (drawn.layout.annotations[0].text, drawn.layout.title.text) == (f"<b>{safe}</b>", f"ξ = {safe}")


def test_no_formatted_string_goes_straight_to_streamlit():
    found = [
        f"{path.name}:{call.lineno}"
        for path in (*ROOT.glob("lc_app/**/*.py"), *ROOT.glob("pages/*.py"))
        for call in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(call, ast.Call)
        and isinstance(call.func, ast.Attribute)
        and call.func.attr in RENDER_MARKDOWN
        and ast.unparse(call.func.value) not in ("say", "parser")
        and any(isinstance(node, ast.JoinedStr) for first in call.args[:1] for node in ast.walk(first))
    ]
    assert found == []
