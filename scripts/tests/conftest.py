"""These tests drive the release binary together with other people's programs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    folders = [ROOT / "target/release", Path(sys.executable).parent, os.environ["PATH"]]
    assert (folders[0] / "gridbatch").exists(), "run `cargo build --release` first"
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    monkeypatch.chdir(tmp_path)


def run(*command, code=0, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False, **options)
    assert result.returncode == code, result.stdout + result.stderr
    return result
