"""The description of a Monte Carlo study: what to simulate, and which methods to try on it."""

from dataclasses import dataclass
from functools import cached_property

from lc_core.base import (
    InputError,
    added_in,
    check_bootstrap,
    check_choice,
    check_seed,
    check_whole_number,
    dump_stored,
    load_stored,
)
from lc_core.dda import TESTS
from lc_core.dependence import STATISTICS
from lc_core.scores import MIN_ROWS
from lc_core.simulation.model import Model
from lc_core.simulation.parameters import PARAMETERS, Conditions, Value

FORMAT_VERSION = 3
MAX_N = 50_000
MAX_REPLICATIONS = 10_000
MAX_CELLS = 100
MAX_ALPHAS = 30
MAX_DATA_SETS = 200_000


@dataclass(frozen=True)
class Cell:
    label: str
    value: Value | None  # of the swept parameter
    conditions: Conditions


@dataclass(frozen=True)
class Study:
    models: dict[str, Model]  # by label
    n: int = 500
    replications: int = 100  # data sets in each cell
    statistics: tuple[str, ...] = ("hsic",)  # for published LC
    dda_tests: tuple[str, ...] = ("hsic_gamma",)
    verdicts: tuple[str, ...] = ("hsic",)  # () to skip the verdict; it is the same under every statistic named here
    alphas: tuple[float, ...] = (0.05,)
    n_boot: int = 1000
    seed: int = 0
    sweep: str | None = None  # a key of PARAMETERS
    values: tuple[Value, ...] = ()
    # The method "ruling" is the direction that is left when one is ruled out. It comes with the verdict, or with this.
    rulings: bool = added_in(2, False)

    def __post_init__(self) -> None:
        if not self.methods:
            raise InputError("Choose at least one method for the study.")
        if (self.sweep is None) != (not self.values):
            raise InputError("A sweep needs both a parameter and at least one value.")
        if self.sweep is not None:
            check_choice("parameter to sweep", self.sweep, PARAMETERS)
        for what, entries in (("method", self.methods), ("α", self.alphas), ("swept value", self.values)):
            if len(set(entries)) < len(entries):
                raise InputError(f"A {what} is listed twice. List each once.")
        check_seed(self.seed)
        for statistic in (*self.statistics, *self.verdicts):
            check_choice("statistic", statistic, STATISTICS)
        for test in self.dda_tests:
            check_choice("DDA test", test, TESTS)
        check_whole_number("The number of α levels", len(self.alphas), 1, MAX_ALPHAS)
        check_whole_number("The number of data sets", self.replications, 1, MAX_REPLICATIONS)
        cells = len(self.models) * max(len(self.values), 1)
        check_whole_number("The number of models times swept values", cells, 1, MAX_CELLS)
        check_whole_number("The number of data sets in the whole study", cells * self.replications, 1, MAX_DATA_SETS)
        if self.sweep and not any(PARAMETERS[self.sweep].matters(cell.conditions) for cell in self.cells):
            raise InputError(
                f"“{PARAMETERS[self.sweep].label}” makes no difference in this model. Change the model first."
            )
        for cell in self.cells:
            check_whole_number("The number of respondents in a study", cell.conditions.n, MIN_ROWS, MAX_N)
            for alpha in self.alphas:
                check_bootstrap(alpha, cell.conditions.n_boot)

    @cached_property
    def cells(self) -> list[Cell]:
        plain = [Cell(label, None, Conditions(model, self.n, self.n_boot)) for label, model in self.models.items()]
        if self.sweep is None:
            return plain
        parameter = PARAMETERS[self.sweep]
        return [
            Cell(cell.label, value, parameter.apply(cell.conditions, value)) for cell in plain for value in self.values
        ]

    @property
    def methods(self) -> list[tuple[str, str]]:
        """("dda", "lc", "verdict" or "ruling", and its test or statistic), in the order of a data set's outcomes."""
        families = {
            "dda": self.dda_tests,
            "lc": self.statistics,
            "verdict": self.verdicts,
            "ruling": ("",) if self.verdicts or self.rulings else (),
        }
        return [(family, name) for family, names in families.items() for name in names]

    @property
    def size(self) -> int:
        return len(self.cells) * self.replications

    def to_json(self) -> str:
        return dump_stored(self, "study", 1)

    @classmethod
    def from_json(cls, text: str | bytes) -> Study:
        return load_stored(text, cls, "study", FORMAT_VERSION)
