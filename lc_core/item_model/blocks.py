"""Parameters in named blocks, each with its start and its normal prior. Gradients go by the same names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike

from lc_core.base import Floats

type Values = Mapping[str, Floats]
FLAT = np.inf  # the deviation of no prior at all


@dataclass(frozen=True, eq=False)
class Block:
    name: str
    deviations: tuple[float, ...] | Floats  # of the prior; 0 holds a parameter at its mean
    mean: ArrayLike = 0.0
    start: ArrayLike | None = None  # by default, the mean


class Layout:
    """Blocks side by side in one vector, as an optimiser wants them."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self.blocks = blocks = tuple(blocks)
        ends = pairwise(accumulate((len(block.deviations) for block in blocks), initial=0))
        self.places = {block.name: slice(*span) for block, span in zip(blocks, ends, strict=True)}
        deviations = self.flat({block.name: np.asarray(block.deviations, float) for block in blocks})
        self.is_free = deviations > 0
        self.precisions = np.divide(1, deviations**2, out=np.zeros(len(deviations)), where=self.is_free)
        self.means, self.start = np.empty((2, len(deviations)))
        for block in blocks:
            self.means[self.places[block.name]] = block.mean
            self.start[self.places[block.name]] = block.mean if block.start is None else block.start

    def named(self, vector: Floats) -> dict[str, Floats]:
        return {name: vector[place] for name, place in self.places.items()}

    def flat(self, values: Values) -> Floats:
        return np.concatenate([values[name] for name in self.places], axis=-1)
