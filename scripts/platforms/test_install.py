"""The binary works outside the checkout, however it was installed, and on an old CPU."""

import sys
import tarfile
from pathlib import Path

from conftest import DIST, PUZZLES, ROOT, run, unpack

TARGET = ROOT / "target/install"
ARCHIVE = "x86_64-unknown-linux-gnu.tar.gz"


def build(*command: str | Path) -> None:
    """These builds are about what gets packed, so they do not optimise, and they share their dependencies."""
    cheap = ["CARGO_PROFILE_RELEASE_OPT_LEVEL=0", "CARGO_PROFILE_RELEASE_LTO=off"]
    run("env", *cheap, f"CARGO_TARGET_DIR={TARGET}", "CARGO_BUILD_TARGET=x86_64-unknown-linux-gnu", *command)


def assert_solves_the_samples(*binary: str | Path) -> None:
    for puzzle in PUZZLES:
        assert run(*binary, "solve", f"{puzzle}.in") == Path(f"{puzzle}.ans").read_text()


def test_from_git() -> None:
    build("cargo", "install", "--locked", "--root", "installed", "--git", ROOT.as_uri(), "gridbatch")
    assert_solves_the_samples("installed/bin/gridbatch")


def test_from_the_packaged_crate() -> None:
    build("cargo", "package", "--locked", "--no-verify", "--allow-dirty", "--manifest-path", ROOT / "Cargo.toml")
    crate = max(TARGET.glob("package/gridbatch-*.crate"), key=lambda path: path.stat().st_mtime)
    with tarfile.open(crate) as files:
        files.extractall(filter="data")
    build("cargo", "install", "--locked", "--root", "installed", "--path", crate.stem)
    assert_solves_the_samples("installed/bin/gridbatch")


def test_pip_from_git() -> None:
    run(sys.executable, "-m", "venv", "fresh")
    build("fresh/bin/pip", "install", f"git+{ROOT.as_uri()}")
    assert_solves_the_samples("fresh/bin/gridbatch")


def test_the_wheel_and_the_archive_need_no_rust() -> None:
    (wheel,) = DIST.glob("*-py3-none-manylinux*_x86_64.whl")
    run(sys.executable, "-m", "venv", "fresh")
    without_rust = ["env", "--ignore-environment", f"PATH={Path('fresh/bin').resolve()}"]
    run(*without_rust, "pip", "install", "--no-index", wheel)
    assert_solves_the_samples(*without_rust, "gridbatch")
    assert_solves_the_samples(*without_rust, unpack(ARCHIVE, Path("unpacked")))


def test_on_a_cpu_without_avx() -> None:
    binary = unpack(ARCHIVE, Path("unpacked"))
    old: list[str | Path] = ["qemu-x86_64", "-cpu", "Nehalem", binary]
    assert "this CPU has sse4.2, sse2" in run(*old, "solve", "--simd", "avx2", code=2)
    for puzzle in PUZZLES:
        for sides, count in [("3-8", "2000"), ("3-150", "200")]:
            dump = run(*old, "gen", puzzle, "--side", sides, "--count", count).encode()
            assert run(*old, "solve", stdin=dump) == run(binary, "solve", stdin=dump)
