"""The sentence for each kind of caution about the data. Each takes the constructs' names, then the note's facts."""

from lc_core.base import Wording, counted, fraction, p_statement, quoted

CAUTIONS: Wording = frozendict(
    {
        "wild": lambda names, side, count, beyond: (
            f"{counted(count, 'respondent')} {'lies' if count == 1 else 'lie'} more than {beyond} "
            f"standard deviations out on {names[side]}. Look for typing errors or missing-value codes."
        ),
        "uncorrelated": lambda names, r, p: (
            f"{names[0]} and {names[1]} are not detectably correlated (r = {fraction(r)}, {p_statement(p)}). "
            "Without a relation there is no direction to find."
        ),
        "normal scores": lambda names: (
            "Both scores look normally distributed, and a direction leaves no trace in normal data."
        ),
        "small sample": lambda names, n: (
            f"With {n} respondents a direction is rarely detectable; it usually takes 500 or more."
        ),
        "single item": lambda names, side: (
            f"{names[side]} has one item, so its measurement error is unknown. LC and DDA will run, but a verdict on "
            "the direction needs at least two items for each construct."
        ),
        "crowded": lambda names, side, share, end: (
            f"{share:.0%} of answers on {names[side]} are at the {end} option. "
            "That can mislead LC and DDA; the verdict allows for it."
        ),
        "mean filled": lambda names, items: (
            f"Missing answers on {quoted(items, 3)} seem to have been replaced by the mean. That can mislead LC and "
            "DDA; the verdict treats them as missing. Use the file from before the gaps were filled."
        ),
        "dimensions": lambda names, side, misfit: (
            f"The items of {names[side]} seem to measure more than one thing (one factor leaves "
            f"correlations of about {fraction(misfit)} unexplained). Consider splitting them."
        ),
        "opposed items": lambda names, side, items: (
            f"As you keyed {names[side]}, its other items run against {quoted(items)}, which cancels part of its "
            "score. Check the reversed items: the file may hold them reversed already."
        ),
        "weak items": lambda names, side, items, below: (
            f"Weak items in {names[side]}: {quoted(items)} (loadings under {fraction(below)}). "
            "LC assumes about .70 or more."
        ),
        "unreliable": lambda names, side, omega: (
            f"{names[side]} is measured unreliably (ω = {fraction(omega)}), which hides a direction."
        ),
    }
)
