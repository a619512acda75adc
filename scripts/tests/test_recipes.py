"""The Python of the docs runs, on what the commands above it have made, and prints what the page shows."""

import json
import random
import re
import sys

import pytest
from conftest import PUZZLES, ROOT, run

SECTIONS = [section for page in sorted(ROOT.glob("docs/*.md")) for section in page.read_text().split("\n## ")]
RECIPES = [section for section in SECTIONS if "```python" in section]


def test_the_docs_have_their_python():
    assert len(RECIPES) == 2


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.splitlines()[0])
def test_the_recipe_prints_what_it_shows(recipe):
    for command in re.findall(r"^\$ (.*)", recipe, re.MULTILINE):
        run("bash", "-o", "pipefail", "-c", command)
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", recipe, re.DOTALL):
        shown = re.findall(r"# prints (.*)", code)
        assert shown
        assert run(sys.executable if language == "python" else "sh", "-c", code).stdout.splitlines() == shown


def answers_of_the_python_recipe(texts, puzzle="killbots"):
    """Run the page's own code, with these calls in place of its example."""
    (code,) = re.findall(r"```python\n(from subprocess.*?)    print\(solve", "".join(RECIPES), re.DOTALL)
    code = code.replace("killbots", puzzle) + "    for text in json.load(sys.stdin): print(solve(text))"
    return run(
        "timeout", "60", sys.executable, "-c", f"import json, sys\n{code}", input=json.dumps(texts)
    ).stdout.split()


ODD_TEXTS = {
    "": "error",
    "\n": "error",
    "$": "error",
    "$\n$\n": "error",
    "+@": "1",
    "+@\n$": "1",
    "+@\r\n++\r\n$\r\n\r\n": "3",
    "+@\n \t$\xa0\n": "1",
    "+@\r++\r$\r": "error",
    "+@$": "error",
    "+@\n$\n+@+\n$\n": "error",
    "+@\n\ufeff$\u202f\r\n+@+": "error",
    "$\n+@": "error",
    "A case for $5\n+@": "1",
    "\ufeff+@": "1",
    "\0\0\0\0": "error",
    "\ud800@": "error",
    "BZh91AY&SY": "error",
    "PK\x03\x04": "error",
    "." * 200_000: "error",
}


@pytest.mark.parametrize("text", ODD_TEXTS, ids=lambda text: ascii(text[:20]))
def test_any_text_may_be_the_first_call(text):
    assert answers_of_the_python_recipe([text, "+.@.#"]) == [ODD_TEXTS[text], "2"]


def test_the_recipe_stays_in_step_after_random_texts():
    rng, parts = random.Random(1), [*"$$\n\n\r \t@+.#1\0\x0b\x1c\x85\xa0\u2007\u2028\ufeff", "\r\n", "\n$\n", "title"]
    noise = ["".join(rng.choices(parts, k=rng.randrange(12))) for _ in range(3000)]
    answers = answers_of_the_python_recipe(
        [text for index, odd in enumerate(noise) for text in (odd, "@" + "+" * (index % 7))]
    )
    assert answers[1::2] == [str(index % 7) for index in range(len(noise))]


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_the_text_of_each_record_gets_the_records_answer(puzzle):
    lines = run("gridbatch", "solve", ROOT / f"data/{puzzle}.in", "--format=jsonl", "--fields=text").stdout
    records = [json.loads(line) for line in lines.splitlines()] * 2
    answers = answers_of_the_python_recipe(["", *(record["text"] for record in records)], puzzle)
    assert answers == ["error", *(str(record["answer"]) for record in records)]
