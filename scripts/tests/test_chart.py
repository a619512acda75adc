import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import ROOT, run

CHART = [sys.executable, ROOT / "scripts/chart.py"]


def texts(picture):
    """The texts of an SVG file, which must be well-formed."""
    return [text.text.strip() for text in ElementTree.parse(picture).iterfind(".//{*}text")]


def bench(*flags, code=0):
    run("gridbatch", "bench", "--size", "20KB", "--rounds", "1", *flags, "-o", "run.json", code=code)
    return json.loads(Path("run.json").read_text())


def test_a_result_on_standard_input_gives_the_workloads():
    report = run("gridbatch", "bench", "--puzzle", "fenceposts", "--size", "2MB", "-j1", "--format", "json").stdout
    run(*CHART, "speed.svg", input=report)
    drawn = texts("speed.svg")
    assert "GB/s on 1 thread" in drawn and any(text.startswith("fenceposts-small") for text in drawn)
    assert "side" not in drawn and "threads" not in drawn


def test_a_sweep_is_drawn_against_side_and_threads_and_commands_stay_text():
    command = "_=1 gridbatch solve -j{threads} # <b>&$x$\x01"
    rivals = [f"--against={rival}" for rival in (command, command, "echo 77")]
    bench("--puzzle", "killbots", "--side", "20-30,4", "-j1,2", *rivals, code=1)
    run(*CHART, "run.json", "run.svg")
    drawn = texts("run.svg")
    assert {"GB/s on 2 threads, by side", "GB/s, by threads", "only reading (the floor)"} <= set(drawn)
    assert drawn.count(command.replace("\x01", "\ufffd")) == 2
    assert "Wrong on 2 workloads, and so without a speed there: echo 77" in drawn

    run(*CHART, "run.json", "side.svg", "--only", "side")
    assert "side" in texts("side.svg") and "threads" not in texts("side.svg")


def test_two_results_are_each_relative_to_their_own_floor():
    report = bench("--puzzle", "knights", "--side", "9", "-j1")
    for name, solver, floor in [("old.json", 8, 2), ("new.json", 0.4, 0.3)]:
        timing = report["workloads"][0]["runs"][0]
        for key, seconds in [("seconds", solver), ("floor_seconds", floor)]:
            timing[key].update(median=seconds, min=seconds, max=seconds)
        Path(name).write_text(json.dumps(report | {"partial": name == "new.json"}), encoding="utf-16")
    run(*CHART, "old.json", "new.json", "both.svg")
    drawn = texts("both.svg")
    assert drawn.index("0.25") < drawn.index("0.75")
    assert [text.split(",")[0] for text in drawn if text.endswith("(partial)")] == ["new.json"]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("workload,puzzle\n", ["run.json", "run.svg"], "expected the JSON"),
        ("[1]", ["run.json", "run.svg"], "expected the JSON"),
        ('{"workloads": [], "cpu": null, "simd": "avx2"}', ["run.json", "run.svg"], "holds no workload"),
        ("", ["absent.json", "run.svg"], "absent.json: "),
        ("{}", ["run.json"], "must end in .svg"),
    ],
)
def test_a_mistake_gets_a_message_and_no_file_is_written(text, arguments, message):
    Path("run.json").write_text(text)
    assert message in run(*CHART, *arguments, code=1 if len(arguments) > 1 else 2).stderr
    assert Path("run.json").read_text() == text and not Path("run.svg").exists()
