"""Everything that a study can sweep, and how a value changes the conditions of a data set."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from lc_core.base import Direction, InputError, check_whole_number
from lc_core.simulation.model import LIKERT_SHARES, MAX_SIMULATED_ITEMS, RESPONSES, Model
from lc_core.simulation.sources import DISTRIBUTIONS, FITTED

Value = int | float | str


@dataclass(frozen=True)
class Conditions:
    model: Model
    n: int
    n_boot: int


@dataclass(frozen=True)
class Parameter:
    label: str
    path: str  # of attributes, from Conditions
    usual: tuple[Value, ...]
    convert: Callable[[Any, Any], Any] = lambda old, value: value
    matters: Callable[[Conditions], object] = lambda conditions: True
    needs: tuple[tuple[str, Value], ...] = ()  # other parameters' values under which it does matter

    def made_to_matter(self, conditions: Conditions) -> tuple[Conditions, list[str]]:
        """With as few of `needs` as it takes, and those changes in words."""
        changes = []
        for name, value in self.needs:
            other = PARAMETERS[name]
            if not self.matters(conditions) and (name != "confounder_paths" or not _has_confounder(conditions)):
                conditions = other.apply(conditions, value)
                changes.append(f"{other.label}: {value_label(value)}")
        return conditions, changes

    def usual_for(self, conditions: Conditions) -> tuple[Value, ...]:
        """Those of the usual values that these conditions can take."""
        possible = []
        for value in self.usual:
            with suppress(InputError):
                self.apply(conditions, value)
                possible.append(value)
        return tuple(possible)

    def apply(self, conditions: Conditions, value: Value) -> Conditions:
        def changed(owner: Any, names: list[str]) -> Any:
            old = getattr(owner, names[0])
            return replace(owner, **{names[0]: changed(old, names[1:]) if names[1:] else self.convert(old, value)})

        try:
            return changed(conditions, self.path.split("."))
        except InputError as error:
            raise InputError(f"The swept value {value_label(value)} does not work. {error}") from None


def resized(loadings: tuple[float, ...], count: int) -> tuple[float, ...]:
    check_whole_number("The number of items", count, 1, MAX_SIMULATED_ITEMS)
    return (loadings * count)[:count]


def value_label(value: Value) -> str:
    labels = RESPONSES | {name: each.label for name, each in DISTRIBUTIONS.items()}
    return (labels | {each.value: each.describe() for each in Direction}).get(str(value), str(value))


def _has_confounder(conditions: Conditions) -> bool:
    return bool(conditions.model.confounder_to_xi or conditions.model.confounder_to_eta)


def _source_parameters(key: str, path: str, name: str) -> dict[str, Parameter]:
    def is_present(conditions: Conditions) -> object:
        return key != "confounder" or _has_confounder(conditions)

    def has_df(conditions: Conditions) -> object:
        return is_present(conditions) and DISTRIBUTIONS[attrgetter(f"{path}.distribution")(conditions)].min_df

    shapes = tuple(name for name in DISTRIBUTIONS if name != FITTED)
    present = (("confounder_paths", 0.3),) if key == "confounder" else ()
    return {
        f"{key}_distribution": Parameter(
            f"Distribution of {name}", f"{path}.distribution", shapes, matters=is_present, needs=present
        ),
        f"{key}_df": Parameter(
            f"Degrees of freedom of {name}",
            f"{path}.df",
            (3, 5, 10, 30),
            matters=has_df,
            needs=(*present, (f"{key}_distribution", "chi2")),
        ),
    }


def _construct_parameters(key: str, name: str) -> dict[str, Parameter]:
    path, scales = f"model.{key}", ("continuous", "even", "mild", "floor", "ceiling")
    return _source_parameters(key, f"{path}.source", name) | {
        f"{key}_items": Parameter(f"Number of items of {name}", f"{path}.loadings", (1, 2, 3, 5, 10), resized),
        f"{key}_loading": Parameter(
            f"Loading of the items of {name}",
            f"{path}.loadings",
            (0.5, 0.6, 0.7, 0.8, 0.9),
            lambda old, new: (new,) * len(old),
        ),
        f"{key}_responses": Parameter(f"Response scale of {name}", f"{path}.responses", scales),
        f"{key}_options": Parameter(
            f"Answer options of {name}",
            f"{path}.options",
            (3, 4, 5, 7),
            matters=lambda conditions: attrgetter(f"{path}.responses")(conditions) in LIKERT_SHARES,
            needs=((f"{key}_responses", "even"),),
        ),
        f"{key}_bend": Parameter(f"Bend of the scale of {name}", f"{path}.bend", (0.0, 0.2, 0.4, 0.6)),
        f"{key}_zeros": Parameter(
            f"Share with only the lowest answers on {name}", f"{path}.zeros", (0.0, 0.1, 0.2, 0.3)
        ),
    }


PARAMETERS = frozendict(
    {
        "n": Parameter("Respondents (n)", "n", (200, 300, 500, 1000)),
        "path": Parameter("Causal path", "model.path", (0.1, 0.3, 0.5, 0.7)),
        "direction": Parameter("Causal direction", "model.direction", ("xi->eta", "eta->xi")),
        "curve": Parameter("Curve", "model.curve", (0.0, 0.3, 0.6, 0.9)),
        "confounder_to_xi": Parameter("Confounder's path to ξ", "model.confounder_to_xi", (0.0, 0.3, 0.5, 0.7)),
        "confounder_to_eta": Parameter("Confounder's path to η", "model.confounder_to_eta", (0.0, 0.2, 0.4, 0.6)),
        "confounder_paths": Parameter(
            "Confounder's paths to both",
            "model",
            (0.0, 0.2, 0.4, 0.6),
            lambda model, path: replace(model, confounder_to_xi=path, confounder_to_eta=path),
        ),
        **_source_parameters("confounder", "model.confounder", "the confounder"),
        **_construct_parameters("xi", "ξ"),
        **_construct_parameters("eta", "η"),
        "straight_liners": Parameter("Share of straight-liners", "model.straight_liners", (0.0, 0.02, 0.05, 0.1)),
        "extremity": Parameter("Extreme responding", "model.extremity", (0.0, 0.2, 0.35, 0.5)),
        "second_group": Parameter(
            "Share in the second group",
            "model.second_group",
            (0.0, 0.1, 0.25, 0.5),
            matters=lambda conditions: conditions.model.shift_xi or conditions.model.shift_eta,
            needs=(("shift_eta", 2.5),),
        ),
        "shift_eta": Parameter(
            "The second group's shift on η",
            "model.shift_eta",
            (0.0, 1.0, 2.0, 3.0),
            matters=lambda conditions: conditions.model.second_group,
            needs=(("second_group", 0.25),),
        ),
        "n_boot": Parameter("Resamples (B)", "n_boot", (100, 300, 1000)),
    }
)
