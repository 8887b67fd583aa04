"""Example surveys that arrive with their columns assigned."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from lc_core import Construct, Model, Source, simulate
from lc_core.base import Constructs, Floats, Names, Settings
from lc_core.simulation import PRESETS

_FOLDER = Path(__file__).parent
_ITEMS = Construct(loadings=(0.75, 0.8, 0.85, 0.8), responses="even", options=7)
_FIVE = frozendict(
    {
        name: tuple(f"{name.lower()}_{number}" for number in range(1, 5))
        for name in ("Workload", "Stress", "Insomnia", "Shyness", "Loneliness")
    }
)


@dataclass(frozen=True)
class Example:
    title: str
    notice: str
    file_name: str
    settings: Settings
    content: Callable[[], bytes]
    labels: Callable[[], dict[str, str]] = dict
    constructs: Constructs = field(default_factory=dict)  # for the map


def _simulated(title: str, truth: str, model: Model, names: Names) -> Example:
    xi, eta = (tuple(f"{name.lower()}_{number}" for number in range(1, 5)) for name in names)

    def content() -> bytes:
        data = simulate(model, n=800).astype(int).set_axis([*xi, *eta], axis=1)
        rng = np.random.default_rng(0)
        data["age"], data["wave"] = (rng.integers(18, 70, len(data)), rng.choice(["spring", "autumn"], len(data)))
        return data.to_csv(index=False).encode()

    file_name = f"simulated_{names[0]}_{names[1]}.csv".lower()
    return Example(title, f"Simulated data, not real people. {truth}", file_name, Settings(xi, eta, names), content)


def _five_constructs() -> bytes:
    n, rng = 2500, np.random.default_rng(0)

    def own(df: int) -> Floats:
        return Source("chi2", df).draw(rng, n)

    workload, hidden = own(2), rng.standard_normal(n)
    stress = 0.65 * workload + 0.76 * own(2)
    values = [workload, stress, 0.6 * stress + 0.8 * own(4)]
    values += [0.7 * hidden + 0.71 * rng.standard_normal(n) for _ in range(2)]
    floors = replace(_ITEMS, responses="floor", options=4)
    items = [
        item
        for each, scale in zip(values, [_ITEMS] * 4 + [floors], strict=True)
        for item in scale.draw_items(each, rng)
    ]
    return pd.DataFrame(dict(zip(chain(*_FIVE.values()), items, strict=True))).astype(int).to_csv(index=False).encode()


def _nhanes_labels() -> dict[str, str]:
    codebook = pd.read_csv(_FOLDER / "nhanes_phq9_codebook.csv")
    return dict(zip(codebook["column"], codebook["text"], strict=True))


_CONFOUNDED = PRESETS["model0d_chi2"].model
EXAMPLES = [
    _simulated(
        "A true cause",
        "In the model behind them, Stress causes Insomnia.",
        Model(path=0.55, xi=replace(_ITEMS, source=Source("chi2", 4)), eta=_ITEMS),
        ("Stress", "Insomnia"),
    ),
    _simulated(
        "A hidden confounder",
        "Neither Gaming nor Anxiety causes the other; a third variable drives both.",
        replace(_CONFOUNDED, xi=replace(_ITEMS, source=Source("uniform")), eta=_ITEMS),
        ("Gaming", "Anxiety"),
    ),
    Example(
        "Real data: PHQ-9",
        "CDC/NCHS, National Health and Nutrition Examination Survey 2017–2018, file DPQ_J; a work of the US "
        "government. NCHS allows use for statistical reporting and analysis only, and no attempt to identify anyone. "
        "The split into somatic and cognitive-affective items is one of several published; this extract has no "
        "survey weights; no true direction is known.",
        "nhanes_phq9.csv",
        Settings(
            ("phq3", "phq4", "phq5", "phq8"),
            ("phq1", "phq2", "phq6", "phq7", "phq9"),
            ("Somatic", "Cognitive-affective"),
        ),
        (_FOLDER / "nhanes_phq9.csv").read_bytes,
        _nhanes_labels,
    ),
    Example(
        "Five constructs",
        "Simulated data, not real people. In the model behind them, Workload causes Stress, which causes Insomnia. "
        "Shyness and Loneliness only share a hidden cause, and the Loneliness items have a floor.",
        "simulated_five_constructs.csv",
        Settings(_FIVE["Workload"], _FIVE["Stress"], ("Workload", "Stress")),
        _five_constructs,
        constructs=dict(_FIVE),
    ),
]
