"""`suite` and `validate` with online-judge-tools and problemtools, as docs/expected-outputs.md says."""

import json
import os
import re
import shutil
import time
from pathlib import Path

from conftest import BINARY, ROOT, run

GUIDE = (ROOT / "docs/expected-outputs.md").read_text()
WRONG = (ROOT / "docs/duel.c").read_text()
RIGHT = WRONG.replace("!seen[j] &&", "!seen[j] && alive(j) &&")


def write(path, text, mode=0o644):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    Path(path).chmod(mode)


def oj_verdicts(source, code):
    # A fresh entry in its cache keeps oj from asking the network for updates.
    entry = {"time": int(time.time()), "version": "0"}
    packages = ["online-judge-tools", "online-judge-api-client"]
    write("cache/online-judge-tools/pypi.json", json.dumps(dict.fromkeys(packages, entry)))
    write("duel.c", source)
    run("cc", "-o", "duel", "duel.c")
    command = ["oj", "-v", "test", "-c", "./duel", "-d", "tests/secret", "--log-file", "log.json"]
    result = run(*command, code=code, env=os.environ | {"XDG_CACHE_HOME": str(Path("cache").resolve())})
    assert "GET" not in result.stdout + result.stderr
    return {test["testcase"]["name"]: test["status"] for test in json.loads(Path("log.json").read_text())}


def test_oj_passes_a_right_solution_and_fails_a_wrong_one():
    run("gridbatch", "suite", "knights", "tests", "--ext", "out")
    assert oj_verdicts(RIGHT, 0) == {test.stem: "AC" for test in Path("tests/secret").glob("*.in")}
    assert oj_verdicts(WRONG, 1)["08-dead-do-not-block"] == "WA"


def test_verifyproblem_accepts_a_package():
    run("gridbatch", "suite", "knights", "duel/data")
    write("duel/problem.yaml", "name: The Knights' duel\n")
    write("duel/problem_statement/problem.en.tex", "\\problemname{The Knights' duel}\n")
    write("duel/input_validators/gridbatch/build", "#!/bin/sh\n", 0o755)
    (validator,) = re.findall(r"```sh\n(#!.*?)```", GUIDE, re.DOTALL)
    write("duel/input_validators/gridbatch/run", validator.replace("/path/to/gridbatch", str(BINARY)), 0o755)
    write("duel/submissions/accepted/right.cpp", RIGHT)
    write("duel/submissions/wrong_answer/dead_block.cpp", WRONG)
    verify = ["verifyproblem", "duel", "-p", "config", "data", "validators", "submissions"]
    report = run(*verify).stdout
    assert " 0 errors" in report
    assert "OK: AC" in report
    assert "OK: WA" in report

    write("duel/data/sample/01-example.in", Path("duel/data/sample/01-example.in").read_text().replace(" ", "  "))
    result = run(*verify, code=1)
    assert "did not accept" in result.stdout + result.stderr


# This program passes its input to `gridbatch solve`, but answers 0 for a grid that fails the awk condition.
SOLVER = r"""#include <unistd.h>
int main() {
    execlp("sh", "sh", "-c",
           "awk '/^[$]/ { printf \"%s$\\n\", (CONDITION) ? grid : \"@\\n\"; grid = \"\"; rows = 0; next }"
           "{ grid = grid $0 \"\\n\"; rows++; cols = length($0) }' | gridbatch solve -j1", (char *)0);
}
"""


def test_the_recipe_for_subtasks_gives_a_package_that_scores_them():
    *making, verifying = re.findall(r"```bash\n(.*?)```", GUIDE, re.DOTALL)
    run("bash", "-euo", "pipefail", "-c", "".join(making))
    programs = {
        "accepted/all.c": ("1", 100),
        "partially_accepted/row.c": ("rows == 1", 20),
        "partially_accepted/small.c": ("rows <= 10 && cols <= 10", 30),
    }
    for name, (condition, _) in programs.items():
        write(f"bots/submissions/{name}", SOLVER.replace("CONDITION", condition))
    report = run("bash", "-c", verifying).stdout
    assert " 0 errors" in report
    for name, (_, score) in programs.items():
        assert re.search(rf"{name} .*OK: AC \({score}\)", report), report

    # The sample has seven rows, so the validator must refuse it in the subtask of one row.
    for extension in ["in", "ans"]:
        shutil.copy(ROOT / f"data/killbots.{extension}", "bots/data/secret/1-row")
    result = run("verifyproblem", "bots", "-p", "data", "validators", code=1)
    assert "did not accept" in result.stdout + result.stderr
