"""Array types, the kernel decorator and seeded random streams."""

import zlib
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and run without the GIL."""
    return numba.njit(nogil=True, cache=True, error_model="numpy")(function)


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, so that they can use vector instructions."""
    return numba.njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract"})(function)


def random_stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """An independent stream for each purpose and batch, so that no number depends on who ran first."""
    return np.random.default_rng([int(seed), zlib.crc32(purpose.encode()), index])
