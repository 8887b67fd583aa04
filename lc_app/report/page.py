"""The report: one HTML file that opens offline and shows no single respondent."""

from datetime import date
from pathlib import Path

import plotly.graph_objects as go
from jinja2 import Environment
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from lc_app.charts.checks import CHECK_CHARTS
from lc_app.charts.diagram import result_diagram
from lc_app.charts.forest import evidence_chart, groups_chart
from lc_app.charts.result import bootstrap_chart, p_value_chart, residual_chart
from lc_app.charts.style import toolbar
from lc_app.report import paragraphs, tables
from lc_core.dda.full import FullDDA
from lc_core.recipe import Run

_WIDTH = 680  # fits A4 and Letter
_CHECKS_WITHOUT_RESPONDENTS = ("response_scale", "common_cause", "influence")


def html_report(run: Run, dda: FullDDA) -> str:
    analysis, names = run.analysis, run.analysis.names
    charts = {
        "diagram": result_diagram(analysis),
        "bootstrap": bootstrap_chart(analysis.lc, names),
        "residuals": residual_chart(analysis.measurement.fitted, names, points=False),
        "p_values": p_value_chart(analysis.dda.values(), names),
        "evidence": evidence_chart(analysis, dda),
        **{key: CHECK_CHARTS[key][0](analysis) for key in _CHECKS_WITHOUT_RESPONDENTS},
        **({"groups": groups_chart(run.groups)} if run.groups else {}),
    }
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True)
        .from_string(template)
        .render(
            run=run,
            analysis=analysis,
            dda=dda,
            tables=tables,
            paragraphs=paragraphs,
            charts={key: _embed(key, figure) for key, figure in charts.items()},
            captions={key: CHECK_CHARTS[key][1] for key in _CHECKS_WITHOUT_RESPONDENTS},
            plotly=Markup(get_plotlyjs()),
            today=date.today().isoformat(),
        )
    )


def _embed(key: str, figure: go.Figure) -> Markup:
    figure.update_layout(template="plotly_white", width=_WIDTH)
    return Markup(figure.to_html(config=toolbar(key), include_plotlyjs=False, full_html=False, div_id=key))
