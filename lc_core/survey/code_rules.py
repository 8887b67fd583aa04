"""Judge from the distinct values of an item which of them are codes for a missing answer.

Each rule maps a value to True where it is clearly a code and to False where the user has to say.
Values that it leaves out are data.
"""

import numpy as np

Verdicts = dict[float, bool]

#: Rating scales end here at the latest (0–10 or 1–11).
SCALE_TOP = 11
_LARGE = [int(digit * length) for digit in "6789" for length in range(2, 10)]
_LARGE += [10**length - below for length in range(2, 10) for below in (2, 3, 4)]
_FAR_CODES = np.array([*_LARGE, *(-code for code in _LARGE), -9, -8, -7], dtype=float)


def is_far_code(number: float) -> bool:
    return number in _FAR_CODES


def _far_codes_among(values: np.ndarray) -> np.ndarray:
    """`values` are distinct and in order, here as throughout."""
    is_far = np.zeros(len(values), dtype=bool)
    if len(values):
        places = np.searchsorted(values, _FAR_CODES).clip(max=len(values) - 1)
        is_far[places[values[places] == _FAR_CODES]] = True
    return is_far


def without_far_codes(values: np.ndarray) -> np.ndarray:
    return values[~_far_codes_among(values)]


def _are_whole(values: np.ndarray) -> bool:
    # Data that once passed through a SAS transport file often have 5.4e-79 for zero.
    return bool((values - np.floor(values) < 1e-9).all())


def is_rating(values: np.ndarray) -> bool:
    return len(values) > 0 and bool(np.abs(values).max() <= SCALE_TOP and _are_whole(values))


def judge(values: np.ndarray, *, is_age: bool = False, is_block: bool = False) -> Verdicts:
    """`is_block`: the values are pooled over enough items and answers to trust a gap among them."""
    core = without_far_codes(values)
    far = values[_far_codes_among(values)].tolist()
    if not len(core):
        return {code: True for code in far if code <= -99}
    verdicts = {code: _judge_far(code, core[0], core[-1], is_age) for code in far}
    found = {code: clear for code, clear in verdicts.items() if clear is not None}
    if _are_whole(core):
        found |= _small_negatives(core) | ({} if is_age else _single_digits(core, is_block))
    elif core[0] == -1 and len(core) > 20 and core[1] >= 0:
        found[-1.0] = False
    return found


def _judge_far(code: float, lowest: float, highest: float, is_age: bool) -> bool | None:
    reach = max(abs(lowest), abs(highest))
    if code < 0:
        if lowest >= 0 or (lowest >= -3 and reach <= SCALE_TOP) or code <= -5 * reach:
            return True
        return False if code < 1.5 * lowest and code < lowest - 2 else None
    if code < 100 and (is_age or lowest > SCALE_TOP):
        return None
    if reach <= SCALE_TOP or (code >= 5 * reach and code > 100 and reach <= 150):
        return True
    return False if code > 2 * reach else None


def _small_negatives(core: np.ndarray) -> Verdicts:
    negatives, rest = core[core < 0], core[core >= 0]
    if not len(negatives) or not len(rest) or negatives[0] < -6:
        return {}
    depth, top = -negatives[0], rest[-1]
    # A scale around zero reaches about as far down as up.
    if top <= depth or (depth > 1 and top <= 5 and rest[0] < 1):
        return {}
    is_clear = rest[0] >= 1 and top >= 4 and (depth == 1 or rest[0] > SCALE_TOP)
    is_lopsided = top >= 2 * depth or rest[0] >= 1
    return dict.fromkeys(negatives.tolist(), bool(is_clear)) if is_lopsided else {}


def _single_digits(core: np.ndarray, is_block: bool) -> Verdicts:
    """7, 8 and 9 beyond the end of a short scale."""
    if core[-1] > 9:
        return {}
    for first in (7, 8, 9):
        scale, beyond = core[(core >= 0) & (core < first)], core[core >= first]
        if len(scale) >= 2 and len(beyond) and scale[0] <= 2:
            gap = beyond[0] - scale[-1]
            if gap >= (3 if beyond[-1] == 7 else 2):
                return dict.fromkeys(beyond.tolist(), bool(is_block and gap >= 3))
    return {}


def strays(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A rare value far beyond a rating scale, such as 44 typed for 4."""
    ordinary = ~_far_codes_among(values)
    values, counts = values[ordinary], counts[ordinary]
    beyond = np.abs(values) > SCALE_TOP - 1
    scale = values[~beyond]
    is_rare = 0 < beyond.sum() <= 3 and counts[beyond].sum() <= 0.05 * counts.sum()
    is_far = is_rare and is_rating(scale) and np.abs(values[beyond]).min() > 2 * np.abs(scale).max()
    return values[beyond & is_far]
