"""cluster.py on a real scheduler and two worker processes, all on loopback."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, run
from distributed import Client

CLUSTER = [sys.executable, ROOT / "scripts/cluster.py", "-o", "out", "--shard-size", "100kB"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def dump():
    run("gridbatch", "gen", "killbots", "--size", "4MB", "-o", "dump.in")
    return run("gridbatch", "solve", "dump.in").stdout


@pytest.fixture
def spy():
    """The binary, slowed down, and a log of its calls."""
    Path("spy").write_text(f'#!/bin/sh\necho "$@" >> {Path.cwd()}/calls\nsleep 0.1\nexec gridbatch "$@"\n')
    Path("spy").chmod(0o755)
    Path("calls").touch()
    return lambda: Path("calls").read_text().splitlines()


@pytest.fixture
def dask():
    processes = [subprocess.Popen(["dask", "scheduler", "--port", "0", "--scheduler-file", "dask.json", *LOOPBACK])]
    try:
        until(lambda: Path("dask.json").exists() and Path("dask.json").read_text().rstrip().endswith("}"))
        address = json.loads(Path("dask.json").read_text())["address"]
        worker = ["dask", "worker", address, "--nthreads", "1", "--no-nanny", *LOOPBACK]
        processes += [subprocess.Popen(worker), subprocess.Popen(worker)]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:], processes[0]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_output_equals_a_single_runs(dump, dask):
    run(*CLUSTER, "dump.in", ROOT / "data/knights.in", "--scheduler", dask[0])
    assert Path("out").read_text() == dump + (ROOT / "data/knights.ans").read_text()


def test_a_worker_is_killed_half_way(dump, spy, dask):
    address, workers, _ = dask
    with subprocess.Popen([*CLUSTER, "dump.in", "--scheduler", address, "--gridbatch", "./spy"]) as cluster:
        until(lambda: len(spy()) >= 20 and psutil.Process(workers[0].pid).children())
        workers[0].kill()
        assert not Path("out").exists()
        assert cluster.wait(120) == 0
    assert Path("out").read_text() == dump
    assert len(spy()) > len(set(spy()))


def test_a_lost_scheduler_is_trouble_and_no_bad_case(dump, spy, dask):
    address, _, scheduler = dask
    command = [*CLUSTER, "dump.in", "--scheduler", address, "--gridbatch", "./spy"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as cluster:
        until(lambda: len(spy()) >= 5)
        scheduler.kill()
        message = cluster.communicate(timeout=120)[1]
    assert (cluster.returncode, message) == (2, "cluster.py: the connection to the scheduler was lost\n")
    assert not Path("out").exists()


def test_a_kill_leaves_no_file(dump, spy):
    with subprocess.Popen([*CLUSTER, "dump.in", "--gridbatch", "./spy"]) as cluster:
        until(spy)
        cluster.kill()
    assert not list(Path().glob(".gridbatch-*"))


def test_a_seekable_zst_has_shards(dump):
    run("gridbatch", "extract", "dump.in", "-o", "dump.in.zst")
    run(*CLUSTER, "dump.in.zst")
    assert Path("out").read_text() == dump


def test_a_bad_case_is_passed_on_and_not_retried(dump, spy, dask):
    text = Path("dump.in").read_bytes()
    at = text.index(b"@", 1_000_000)
    Path("dump.in").write_bytes(text[:at] + b"?" + text[at + 1 :])
    Path("out").write_text("old")
    command = [*CLUSTER, "dump.in", "--scheduler", dask[0]]
    assert f"byte {at}:" in run(*command, "--gridbatch", "./spy", code=1).stderr
    assert len(spy()) == len(set(spy()))
    assert Path("out").read_text() == "old"
    assert not list(Path().glob(".gridbatch-*"))

    assert "found '?'" in run(*command, "--keep-going", code=1).stderr
    assert Path("out").read_text() == run("gridbatch", "solve", "--keep-going", "dump.in", code=1).stdout


def test_the_local_cluster_listens_on_loopback_only(dump, spy):
    with subprocess.Popen([*CLUSTER, "dump.in", "--gridbatch", "./spy"]) as cluster:
        until(spy)
        sockets = psutil.Process(cluster.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}
        assert cluster.wait(120) == 0
    assert Path("out").read_text() == dump


def test_what_cannot_be_done_is_refused(dump):
    run("gzip", "-k", "dump.in")
    assert "gzip archive" in run(*CLUSTER, "dump.in.gz", code=2).stderr
    assert "also an input" in run(*CLUSTER, "dump.in", "-o", "dump.in", code=2).stderr
    assert "plain text" in run(*CLUSTER, "dump.in", "-o", "out.gz", code=2).stderr
    assert not Path("out").exists()
    Path("out").touch(0o444)
    assert "read-only" in run(*CLUSTER, "dump.in", code=2).stderr


def test_the_line_for_gnu_parallel_in_the_docs(dump):
    (line,) = re.findall(r"^parallel .*", (ROOT / "docs/cluster.md").read_text(), re.MULTILINE)
    run("sh", "-c", line)
    assert Path("dump.ans").read_text() == dump
