"""A study's data sets may be judged in other processes. Only one with the same code gives the same numbers."""

import hashlib
import platform
from collections.abc import Callable, Mapping
from pathlib import Path

import numba
import numpy as np
import scipy

from lc_core.base import InputError, listing


def _source_hash() -> str:
    """Read as text, so that a checkout with Windows' line ends is the same code."""
    texts = sorted(file.read_text(encoding="utf-8") for file in Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256("".join(texts).encode()).hexdigest()


# Taken on import: a worker that outlives an update goes on running what it loaded then.
CODE = {
    "Latent Causation": _source_hash(),
    "NumPy": np.__version__,
    "SciPy": scipy.__version__,
    "Numba": numba.__version__,
}


def check_same_code(who: str, found: Mapping[str, str], wanted: Mapping[str, str] = CODE) -> None:
    if other := [name for name, own in wanted.items() if found.get(name) != own]:
        raise InputError(
            f"{who} has other code than this program, which could give other numbers. Install the same "
            f"{listing(other)} on every machine, and restart the scheduler and the workers."
        )


def with_code[Result](wanted: Mapping[str, str], work: Callable[[], Result]) -> Result:
    """Checked for each task, since a worker can join at any time."""
    check_same_code(f"A worker on “{platform.node()}”", CODE, wanted)
    return work()
