"""The tables of how two constructs were measured."""

import numpy as np
import pandas as pd

from lc_app.report.table import Table, marked, reversed_note, table_of
from lc_core.base import Names, fraction, shorten
from lc_core.scores import LARGEST_SRMR, Measurement
from lc_core.survey import own_part


def measurement_tables(measurement: Measurement, names: Names) -> list[Table]:
    found = scales_table(measurement, names), _dimensions_table(measurement, names), _items_table(measurement, names)
    return [table for table in found if len(table.numbers)]


def _dimensions_table(measurement: Measurement, names: Names) -> Table:
    rows = (
        (
            name,
            "Yes" if found.is_one else "No",
            found.factors,
            found.srmr,
            "; ".join(
                f"{shorten(one)} with {shorten(other)} ({fraction(size)})" for one, other, size in found.worst_pairs
            ),
            "; ".join(f"({at}) {', '.join(facet)}" for at, facet in enumerate(found.facets, 1)) or "—",
        )
        for name, scale in zip(names, measurement.scales, strict=True)
        if not np.isnan((found := scale.dimensions).srmr)
    )
    note = (
        "From polychoric correlations. Factors are by parallel analysis. The SRMR and the residual correlations are of "
        f"one factor, by unweighted least squares; up to {fraction(LARGEST_SRMR)} counts as a fit."
        " The test takes four items."
    )
    columns = ["Construct", "One dimension", "Factors", "SRMR", "Largest residuals", "Facets"]
    return table_of("Dimensions of the Scales", columns, rows, note)


def scales_table(measurement: Measurement, names: Names) -> Table:
    rows = [
        {"Construct": name, "Items": len(scale.items), "α": scale.cronbach_alpha, "ω": scale.omega}
        | {"Floor": scale.floor, "Ceiling": scale.ceiling}
        | {"Skewness": scale.shape.skewness, "Kurtosis": scale.shape.kurtosis, "p normality": scale.shape.normality_p}
        for name, scale in zip(names, measurement.scales, strict=True)
    ]
    note = (
        "Floor and ceiling are the shares of answers at the lowest and highest option used. Kurtosis is excess, and p "
        "is from the D'Agostino–Pearson test of the score."
    )
    return Table("Measurement of the Constructs", pd.DataFrame(rows), note)


def _items_table(measurement: Measurement, names: Names) -> Table:
    numbers = ["loading", "mean", "sd", "floor", "ceiling", "missing"]
    rows = (
        (name, marked(own_part(str(item)), row["reversed"]), *row[numbers])
        for name, scale in zip(names, measurement.scales, strict=True)
        for item, row in scale.items.iterrows()
    )
    reversing = reversed_note(scale.items["reversed"].any() for scale in measurement.scales)
    note = f"{reversing}M and SD are of the answers as given. Loadings are from a linear one-factor model."
    return table_of("Items", ["Construct", "Item", "Loading", "M", "SD", "Floor", "Ceiling", "Missing"], rows, note)
