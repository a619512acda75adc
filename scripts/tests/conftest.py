"""These tests drive the release binary together with other people's programs. GRIDBATCH names another binary."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("GRIDBATCH", ROOT / "target/release/gridbatch")).resolve()
PUZZLES = sorted(sample.stem for sample in ROOT.glob("data/*.in"))


@pytest.fixture(autouse=True)
def in_scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    folders = [BINARY.parent, Path(sys.executable).parent, os.environ["PATH"]]
    assert BINARY.exists(), "run `cargo build --release` first"
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    monkeypatch.chdir(tmp_path)


def run(*command: str | Path, code: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False, **options)
    assert result.returncode == code, result.stdout + result.stderr
    return result
