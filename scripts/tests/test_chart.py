import sys
from pathlib import Path

from conftest import ROOT, run


def test_the_chart_is_drawn_from_the_report_of_bench():
    report = run("gridbatch", "bench", "--puzzle", "fenceposts", "--size", "2MB", "--format", "json").stdout
    run(sys.executable, ROOT / "scripts/chart.py", "speed.svg", input=report)
    assert ">fenceposts-small<" in Path("speed.svg").read_text()
