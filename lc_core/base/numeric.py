"""Array types, the kernel decorator and seeded random streams."""

import hashlib
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]


@cache
def _source_stamp(package: Path) -> str:
    """Of all that a package's kernels can have compiled in: its own files, and those of the floors below it."""
    core = Path(__file__).parents[1]
    folders = {package, core / "base", core / "scores", core / "dependence"}
    files = sorted(file for folder in folders for file in folder.glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


class _ForgivingCache(FunctionCache):
    """A cache that is damaged or cannot be written costs a recompile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba watches only the defining file, and would keep the old copy of a kernel or a constant from another.
        self._cache_file._source_stamp = _source_stamp(Path(function.__code__.co_filename).parent)

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # Numba's own method would import its whole compiler, which loading does not need
        try:
            return self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)


def kernel[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """Compile on first use, cache on disk, and run without the GIL."""
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError, OSError):  # no folder can be written
        compiled._cache = _ForgivingCache(function)  # what cache=True does, with our class
    return compiled


def summing_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel whose sums may be reordered, so that they can use vector instructions."""
    return kernel(function, fastmath={"reassoc", "contract"})


def random_stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """An independent stream for each purpose and batch, so that no number depends on who ran first."""
    return np.random.default_rng([int(seed), zlib.crc32(purpose.encode()), index])
