"""The binary works outside the checkout, however it was installed, and on an old CPU."""

import os
import platform
import tarfile
from pathlib import Path

import pytest
from conftest import ROOT, run

PUZZLES = ["killbots", "fenceposts", "knights"]


def cargo(*args, **options):
    # Shared, so that the dependencies are built once.
    run("cargo", *args, env=os.environ | {"CARGO_TARGET_DIR": str(ROOT / "target/install")}, **options)


def assert_solves_the_samples(*binary):
    for puzzle in PUZZLES:
        sample = ROOT / f"data/{puzzle}.in"
        assert run(*binary, "solve", sample).stdout == sample.with_suffix(".ans").read_text()


def test_from_git():
    cargo("install", "--locked", "--root", "installed", "--git", ROOT.as_uri(), "gridbatch")
    assert_solves_the_samples("installed/bin/gridbatch")


def test_from_the_packaged_crate():
    cargo("package", "--locked", "--no-verify", "--allow-dirty", cwd=ROOT)
    version = run("gridbatch", "--version").stdout.split()[1]
    with tarfile.open(ROOT / f"target/install/package/gridbatch-{version}.crate") as crate:
        crate.extractall(filter="data")
    cargo("install", "--locked", "--root", "installed", "--path", f"gridbatch-{version}")
    assert_solves_the_samples("installed/bin/gridbatch")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates an old x86-64")
def test_on_a_cpu_without_avx():
    old = ["qemu-x86_64", "-cpu", "Nehalem", ROOT / "target/release/gridbatch"]
    assert "this CPU has sse4.2, sse2" in run(*old, "solve", "--simd", "avx2", code=2).stderr
    for puzzle in PUZZLES:
        Path("dump.in").write_text(run(*old, "gen", puzzle, "--side", "3-150", "--count", "200").stdout)
        assert run(*old, "solve", "dump.in").stdout == run("gridbatch", "solve", "dump.in").stdout
