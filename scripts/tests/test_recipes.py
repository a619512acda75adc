"""The Python of docs/recipes.md runs, on what the commands above it have made, and prints what the page shows."""

import re
import sys

import pytest
from conftest import ROOT, run

RECIPES = [recipe for recipe in (ROOT / "docs/recipes.md").read_text().split("\n## ") if "```python" in recipe]


def test_the_page_has_its_python():
    assert len(RECIPES) == 2


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.splitlines()[0])
def test_the_recipe_prints_what_it_shows(recipe):
    for command in re.findall(r"^\$ (.*)", recipe, re.MULTILINE):
        run("bash", "-o", "pipefail", "-c", command)
    (code,) = re.findall(r"```python\n(.*?)```", recipe, re.DOTALL)
    shown = re.findall(r"# prints (.*)", code)
    assert shown
    assert run(sys.executable, "-c", code).stdout.splitlines() == shown
