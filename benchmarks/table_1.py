"""Set a run of the paper's Table 1 beside the published counts: python -m benchmarks.table_1 table1.csv"""

import sys

import pandas as pd

from benchmarks.timing import print_row
from lc_core import Direction
from lc_core.simulation.paper import beside_table_1

if __name__ == "__main__":
    both = beside_table_1(pd.read_csv(sys.argv[1]))
    both["text"] = both["count"].astype(str) + " (" + both["published"].astype(str) + ")"
    for model, rows in both.groupby("model", sort=False):
        table = rows.pivot_table("text", ["method", "statistic"], "outcome", aggfunc="first", sort=False).fillna("")
        print_row([model, *(Direction(outcome).describe() for outcome in table.columns)], is_header=True)
        for method, statistic, *cells in table.reset_index().itertuples(index=False):
            print_row([f"{method.upper()} {statistic}", *cells])
    print("\nThe largest gaps, in standard errors of the difference:")
    print(both.sort_values("z", key=abs).tail(4)[["model", "method", "statistic", "outcome", "z"]])
