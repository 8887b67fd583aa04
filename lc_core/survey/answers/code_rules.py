"""Judge from the distinct values of an item which of them are codes for a missing answer.

Each rule maps a value to True where it is clearly a code and to False where the user has to say.
Values that it leaves out are data.
"""

import numpy as np

Verdicts = dict[float, bool]

#: Rating scales end here at the latest (0–10 or 1–11).
SCALE_TOP = 11
MOST_RATINGS = SCALE_TOP + 1  # a column with more values is taken for an amount
_SHORT_SCALE_TOP = 5
_WIDEST_BIPOLAR = 3  # −3 … +3
_LOWEST_SMALL_CODE = -6
_BEYOND_CHANCE = 8  # answers beyond an option that nobody chose
_TYPO_GAP = 4  # from the other answers to a 10
_OLDEST = 150
_WILD_SPANS = 50  # of the middle 90%; further out than the tail of incomes reaches
_MANY_VALUES = 20  # more than this, and a column is a measurement
#: A code this many times as far from zero as any answer is certain, and one this many times as far is suspect.
_FAR_BEYOND, _BEYOND = 5, 2
_THIN_TAIL, _RARE_STRAYS, _MOST_STRAYS = 0.04, 0.05, 3
_LARGE = (
    *(int(digit * length) for digit in "6789" for length in range(2, 10)),
    *(10**length - below for length in range(2, 10) for below in (2, 3, 4)),
)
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


def judge(values: np.ndarray, counts: np.ndarray, *, is_age: bool = False, is_block: bool = False) -> Verdicts:
    """`is_block`: the values are pooled over enough items and answers to trust a gap among them."""
    is_far = _far_codes_among(values)
    core, core_counts = values[~is_far], counts[~is_far]
    far = dict(zip(values[is_far].tolist(), counts[is_far].tolist(), strict=True))
    if not len(core):
        return {code: True for code in far if code <= -99}
    found: Verdicts = {}
    if _are_whole(core):
        found = _small_negatives(core, core_counts)
        found |= {} if is_age else _just_beyond(core, core_counts, is_block)
    elif core[0] == -1 and len(core) > _MANY_VALUES and core[1] >= 0:
        found[-1.0] = False
    for code, count in far.items():
        clear = _judge_far_below(code, count, core) if code < 0 else _judge_far_above(code, core, is_age)
        # Whatever lies below a suspect is one too.
        if clear is not None or (code < 0 and core[0] < 0 and core[0] in found):
            found[code] = bool(clear)
    return found


def _judge_far_below(code: float, count: int, core: np.ndarray) -> bool | None:
    lowest, highest = core[0], core[-1]
    reach = max(abs(lowest), abs(highest))
    if code <= -_FAR_BEYOND * reach:
        return True
    is_lone_digit = code >= -9 and count == 1
    if lowest >= 0:
        # It may be the only answer below zero on a slider from −50 to 50.
        return not (is_lone_digit and highest - lowest > 2 * (lowest - code))
    if lowest >= -_WIDEST_BIPOLAR and is_rating(core) and (code == -9 or not is_lone_digit or reach <= _WIDEST_BIPOLAR):
        return True
    # Measurements that reach below zero hit −7 or −8 now and then.
    is_in_tail = is_lone_digit and not is_rating(core) and lowest < -1 and lowest - code < (highest - lowest) / 2
    return False if code < 1.5 * lowest and code < lowest - 2 and not is_in_tail else None


def _judge_far_above(code: float, core: np.ndarray, is_age: bool) -> bool | None:
    reach = max(abs(core[0]), abs(core[-1]))
    if code < 100 and (is_age or core[0] > SCALE_TOP):
        return None
    if reach <= SCALE_TOP or (code >= _FAR_BEYOND * reach and code > 100 and reach <= _OLDEST):
        return True
    return False if code > _BEYOND * reach else None


def _small_negatives(core: np.ndarray, counts: np.ndarray) -> Verdicts:
    below = core < 0
    negatives, rest = core[below], core[~below]
    if not len(negatives) or not len(rest):
        return {}
    depth, top = -negatives[0], rest[-1]
    # National panels give each reason its own code. Unlike a scale's lower half, they skip some or mirror nothing.
    beyond_a_gap = counts[below][negatives < -np.arange(len(negatives), 0, -1)].sum()
    is_run = beyond_a_gap >= _BEYOND_CHANCE or (rest[0] >= 1 and depth > _WIDEST_BIPOLAR and top <= depth)
    if is_run and top <= SCALE_TOP and rest[-1] - rest[0] < len(rest) and not np.array_equal(-negatives[::-1], rest):
        return dict.fromkeys(negatives.tolist(), False)
    if -depth < _LOWEST_SMALL_CODE:
        return {}
    # A scale around zero reaches about as far down as up, or thins out on the way.
    if top <= depth or (depth > 1 and top <= _SHORT_SCALE_TOP and rest[0] < 1 and counts[0] < _BEYOND_CHANCE):
        return {}
    # Difference scores run through zero and thin out, whereas codes pile up.
    is_wide = top > SCALE_TOP >= rest[0]
    is_thin = counts[below].max() <= counts[~below][:3].max()
    if is_wide and is_thin and depth > 1:
        return {}
    is_clear = rest[0] >= 1 and top >= 4 and (depth == 1 or rest[0] > SCALE_TOP)
    is_lone = is_wide and counts[below].sum() == 1
    is_lopsided = top >= 2 * depth or rest[0] >= 1
    return dict.fromkeys(negatives.tolist(), bool(is_clear and not is_lone)) if is_lopsided else {}


def _just_beyond(core: np.ndarray, counts: np.ndarray, is_block: bool) -> Verdicts:
    """7 to 10 beyond the end of a short scale."""
    if core[-1] > 10 or (core[-1] == 10 and counts[-1] > max(1, _RARE_STRAYS * counts.sum())):
        return {}
    for first in (7, 8, 9, 10):
        inside, outside = (core >= 0) & (core < first), core >= first
        scale, beyond = core[inside], core[outside]
        if len(scale) < 2 or not len(beyond) or scale[0] > 2:
            continue
        gap, at_top = beyond[0] - scale[-1], counts[inside][-1]
        if gap < {7: 3, 10: _TYPO_GAP}.get(beyond[-1], 2):
            continue
        # Counts and skewed ratings thin out towards the top, and then skip a value or two by chance.
        is_thin = scale[-1] >= 4 and max(at_top, counts[outside].max()) <= max(2, _THIN_TAIL * counts.sum())
        from_zero = scale[0] < 1
        if is_thin and gap <= 2 + from_zero - (beyond[-1] == 9):
            return {}
        is_clear = is_block and gap >= 3 and (not is_thin or (gap >= 4 and not from_zero))
        return {code: bool(is_clear and code < 10) for code in beyond.tolist()}
    return {}


def strays(values: np.ndarray, counts: np.ndarray, *, is_age: bool) -> np.ndarray:
    """Rare values far beyond the others: 44 typed for 4, a year or a date for an age."""
    ordinary = ~_far_codes_among(values)
    values, counts = values[ordinary], counts[ordinary]
    if not len(values):
        return values
    beyond = np.abs(values) > SCALE_TOP - 1
    if is_age:
        beyond = (values < 0) | (values > _OLDEST)
    elif not (
        is_rating(values[~beyond])
        and beyond.any()
        and np.abs(values[beyond]).min() > _BEYOND * np.abs(values[~beyond]).max()
    ):
        low, high = values[counts.cumsum().searchsorted(np.array([_RARE_STRAYS, 1 - _RARE_STRAYS]) * counts.sum())]
        beyond = (high > low) & (np.abs(values - (low + high) / 2) > _WILD_SPANS * (high - low))
    is_rare = (is_age or beyond.sum() <= _MOST_STRAYS) and counts[beyond].sum() <= max(
        _RARE_STRAYS * counts.sum(), is_age
    )
    return values[beyond & is_rare]
