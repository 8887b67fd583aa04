"""The sentence for each kind of caution about the data. Each takes the constructs' names, then the note's facts."""

from lc_core.base import Wording, counted, fraction, listed, p_statement, quoted, shorten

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
        "only curved": lambda names, r, p: (
            f"{names[0]} and {names[1]} are related by a curve, although not by a straight line (r = {fraction(r)})."
        ),
        "no weight": lambda names, count, column: (
            f"{counted(count, 'row')} with a zero or missing weight in “{column}” {'is' if count == 1 else 'are'} "
            "left out."
        ),
        "single item": lambda names, side: (
            f"{names[side]} is one column, and its error is unknown. Until you say what it is, a result must hold at "
            "every plausible reliability."
        ),
        "far out": lambda names, side, count: (
            f"{names[side]} has {counted(count, 'value')} far outside its usual range. LC and DDA use them, and the "
            "verdict treats them as missing."
        ),
        "overlap": lambda names, pairs: (
            f"{names[0]} and {names[1]} may overlap in content. Their constructs leave a correlation of "
            + listed(
                f"{fraction(each.size)} between “{shorten(each.first)}” and “{shorten(each.second)}”" for each in pairs
            )
            + " unexplained. Try the analysis without one item of such a pair."
        ),
        "crowded": lambda names, side, share, end: (
            f"{share:.0%} of answers on {names[side]} are at the {end} option. "
            "That can mislead LC and DDA; the verdict allows for it."
        ),
        "mean filled": lambda names, items: (
            f"Missing answers on {quoted(items, 3)} seem to have been replaced by the mean. That can mislead LC and "
            "DDA; the verdict treats them as missing. Use the file from before the gaps were filled."
        ),
        "dimensions": lambda names, side, found: (
            f"The items of {names[side]} seem to measure more than one thing: parallel analysis finds "
            f"{counted(found.factors, 'factor')}, and one factor fits with SRMR = {fraction(found.srmr, 3)}. "
            "Consider analysing its facets apart."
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
