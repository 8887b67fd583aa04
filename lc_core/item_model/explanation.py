"""A model of how the two constructs are related, and its fit."""

from dataclasses import dataclass, field

import numpy as np

from lc_core.base import Floats
from lc_core.item_model.blocks import Block, Values
from lc_core.item_model.distributions import Distribution

LINK = Block("link", (3.0,))  # its Fisher transform; every explanation has one


@dataclass(frozen=True, eq=False)
class Explanation:
    name: str
    distribution: Distribution
    blocks: tuple[Block, ...]
    near: int = 0  # the construct that is the cause, or that is nearer to the source
    path: float = 1.0  # from the source to that construct
    place: float | None = None  # of a straight source: 1 at that construct, 0 half-way to the other
    surcharge: float = 0.0  # in deviance


@dataclass(frozen=True, eq=False)
class Fit:
    explanation: Explanation
    deviance: float  # −2 × the penalised log-likelihood
    has_converged: bool
    values: Values = field(repr=False)  # of the explanation's blocks and the measurement's
    row_logs: Floats = field(repr=False)  # each distinct row's log-likelihood

    @property
    def link(self) -> float:
        return float(np.tanh(self.values["link"][0]))
