"""The one settings object that the core passes around, and the keywords from which it is made."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from threading import Event
from typing import Any, TypedDict

from lc_core.base.direction import DEFAULT_NAMES, Direction, Names
from lc_core.base.errors import InputError
from lc_core.base.parallel import Runner

COLUMN_LISTS = ("xi", "eta", "covariates", "categorical", "reverse", "not_reversed", "quantities", "randomised")
SAMPLING_COLUMNS = ("cluster", "weights", "strata")
# What a design can say about one construct, and the direction that is then impossible.
KNOWN_ORDERS = frozendict(
    {
        f"{side} {why}": impossible
        for side, impossible in (("xi", Direction.ETA_TO_XI), ("eta", Direction.XI_TO_ETA))
        for why in ("first", "assigned", "fixed")
    }
)
Constructs = dict[str, tuple[str, ...]]  # name: items
Suspect = str | tuple[str, ...]  # a column, or the items of a scale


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
    construct_covariates: Constructs = field(default_factory=dict)
    cluster: str | None = None
    suspects: tuple[Suspect, ...] = ()
    known_order: str | None = None
    thirds: bool = False  # of the group column
    n_pairs: int = 1  # that are analysed together, and for which the verdict is corrected
    weights: str | None = None
    strata: str | None = None
    # Of columns that are a construct by themselves.
    reliability: dict[str, float] = field(default_factory=dict)
    quantities: tuple[str, ...] = ()
    randomised: tuple[str, ...] = ()

    @property
    def held_items(self) -> tuple[str, ...]:
        return tuple(name for items in self.construct_covariates.values() for name in items)

    @property
    def sampling(self) -> dict[str, str]:
        return {role: name for role in SAMPLING_COLUMNS if (name := getattr(self, role)) is not None}

    @property
    def sampling_columns(self) -> list[str]:
        return list(self.sampling.values())

    @property
    def described_columns(self) -> list[str]:
        return list(dict.fromkeys([*self.reliability, *self.quantities, *self.randomised]))

    @property
    def order(self) -> str | None:
        """The known order. Nothing can cause a column that was randomised."""
        sides = [side for side in ("xi", "eta") if not set(getattr(self, side)).isdisjoint(self.randomised)]
        return f"{sides[0]} assigned" if len(sides) == 1 else self.known_order

    @property
    def assigned(self) -> tuple[str, ...]:
        """The items of a construct that was."""
        return {"xi assigned": self.xi, "eta assigned": self.eta}.get(self.order or "", ())

    def without(self, names: Collection[str]) -> Settings:
        """As if these items or covariates had never been chosen."""
        lists: dict[str, Any] = {
            role: tuple(each for each in getattr(self, role) if each not in names) for role in COLUMN_LISTS
        }
        held = {name: items for name, items in self.construct_covariates.items() if set(items).isdisjoint(names)}
        return replace(
            self.with_single_columns(set(self.described_columns) - set(names)), construct_covariates=held, **lists
        )

    def with_single_columns(self, names: Collection[str]) -> Settings:
        """With what is said of these columns alone."""
        return replace(
            self,
            reliability={name: each for name, each in self.reliability.items() if name in names},
            quantities=tuple(name for name in self.quantities if name in names),
            randomised=tuple(name for name in self.randomised if name in names),
        )

    @property
    def columns(self) -> list[str]:
        """Those that every analysed row needs, and the groups'. Suspects may have gaps."""
        single = [*([] if self.group is None else [self.group]), *self.sampling_columns]
        return list(dict.fromkeys([*self.xi, *self.eta, *self.covariates, *self.held_items, *single]))


class ItemOptions(TypedDict, total=False):
    covariates: Sequence[str]
    categorical: Sequence[str]
    scoring: str
    reverse: Sequence[str]
    not_reversed: Sequence[str]
    min_answered: float
    construct_covariates: Mapping[str, Sequence[str]]
    cluster: str | None
    weights: str | None
    strata: str | None
    reliability: Mapping[str, float]
    quantities: Sequence[str]
    randomised: Sequence[str]


class RunOptions(ItemOptions, total=False):
    progress: Callable[[float], None] | None
    cancel: Event | None
    workers: int | None


class BootstrapOptions(RunOptions, total=False):
    p_threshold: float


class VerdictOptions(BootstrapOptions, total=False):
    suspects: Sequence[str | Sequence[str]]
    known_order: str | None
    n_pairs: int


class AnalysisOptions(VerdictOptions, total=False):
    statistic: str
    alpha: float
    n_boot: int
    seed: int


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
    given |= {name: as_columns(given.get(name)) for name in (*COLUMN_LISTS, "suspects")}
    given["suspects"] = tuple(tuple(each) if isinstance(each, list) else each for each in given["suspects"])
    given["construct_covariates"] = as_constructs(given.get("construct_covariates") or {})
    if not isinstance(reliability := given.get("reliability") or {}, Mapping):
        raise InputError('Give each reliability with its column, as in {"total": 0.85}.')
    given["reliability"] = dict(reliability)
    return Settings(**given), runner


def as_columns(given: Any) -> tuple[Any, ...]:
    return (given,) if isinstance(given, str) else () if given is None else tuple(given)


def as_constructs(given: object) -> Constructs:
    if not isinstance(given, Mapping) or not all(isinstance(name, str) and name.strip() for name in given):
        raise InputError('Give each construct a name and its items, as in {"Stress": ["s1", "s2", "s3"]}.')
    return {name: as_columns(items) for name, items in given.items()}
