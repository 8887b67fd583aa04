"""The report: one HTML file that opens offline and shows no single respondent."""

from datetime import date
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from lc_app.charts.style import toolbar
from lc_app.report.document import document_of
from lc_app.report.manuscript.prose import with_italics
from lc_app.runs.map import MapRun
from lc_app.runs.pair import Run

_WIDTH = 680  # fits A4 and Letter


def html_report(run: Run | MapRun) -> str:
    document = document_of(run)
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True)
        .from_string(template)
        .render(
            document=document,
            with_italics=with_italics,
            draw=lambda chart: _embed(chart.key, (chart.build_without_respondents or chart.build)()),
            plotly=Markup(get_plotlyjs()),
            today=date.today().isoformat(),
        )
    )


def _embed(key: str, figure: Figure) -> Markup:
    figure.update_layout(template="plotly_white", width=_WIDTH)
    return Markup(figure.to_html(config=toolbar(key), include_plotlyjs=False, full_html=False, div_id=key))
