"""A file that cluster.py replaces ends with the same access rights as one that the binary replaces."""

import os
import sys
from pathlib import Path

import pytest
from conftest import ROOT, run

# Root gives up its rights over other people's files.
AS_A_USER = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.getuid() == 0)
needs_root = pytest.mark.skipif(os.getuid() != 0, reason="only root can give a file away")

WRITE = f"""
import os, pathlib, sys
sys.path.insert(0, {str(ROOT / "scripts")!r})
import atomic
if "named" in sys.argv:
    atomic.open_unnamed = lambda *_: None
with atomic.atomic_file(pathlib.Path(sys.argv[1])) as file:
    file.write(b"3\\n2\\n1\\n")
"""


@pytest.mark.parametrize("staging", ["unnamed", "named"])
@pytest.mark.parametrize(
    ("setup", "user"),
    [
        ("chmod 600 out && setfacl -m u:1234:rw out", []),
        ("chmod 660 out && setfacl -dm u:5678:rw .", []),
        ("rm out && setfacl -dm u:5678:rw .", []),
        ("chmod 640 out && mv out real && ln -s real out", []),
        pytest.param("chown 1234:5678 out && chmod 4750 out", [], marks=needs_root),
        pytest.param("chgrp 5678 out && chmod 664 out", AS_A_USER, marks=needs_root),
        pytest.param("chgrp 5678 out && chmod 664 out && setfacl -m u:1234:- out", AS_A_USER, marks=needs_root),
        pytest.param("chown 1234 out && chmod 2660 out", AS_A_USER, marks=needs_root),
    ],
)
def test_the_rights_are_those_that_the_binary_gives(setup, user, staging):
    writers = {
        "binary": ["gridbatch", "solve", ROOT / "data/knights.in", "-o", "out"],
        "script": [sys.executable, "-c", WRITE, "out", staging],
    }
    for folder, writer in writers.items():
        Path(folder).mkdir()
        run("sh", "-c", f"echo old > out && {setup}", cwd=folder)
        run(*user, *writer, cwd=folder)
        assert Path(folder, "out").read_text() == "3\n2\n1\n"
    binary, script = (run("sh", "-c", "ls -AF && getfacl -n *", cwd=folder).stdout for folder in writers)
    assert script == binary


@pytest.mark.parametrize(("mode", "user"), [(0o444, []), (0o466, AS_A_USER)])
def test_a_file_that_may_not_be_written_is_not_replaced(mode, user):
    Path("out").write_text("old")
    Path("out").chmod(mode)
    assert "read-only" in run(*user, sys.executable, "-c", WRITE, "out", code=1).stderr
    assert Path("out").read_text() == "old"


def test_a_file_that_the_shell_has_opened_is_not_replaced():
    Path("log").write_text("old")
    Path("link").symlink_to("/dev/stdout")
    assert "no regular file" in run("sh", "-c", '"$@" >> log', "sh", sys.executable, "-c", WRITE, "link", code=1).stderr
    assert Path("log").read_text() == "old"
