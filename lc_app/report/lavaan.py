"""The same measurement model for R's lavaan, with the data as they were analysed."""

import io
import zipfile
from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from lc_app.runs.pair import Run
from lc_app.text.plain import printable
from lc_core.scores import mean_filled, numeric_column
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
    scales = {name: items for name, items in settings.construct_covariates.items() if not _is_exact(items, run)}
    held = {f"z{number}": each for number, each in enumerate(scales.items(), 1)}
    factors = {"xi": (settings.names[0], settings.xi), "eta": (settings.names[1], settings.eta)} | held
    answers: dict[str, pd.Series] = {}
    key, lines = [], []
    for factor, (name, items) in factors.items():
        key.append(f"{factor}: {name}")
        own = {f"{factor}_{number}": item for number, item in enumerate(_first_in_line(run, items), 1)}
        for plain, item in own.items():
            values, is_reversed = rows[item].astype(float), item in run.analysis.items.all_reversed
            values = values.mask(mean_filled(numeric_column(values))) if run.analysis.model else values
            answers[plain] = values.min() + values.max() - values if is_reversed else values
            key.append(f"  {plain}: {item}{' (reversed)' if is_reversed else ''}")
        lines.append(f"{factor} =~ {' + '.join(own)}")
        if len(items) == 1:
            lines.append(f"{factor}_1 ~~ {1 - settings.reliability.get(items[0], 1):.3g} * {factor}_1")
    has_gaps = any(each.isna().any() for each in answers.values())
    why_numbers = _why_not_ordered(run, has_gaps)
    ordered = [] if why_numbers else [name for name, each in answers.items() if each.nunique() <= MOST_RATINGS]
    covariates = {f"c{number}": values for number, values in enumerate(_covariates(run, rows), 1)}
    key += [f"{plain}: {values.name}" for plain, values in covariates.items()]
    if predictors := [*held, *covariates]:
        lines.append(f"xi + eta ~ {' + '.join(predictors)}")
    if held and covariates:
        lines.append(f"{' + '.join(held)} ~ {' + '.join(covariates)}")
    lines += [f"{first} ~~ {second}" for first, second in (*combinations(held, 2), ("xi", "eta"))]
    data = pd.DataFrame(
        {name: each if name in ordered else _standardised(each) for name, each in answers.items()} | covariates
    )
    options = ["std.lv = TRUE", *([f"ordered = c({', '.join(map(repr, ordered))})"] if ordered else [])]
    if has_gaps:
        options.append(f'missing = "{"pairwise" if ordered else "ml"}"')
    if settings.cluster is not None:
        data["cluster"] = run.analysis.items.sampling.clusters
        key.append(f"cluster: {settings.cluster}")
        options.append('cluster = "cluster"')
    if settings.weights is not None:
        data["weight"] = run.analysis.items.sampling.weights
        key.append(f"weight: {settings.weights}")
        options.append('sampling.weights = "weight"')
    key += ["lavaan cannot use the strata, so its standard errors may be wider."] * bool(settings.strata)
    script = [
        "# The measurement model behind a Latent Causation analysis. The row xi ~~ eta is the latent correlation.",
        "# Unpack both files into one folder, make it R's working directory, and run this script.",
        "# Once beforehand: install.packages('lavaan'). items.csv holds respondents' answers, so share it with care.",
        f"# Whatever is not declared as ordered is standardised there. {why_numbers}".rstrip(),
        *("#   " + " ".join(printable(line).splitlines()) for line in key),
        "library(lavaan)",
        "model <- '",
        *(f"  {line}" for line in lines),
        "'",
        f"fit <- sem(model, read.csv('items.csv'), {', '.join(options)})",
        "print(summary(fit, fit.measures = TRUE, standardized = TRUE))",
    ]
    return "\n".join(script) + "\n", data


def _why_not_ordered(run: Run, has_gaps: bool) -> str:
    if any(run.analysis.items.singles) or any(
        len(each.items) == 1 and each.reliability < 1 for each in run.analysis.items.held
    ):
        return "No item is, since a single column's error is held as stated. Ratings then correlate a little less."
    if has_gaps and run.settings.cluster is not None:
        return "No item is, since with clusters and gaps lavaan's standard errors would then be too small."
    return ""


def _first_in_line(run: Run, items: tuple[str, ...]) -> list[str]:
    """lavaan turns a factor the way of its first item, so one that runs against the score goes last."""
    loadings = pd.concat([scale.items["loading"] for scale in run.analysis.measurement.scales])
    return sorted(items, key=lambda item: loadings.get(item, 0) < 0)


def _covariates(run: Run, rows: pd.DataFrame) -> Iterator[pd.Series]:
    for name in run.settings.covariates:
        if run.is_categories(name):
            dummies = pd.get_dummies(
                rows[name].astype(object), prefix=name, prefix_sep=" = ", drop_first=True, dtype=int
            )
            yield from (values for _, values in dummies.items())
        else:
            yield _standardised(rows[name])
    yield from (
        _standardised(rows[items[0]]) for items in run.settings.construct_covariates.values() if _is_exact(items, run)
    )


def _is_exact(items: tuple[str, ...], run: Run) -> bool:
    """Then it needs no factor."""
    return len(items) == 1 and items[0] not in run.settings.reliability


def _standardised(values: pd.Series) -> pd.Series:
    """lavaan stumbles over variances that differ widely."""
    return (values - values.mean()) / values.std()
