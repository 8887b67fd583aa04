"""Recognise data again without keeping them."""

import hashlib

import numpy as np
import pandas as pd


def fingerprint(data: pd.DataFrame) -> str:
    """SHA-256 of the values, so that the same table saved in another format is still the same data.

    Parameters
    ----------
    data : DataFrame

    Returns
    -------
    str

    Examples
    --------
    >>> data = lc.simulate(n=50)
    >>> lc.fingerprint(data) == lc.fingerprint(data.astype("float32")) != lc.fingerprint(data.head(49))
    True
    """
    digest = hashlib.sha256()
    for _, column in data.items():
        if column.dtype.kind in "iufb":
            numbers = column.to_numpy(float, na_value=np.nan)
            # Single precision, because programs round the last digits differently when they save.
            with np.errstate(over="ignore"):
                digest.update(np.where(np.isnan(numbers), np.inf, numbers + 0.0).astype("<f4").tobytes())
        else:
            digest.update("\x1f".join(map(str, column.astype(object).fillna(""))).encode())
    return digest.hexdigest()
