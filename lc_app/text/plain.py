"""Text without markup."""

import re


def duration(seconds: float) -> str:
    for unit, size in (("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"about {seconds / size:.0f} {unit}"
    return f"about {5 * round(seconds / 5)} seconds" if seconds >= 8 else "a few seconds"


def printable(text: object) -> str:
    """Without the control characters that Word and Excel files cannot hold."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", " ", str(text))
