"""The report: one HTML file that opens offline and shows no single respondent."""

from datetime import date
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from lc_app.charts.diagram import result_diagram
from lc_app.charts.style import toolbar
from lc_app.recipe import Run
from lc_app.report import paragraphs, sections, tables

_WIDTH = 680  # fits A4 and Letter


def html_report(run: Run) -> str:
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True)
        .from_string(template)
        .render(
            run=run,
            sections=sections.reported(run),
            settings=tables.settings_table(run),
            paragraphs=paragraphs,
            diagram=_embed("diagram", result_diagram(run.analysis)),
            draw=lambda chart: _embed(chart.key, (chart.build_without_respondents or chart.build)()),
            plotly=Markup(get_plotlyjs()),
            today=date.today().isoformat(),
        )
    )


def _embed(key: str, figure: Figure) -> Markup:
    figure.update_layout(template="plotly_white", width=_WIDTH)
    return Markup(figure.to_html(config=toolbar(key), include_plotlyjs=False, full_html=False, div_id=key))
