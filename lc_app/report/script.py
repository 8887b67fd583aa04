"""A short Python script that repeats an analysis. Users' text enters it only through repr()."""

from typing import Any

from lc_app.runs.files import DataFile
from lc_app.runs.map import MapRun
from lc_app.runs.pair import Run
from lc_core import ReadOptions, RowFilter
from lc_core.base import Settings

_ALWAYS_SHOWN = ("statistic", "alpha", "n_boot", "seed")


def python_script(run: Run | MapRun) -> str:
    recipe = run.recipe
    chosen = vars(recipe.settings) | {"suspects": run.suspects, "group": None, "thirds": False}
    files, rows = recipe.files or (DataFile(run.file_name, recipe.reading),), _changed(recipe.rows, RowFilter())
    opening = f"survey = {_reading(files[0])}\n"
    for at, file in enumerate(files[1:], 1):
        how = ", ".join(f"{name}={value!r}" for name, value in file.keywords(files[:at]).items())
        opening += f"added = {_reading(file)}\nsurvey = lc.join_surveys(survey, added, {how})\n"
    settings = "".join(
        f"    {name}={value!r},\n"
        for name, value in chosen.items()
        if name in _ALWAYS_SHOWN or value != getattr(Settings(), name)
    )
    imports = "from lc_core import Condition\n" if recipe.rows.conditions else ""
    script = f'''"""Repeats an analysis from the Latent Causation dashboard.

Put this script beside the data. Install Latent Causation once, with `pip install .` in its folder. Then open a
terminal in the data's folder, and type:

    python {recipe.noun}.py
"""

import sys

import lc_core as lc
{imports}
sys.stdout.reconfigure(encoding="utf-8")

{opening}rows = lc.RowFilter({rows})
data, notes = survey.select_rows(rows)
if lc.fingerprint(data[{recipe.columns_with(run.suspects)!r}]) != {run.fingerprint!r}:
    print("These are not the data that the analysis was made with, so the numbers may differ.", file=sys.stderr)
settings = dict(
{settings})
'''
    if isinstance(run, MapRun):
        return f"{script}print(lc.analyse_pairs(data, {recipe.constructs!r}, times={recipe.times!r}, **settings))\n"
    script += """analysis = lc.analyse(data, **settings)
print(analysis)
print(survey.exclusions(rows, analysis.exclusions).to_string(index=False))
"""
    if recipe.settings.group is not None:
        script += f"""
found = lc.analyse_groups(data, group={recipe.settings.group!r}, thirds={recipe.settings.thirds}, **settings)
for name, result in (found.groups | found.left_out).items():
    print(f"\\n{{name}}: {{result}}")
"""
    return script


def _reading(file: DataFile) -> str:
    return f"lc.read_survey({file.file_name!r}, options=lc.ReadOptions({_changed(file.reading, ReadOptions())}))"


def _changed(chosen: Any, default: Any) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in vars(chosen).items() if value != getattr(default, name))
