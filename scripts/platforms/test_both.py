"""What must be the same on every platform."""

import shutil
import subprocess
import zlib
from pathlib import Path

import pytest
from conftest import DIST, PUZZLES, ROOT, run

SHARED_CASES = ROOT.parent / "shared/cases/run"


def test_the_checksums_cover_the_release() -> None:
    checked = subprocess.check_output(["sha256sum", "--check", "SHA256SUMS"], cwd=DIST, text=True)
    assert sorted(checked.splitlines()) == sorted(f"{path.name}: OK" for path in DIST.glob("gridbatch-*"))


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_the_sample_from_a_file_and_from_a_pipe(gridbatch: Path, puzzle: str) -> None:
    sample, answers = Path(f"{puzzle}.in"), Path(f"{puzzle}.ans").read_text()
    assert run(gridbatch, "solve", sample) == answers
    assert run(gridbatch, "solve", stdin=sample.read_bytes()) == answers


@pytest.mark.skipif(not SHARED_CASES.exists(), reason="the shared cases are not beside this checkout")
def test_the_shared_cases(gridbatch: Path) -> None:
    run(SHARED_CASES, gridbatch, "all")


def test_a_seed_gives_the_pinned_bytes(gridbatch: Path) -> None:
    for line in (ROOT / "tests/cli/snapshots/generated.txt").read_text().splitlines():
        crc, length, _, *words = line.split()
        dump = run(gridbatch, *words).encode()
        assert (zlib.crc32(dump), len(dump)) == (int(crc, 16), int(length)), line


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_the_engines_agree_at_every_size(gridbatch: Path, puzzle: str) -> None:
    """Each size has its own kernel, whose frame must fit the stack without optimisation."""
    sizes = [("3-16", "100"), ("17-70", "60"), ("71-300", "8"), ("600", "1")]
    dump = "".join(run(gridbatch, "gen", puzzle, "--side", side, "--count", count) for side, count in sizes).encode()
    answers = run(gridbatch, "solve", "--engine", "reference", stdin=dump)
    assert len(answers.split()) == 169
    for threads in "12":
        assert run(gridbatch, "solve", "--threads", threads, stdin=dump) == answers


def test_arm_uses_neon(arm: Path) -> None:
    assert "this CPU has neon" in run(arm, "solve", "--simd", "avx2", code=2)


@pytest.mark.parametrize("name", ["dump.gz", "dump.zst"])
def test_a_compressed_file_is_replaced_and_read(gridbatch: Path, name: str) -> None:
    Path(name).write_text("old")
    run(gridbatch, "extract", "knights.in", "--case", "1-3", "-o", name)
    assert run(gridbatch, "solve", name) == Path("knights.ans").read_text()


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_is_checked(gridbatch: Path, kind: str) -> None:
    archive = Path(shutil.make_archive("tests", kind, ROOT, "data")).name
    run(gridbatch, "expect", "--check", archive)
    assert run(gridbatch, "solve", f"{archive}/data/knights.in") == Path("knights.ans").read_text()


def test_a_wrong_answer_file_is_replaced(gridbatch: Path) -> None:
    Path("knights.ans").write_text("7\n")
    run(gridbatch, "expect", "--force", ".")
    assert Path("knights.ans").read_bytes() == (ROOT / "data/knights.ans").read_bytes()


def test_an_input_is_never_the_output(gridbatch: Path) -> None:
    Path("link.in").hardlink_to("knights.in")
    assert "also the output" in run(gridbatch, "solve", "knights.in", "-o", "link.in", code=2)


def test_a_hunt_names_the_mistake(gridbatch: Path) -> None:
    """Under qemu the source is compiled for the host. Wine gets it built by MinGW."""
    program = "duel" if gridbatch.parent.name.startswith("windows") else ROOT / "docs/duel.c"
    report = run(gridbatch, "stress", "knights", "--timeout", "1m", "--time", "4m", "--", program, code=1)
    assert "found a wrong answer" in report
    assert "dead-still-block" in report
