"""What Windows does in its own way."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import WINE, run


def wait_until(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def grandchildren() -> list[Path]:
    return list(Path().glob("grandchild-*"))


def hanging() -> int:
    """Each process of Wine is one of Linux too."""
    count = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_here = (process / "cwd").samefile(".")
            count += is_here and (process / "comm").read_text().strip() in ["hang.exe", "solution.exe"]
    return count


def interrupt(command: list[str | Path], when: Callable[[], object]) -> None:
    """Wine turns SIGINT into Ctrl-C."""
    process = subprocess.Popen(command, start_new_session=True)
    try:
        wait_until(when)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
    finally:
        process.kill()


def build_folders() -> list[Path]:
    return list(Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/**/Temp/gridbatch-*"))


def cmd(line: str) -> str:
    Path("line.bat").write_text(f"@{line}\r\n")
    return run(*WINE, "cmd", "/C", "line.bat")


@pytest.mark.usefixtures("windows")
def test_the_pipes_and_redirections_of_cmd() -> None:
    for line in ["gridbatch extract knights.in --case 1-3 | gridbatch solve", "gridbatch solve < knights.in"]:
        assert cmd(line) == Path("knights.ans").read_text()


@pytest.mark.parametrize("name", ["NUL", "nul", r"\\.\NUL"])
def test_output_to_nul(windows: Path, name: str) -> None:
    before = sorted(Path().iterdir())
    assert run(windows, "solve", "knights.in", "-o", name) == ""
    assert sorted(Path().iterdir()) == before


def test_wildcards(windows: Path) -> None:
    assert run(windows, "solve", "k*.in") == run(windows, "solve", "killbots.in", "knights.in")
    assert "*.none" in run(windows, "solve", "*.none", code=2)


def test_against_takes_quotes_and_pipes(windows: Path, tools: Path) -> None:
    Path("my tools").mkdir()
    shutil.copy(tools / "gridbatch.exe", "my tools/rival.exe")
    line = r'"my tools\rival.exe" extract - --case 1-3 | "my tools\rival.exe" solve'
    run(windows, "bench", "knights.in", "--threads", "1", "--rounds", "1", "--against", line)


def test_a_source_file_is_built_and_removed(windows: Path, tools: Path) -> None:
    shutil.copy(tools / "duel.exe", "my duel.c")
    report = run(windows, "check", "knights.in", "--timeout", "1m", "--", "my duel.c")
    assert 'solution.exe -x c "my duel.c"' in report
    assert not build_folders()


def test_a_time_out_ends_the_grandchild(windows: Path) -> None:
    assert "time-out" in run(windows, "check", "knights.in", "--timeout", "3s", "--", "hang", code=1)
    assert grandchildren()
    wait_until(lambda: hanging() == 0)


@pytest.mark.parametrize("verb", [["check", "knights.in"], ["stress", "knights"]])
def test_ctrl_c_ends_all_programs(windows: Path, tools: Path, verb: list[str]) -> None:
    shutil.copy(tools / "hang.exe", "hang.c")
    command: list[str | Path] = [windows, *verb, "--timeout", "5m", "--", "hang.c"]
    interrupt(command, when=lambda: grandchildren() and hanging() >= 2 and build_folders())
    assert not build_folders()
    wait_until(lambda: hanging() == 0)


def test_ctrl_c_leaves_no_file(windows: Path) -> None:
    before = sorted(Path().iterdir())
    command: list[str | Path] = [windows, "gen", "knights", "--size", "1GB", "-o", "dump.in"]
    interrupt(command, when=lambda: list(Path().glob(".gridbatch-*")))
    assert sorted(Path().iterdir()) == before


@pytest.mark.parametrize("name", ["it's a&b.in", "%PATH%$(x).in"])
def test_a_hint_can_be_pasted(windows: Path, name: str) -> None:
    shutil.copy("knights.in", name)
    Path("wrong.ans").write_text("7\n7\n7\n")
    report = run(windows, "check", name, "wrong.ans", code=1)
    hint = report[report.index("gridbatch extract") :].splitlines()[0]
    assert cmd(hint) == run(windows, "extract", "knights.in", "--case", "1")


def test_the_hint_of_a_hunt_can_be_pasted(windows: Path) -> None:
    report = run(windows, "stress", "knights", "--timeout", "1m", "--time", "4m", "--", "duel", code=1)
    assert "answer:" in cmd(report.splitlines()[-1])


def test_advice_on_a_program_in_this_folder(windows: Path, tools: Path) -> None:
    shutil.copy(tools / "duel.exe", "mine.exe")
    assert r"needs its path: -- .\mine.exe" in run(windows, "check", "knights.in", "--", "mine", code=2)
