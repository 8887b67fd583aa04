"""A short Python script that repeats an analysis. Users' text enters it only through repr()."""

from typing import Any

from lc_app.recipe import SavedAnalysis
from lc_core import ReadOptions, RowFilter


def python_script(saved: SavedAnalysis) -> str:
    recipe = saved.recipe
    reading, rows = _changed(recipe.reading, ReadOptions()), _changed(recipe.rows, RowFilter())
    settings = "".join(f"    {name}={value!r},\n" for name, value in vars(recipe.settings).items() if name != "group")
    imports = "from lc_core import Condition\n" * bool(recipe.rows.conditions)
    script = f'''"""Repeats an analysis from the Latent Causation dashboard. Run it in the folder of the data file."""

import sys

import lc_core as lc
{imports}
sys.stdout.reconfigure(encoding="utf-8")

survey = lc.read_survey({saved.file_name!r}, options=lc.ReadOptions({reading}))
rows = lc.RowFilter({rows})
data, notes = survey.select_rows(rows)
settings = dict(
{settings})
analysis = lc.analyse(data, **settings)
print(analysis)
print(survey.exclusions(rows, analysis.exclusions).to_string(index=False))
'''
    if recipe.settings.group is not None:
        script += f"""
for name, result in lc.analyse_groups(data, group={recipe.settings.group!r}, **settings).groups.items():
    print(f"\\n{{name}}: {{result}}")
"""
    return script


def _changed(chosen: Any, default: Any) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in vars(chosen).items() if value != getattr(default, name))
