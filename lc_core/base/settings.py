"""The one settings object that the core passes around, and the keywords from which it is made."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from threading import Event
from typing import Any, TypedDict

from lc_core.base.direction import DEFAULT_NAMES, Names
from lc_core.base.parallel import Runner

COLUMN_LISTS = ("xi", "eta", "covariates", "categorical", "reverse", "not_reversed")


@dataclass(frozen=True)
class Settings:
    """Every choice that bears on a result. The fields are the keywords of `analyse`, and of `analyse_groups`."""

    xi: tuple[str, ...] = ()
    eta: tuple[str, ...] = ()
    names: Names = DEFAULT_NAMES
    statistic: str = "hsic"
    alpha: float = 0.05
    n_boot: int = 1000
    seed: int = 0
    p_threshold: float = 0.0
    covariates: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    scoring: str = "pca"
    reverse: tuple[str, ...] = ()
    min_answered: float = 1.0
    group: str | None = None
    not_reversed: tuple[str, ...] = ()

    @property
    def columns(self) -> list[str]:
        grouping = [] if self.group is None else [self.group]
        return list(dict.fromkeys([*self.xi, *self.eta, *self.covariates, *grouping]))


class ItemOptions(TypedDict, total=False):
    covariates: Sequence[str]
    categorical: Sequence[str]
    scoring: str
    reverse: Sequence[str]
    not_reversed: Sequence[str]
    min_answered: float


class RunOptions(ItemOptions, total=False):
    progress: Callable[[float], None] | None
    cancel: Event | None
    workers: int | None


class BootstrapOptions(RunOptions, total=False):
    p_threshold: float


def check_keywords(function: str, given: Iterable[str], known: Iterable[str]) -> None:
    """Raise what Python would if `function` spelled out the keywords that it takes as **options."""
    known = list(known)
    for keyword in given:
        if keyword not in known:
            hint = "".join(f". Did you mean {close!r}?" for close in get_close_matches(keyword, known, 1))
            raise TypeError(f"{function}() got an unexpected keyword argument {keyword!r}{hint}")


def from_keywords(function: str, options: Mapping[str, Any], kind: Any, **named: Any) -> tuple[Settings, Runner]:
    """A public function's arguments as the core passes them on. `kind` is the TypedDict of its `options`."""
    check_keywords(function, options, [*kind.__annotations__, *named])
    given = {**options, **named}
    runner = Runner(*(given.pop(name, None) for name in ("progress", "cancel", "workers")))
    for name in COLUMN_LISTS:
        columns = given.get(name)
        given[name] = (columns,) if isinstance(columns, str) else () if columns is None else tuple(columns)
    return Settings(**given), runner
