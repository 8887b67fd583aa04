"""Two gentle curves of a standardised score: a U for skew and an S for flat or heavy tails.

They stand in for the square and the cube, but grow no faster than the score, so outliers cannot rule them.
"""

import numpy as np

from lc_core.base import Floats

_KNEE = 2.0  # standard deviations at which the curves straighten out


def standard(values: Floats) -> Floats:
    centred = values - values.mean(axis=-1, keepdims=True)
    return centred / centred.std(axis=-1, keepdims=True).clip(1e-12)


def bends(score: Floats) -> tuple[Floats, Floats]:
    """The two centred curves at each score, and their slopes."""
    u_shape = np.sqrt(_KNEE**2 + score**2)
    curves = np.array([u_shape, score / u_shape])
    slopes = np.array([curves[1], _KNEE**2 / (u_shape * u_shape * u_shape)])
    return curves - curves.mean(axis=1, keepdims=True), slopes


def non_normality(score: Floats) -> Floats:
    """The counterparts of skewness and kurtosis for these curves. By Stein's lemma both are 0 for a normal score."""
    curves, slopes = bends(score)
    return curves @ score / len(score) - slopes.mean(axis=1)
