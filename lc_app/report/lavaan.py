"""The same measurement model for R's lavaan, with the data as they were analysed."""

import io
import zipfile

import pandas as pd

from lc_app.runs.pair import Run
from lc_app.text.plain import printable
from lc_core.survey import MOST_RATINGS


def lavaan_files(run: Run) -> bytes:
    syntax, data = lavaan_model(run)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.R", syntax)
        archive.writestr("items.csv", data.to_csv(index=False, na_rep="NA"))
    return content.getvalue()


def lavaan_model(run: Run) -> tuple[str, pd.DataFrame]:
    """Everything gets a plain name; the user's own appear only in comments, outside the model's quotes."""
    settings, rows = run.settings, run.data[run.analysis.items.is_used]
    held = {f"z{number}": each for number, each in enumerate(settings.construct_covariates.items(), 1)}
    factors = {"xi": (settings.names[0], settings.xi), "eta": (settings.names[1], settings.eta)} | held
    columns: dict[str, pd.Series] = {}
    key, lines = [], []
    for factor, (name, items) in factors.items():
        key.append(f"{factor}: {name}")
        for number, item in enumerate(items, 1):
            values, is_reversed = rows[item], item in run.analysis.items.all_reversed
            columns[f"{factor}_{number}"] = values.min() + values.max() - values if is_reversed else values
            key.append(f"  {factor}_{number}: {item}{' (reversed)' if is_reversed else ''}")
        lines.append(f"{factor} =~ {' + '.join(f'{factor}_{number}' for number in range(1, len(items) + 1))}")
    ordered = [name for name, values in columns.items() if values.nunique() <= MOST_RATINGS]
    covariates: list[str] = []
    for name in settings.covariates:
        parts = (
            pd.get_dummies(rows[name], prefix=name, prefix_sep=" = ", drop_first=True, dtype=int)
            if run.is_categories(name)
            else rows[[name]]
        )
        for title, values in parts.items():
            covariates.append(f"c{len(covariates) + 1}")
            columns[covariates[-1]] = values
            key.append(f"{covariates[-1]}: {title}")
    if predictors := [*held, *covariates]:
        lines.append(f"xi + eta ~ {' + '.join(predictors)}")
    if held and covariates:
        lines.append(f"{' + '.join(held)} ~ {' + '.join(covariates)}")
    options = ["std.lv = TRUE", *([f"ordered = c({', '.join(map(repr, ordered))})"] if ordered else [])]
    if settings.min_answered < 1:
        options.append(f'missing = "{"pairwise" if ordered else "ml"}"')
    if settings.cluster is not None:
        key.append("The rows are clustered. These standard errors do not allow for that.")
    script = [
        "# The measurement model behind a Latent Causation analysis. The row xi ~~ eta is the latent correlation.",
        "# Unpack both files into one folder, make it R's working directory, and run this script.",
        "# Once beforehand: install.packages('lavaan'). items.csv holds respondents' answers, so share it with care.",
        *("#   " + " ".join(printable(line).splitlines()) for line in key),
        "library(lavaan)",
        "model <- '",
        *(f"  {line}" for line in (*lines, "xi ~~ eta")),
        "'",
        f"fit <- sem(model, read.csv('items.csv'), {', '.join(options)})",
        "print(summary(fit, fit.measures = TRUE, standardized = TRUE))",
    ]
    return "\n".join(script) + "\n", pd.DataFrame(columns)
