"""The binary works outside the checkout, however it was installed, and on an old CPU."""

import os
import platform
import sys
import tarfile
from pathlib import Path

import pytest
from conftest import ROOT, run

PUZZLES = ["killbots", "fenceposts", "knights"]
TARGET = ROOT / "target/install"
HOST = f"{platform.machine()}-unknown-linux-gnu"


def build(*command, **options):
    """These tests are about what gets packed, so they do not optimise, and they share the built dependencies."""
    cheap = {"OPT_LEVEL": "0", "LTO": "off", "CODEGEN_UNITS": "16"}
    settings = {f"CARGO_PROFILE_RELEASE_{key}": value for key, value in cheap.items()}
    settings |= {"CARGO_TARGET_DIR": str(TARGET), "CARGO_BUILD_TARGET": HOST, "DIST": "dist"}
    run(*command, env=os.environ | settings, **options)


def assert_solves_the_samples(*binary):
    for puzzle in PUZZLES:
        sample = ROOT / f"data/{puzzle}.in"
        assert run(*binary, "solve", sample).stdout == sample.with_suffix(".ans").read_text()


def test_from_git():
    build("cargo", "install", "--locked", "--root", "installed", "--git", ROOT.as_uri(), "gridbatch")
    assert_solves_the_samples("installed/bin/gridbatch")


def test_from_the_packaged_crate():
    build("cargo", "package", "--locked", "--no-verify", "--allow-dirty", cwd=ROOT)
    version = run("gridbatch", "--version").stdout.split()[1]
    with tarfile.open(TARGET / f"package/gridbatch-{version}.crate") as crate:
        crate.extractall(filter="data")
    build("cargo", "install", "--locked", "--root", "installed", "--path", f"gridbatch-{version}")
    assert_solves_the_samples("installed/bin/gridbatch")


def test_pip_from_git():
    run(sys.executable, "-m", "venv", "fresh")
    build("fresh/bin/pip", "install", f"git+{ROOT.as_uri()}")
    assert_solves_the_samples("fresh/bin/gridbatch")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="scripts/release runs on x86-64")
def test_the_wheel_and_the_archive_need_no_rust():
    build(ROOT / "scripts/release", HOST)
    run("sha256sum", "--check", "SHA256SUMS", cwd="dist")
    (wheel,), (archive,) = Path("dist").glob("*-py3-none-manylinux*.whl"), Path("dist").glob("*.tar.gz")

    run(sys.executable, "-m", "venv", "fresh")
    without_rust = ["env", "--ignore-environment", f"PATH={Path('fresh/bin').resolve()}"]
    run(*without_rust, "pip", "install", "--no-index", wheel)
    assert_solves_the_samples(*without_rust, "gridbatch")

    run("tar", "--extract", "--file", archive)
    assert_solves_the_samples(*without_rust, Path(archive.name.removesuffix(".tar.gz"), "gridbatch"))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates an old x86-64")
def test_on_a_cpu_without_avx():
    old = ["qemu-x86_64", "-cpu", "Nehalem", ROOT / "target/release/gridbatch"]
    assert "this CPU has sse4.2, sse2" in run(*old, "solve", "--simd", "avx2", code=2).stderr
    for puzzle in PUZZLES:
        Path("dump.in").write_text(run(*old, "gen", puzzle, "--side", "3-150", "--count", "200").stdout)
        assert run(*old, "solve", "dump.in").stdout == run("gridbatch", "solve", "dump.in").stdout
