"""Unpacks the archives of scripts/release, and runs their binaries under qemu and Wine. .ci/release starts this."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DIST = Path(os.environ.get("DIST", ROOT / "dist")).resolve()
PUZZLES = sorted(sample.stem for sample in ROOT.glob("data/*.in"))
MINGW = "x86_64-w64-mingw32-gcc"
# With random addresses, about one start in 200 of Debian's Wine finds Linux's heap at an address that it needs.
WINE = ["setarch", "--addr-no-randomize", "wine"]
# Wine says this of a thread that is still starting when its program exits.
WINES_OWN_LINE = re.compile(rb"wine client error:.*\n?")


def run(*command: str | Path, code: int = 0, stdin: bytes = b"") -> str:
    """Returns what it printed: standard output, then standard error."""
    result = subprocess.run(command, input=stdin, capture_output=True, timeout=900, check=False)
    printed = (result.stdout + WINES_OWN_LINE.sub(b"", result.stderr)).decode(errors="replace")
    assert result.returncode == code, printed
    return printed


def unpack(ending: str, folder: Path) -> Path:
    (archive,) = DIST.glob(f"gridbatch-*-{ending}")
    shutil.unpack_archive(archive, folder)
    (binary,) = folder.glob("*/gridbatch*")
    return binary


def script(path: Path, *command: str | Path) -> Path:
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)
    return path


@pytest.fixture(autouse=True)
def in_scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copytree(ROOT / "data", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def arm(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The main thread gets a stack of 2 MiB, as all others do."""
    folder = tmp_path_factory.mktemp("arm")
    binary = unpack("aarch64-unknown-linux-gnu.tar.gz", folder)
    return script(folder / "run", "qemu-aarch64", "-s", str(2 << 20), "-L", "/usr/aarch64-linux-gnu", binary)


@pytest.fixture(scope="session")
def tools(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """A new Windows, and the folder of programs that is on its PATH."""
    folder, prefix = tmp_path_factory.mktemp("tools"), tmp_path_factory.mktemp("wine")
    for source in [HERE / "hang.c", HERE / "launch.c", ROOT / "docs/duel.c"]:
        run(MINGW, "-O2", "-o", folder / f"{source.stem}.exe", source)
    run(MINGW, "-o", folder / "gcc.exe", HERE / "mock_gcc.c")
    run(MINGW, "-shared", "-o", folder / "bcryptprimitives.dll", HERE / "process_prng.c")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WINEPREFIX", str(prefix))
        patch.setenv("WINEPATH", f"Z:{folder}")
        patch.setenv("WINEDEBUG", "-all")
        patch.setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=")
        patch.setenv("LC_ALL", "C.UTF-8")
        # Wine's services start now and stay. Otherwise each run would start them, and they would hold its pipes.
        subprocess.run(["wineserver", "--persistent"], check=True)
        try:
            nowhere = subprocess.DEVNULL
            subprocess.run([*WINE, "wineboot", "--init"], stdout=nowhere, stderr=nowhere, check=True)
            yield folder
        finally:
            subprocess.run(["wineserver", "--kill"], check=False)
            subprocess.run(["wineserver", "--wait"], check=False)
            shutil.rmtree(prefix, ignore_errors=True)


@pytest.fixture(scope="session")
def windows(tools: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("windows")
    shutil.copy(unpack("x86_64-pc-windows-gnu.zip", folder), tools)
    return script(folder / "run", *WINE, tools / "launch.exe", "gridbatch.exe")


@pytest.fixture(params=["arm", "windows"])
def gridbatch(request: pytest.FixtureRequest) -> Path:
    command: Path = request.getfixturevalue(request.param)
    return command
