"""The manual's examples run, and its links lead somewhere."""

import doctest
import inspect
import re
import shlex
from pathlib import Path

import pytest

import lc_core as lc
from lc_app.cli.main import main

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.usefixtures("brief_dda")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_python_and_command_line_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / "python-and-command-line.md").read_text(encoding="utf-8")
    namespace = {}
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", text, re.S):
        if language == "python":
            exec(code, namespace)
        else:
            assert [main(shlex.split(line)[1:]) for line in code.splitlines()] == [0] * len(code.splitlines())
    assert {"report.html", "analysis.json", "results.csv"} <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", [name for name in lc.__all__ if inspect.isfunction(getattr(lc, name))])
def test_each_public_function_has_an_example_that_runs(name):
    text = inspect.getdoc(getattr(lc, name))
    failed, attempted = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {"lc": lc}, name, None, 0)
    )
    assert "Parameters\n" in text and "Returns\n" in text and attempted and not failed
