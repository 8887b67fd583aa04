"""Tell that two columns hold the same answers under other codes."""

import numpy as np
import pandas as pd

_MOST_VALUES = 12
_BEYOND_CHANCE = 25  # answers other than the commonest


def rating_pattern(cells: np.ndarray) -> bytes:
    """The same for a rating and its reversed or recoded copy. Empty if two could share it by chance."""
    pattern, values = pd.factorize(cells)
    counts = np.bincount(pattern + 1)[1:]
    is_telling = len(values) <= _MOST_VALUES and counts.sum() - counts.max(initial=0) >= _BEYOND_CHANCE
    return pattern.astype(np.int8).tobytes() if is_telling else b""
