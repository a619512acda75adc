"""cluster.py on a real scheduler and two worker processes, all on loopback."""

import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, run
from distributed import Client

SCRIPT = [sys.executable, ROOT / "scripts/cluster.py"]
CLUSTER = [*SCRIPT, "-o", "out", "--shard-size", "100kB"]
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
def folder():
    """Tests of all sizes, of two puzzles, some compressed, and one with a comma and a line end in its name."""
    Path("set/deep").mkdir(parents=True)
    for number in range(1, 31):
        name = ["set/{}.in", "set/{}.in.gz", "set/deep/{}.in.zst"][number % 3].format(number)
        puzzle = "knights" if number % 2 else "killbots"
        run("gridbatch", "gen", puzzle, f"--seed={number}", f"--count={5 * number}", "-o", name)
    Path("set/3.in").rename("set/3,\n.in")


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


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


@pytest.fixture
def lose_a_worker(spy, dask):
    """Runs the script, kills a worker in the middle of a task, and returns what the script has printed."""
    address, workers, _ = dask

    def run_script(*command):
        command = [*command, "--scheduler", address, "--gridbatch", "./spy"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as cluster:
            worker = psutil.Process(workers[0].pid)

            def stopped_in_a_task():
                worker.suspend()
                return len(spy()) >= 6 and worker.children() or worker.resume()

            until(stopped_in_a_task)
            worker.kill()
            assert not Path("out").exists()
            printed = cluster.communicate(timeout=120)[0]
        assert cluster.returncode == 0
        assert len(spy()) > len(set(spy()))
        return printed

    return run_script


def test_a_worker_is_lost_in_a_dump(dump, lose_a_worker):
    lose_a_worker(*CLUSTER, "dump.in")
    assert Path("out").read_text() == dump


def test_a_worker_is_lost_in_a_folder(folder, lose_a_worker):
    lose_a_worker(*CLUSTER, "set", "--shard-size=40kB", "--format=csv", "--fields=rows,hash")
    assert Path("out").read_text() == run("gridbatch", "solve", "set", "--format=csv", "--fields=rows,hash").stdout


def test_a_worker_is_lost_in_expect(folder, lose_a_worker):
    shutil.copytree("set", "alone")
    run("gridbatch", "expect", "alone")
    summary = lose_a_worker(*SCRIPT, "expect", "set", "--shard-size=40kB")
    assert files_in("set") == files_in("alone")
    # The lost attempt may have written some files already.
    assert summary.startswith("30 inputs: ") and sum(map(int, re.findall(r"(\d+) (?:written|already)", summary))) == 30


def test_a_worker_is_lost_in_gen(lose_a_worker):
    spec = ["killbots", "--seed=7", "--side=5-9", "--where=answer>=1", "--where=answer<=6", "--count=1003"]
    assert lose_a_worker(*SCRIPT, "gen", *spec, "--per-file=50", "--into=out") == "21 files in out\n"
    assert sorted(map(str, files_in("out"))) == [f"{number:09}.in.zst" for number in range(1, 22)]
    assert run("sh", "-c", "zstd -dc out/*").stdout == run("gridbatch", "gen", *spec).stdout
    assert not list(Path().glob(".gridbatch-*"))


@pytest.mark.parametrize("output", ["out.txt", "out.csv", "out.jsonl"])
def test_folders_and_archives_give_the_output_of_one_machine(folder, output):
    run("sh", "-c", "zip -qr set.zip set && tar czf set.tgz set")
    words = ["./set/", "set.zip", "set.tgz", "set/28.in.gz", Path("set/deep").resolve(), "--where", "answer>=3"]
    notes = run(*SCRIPT, *words, "--shard-size=100kB", "-o", output).stderr
    assert notes == "cluster.py: note: 'set.tgz' has no shards, so one worker reads all of it\n"
    run("gridbatch", "solve", *words, "-o", f"alone-{output}")
    assert Path(output).read_bytes() == Path(f"alone-{output}").read_bytes() != b""


def test_a_folder_that_changes_is_trouble(folder, spy):
    with subprocess.Popen([*CLUSTER, "set", "--gridbatch", "./spy"], stderr=subprocess.PIPE, text=True) as cluster:
        until(spy)
        shutil.copy("set/30.in", "set/0.in")
        assert "'set' has changed" in cluster.communicate(timeout=120)[1]
    assert cluster.returncode == 2 and not Path("out").exists()


def test_expect_reports_what_one_machine_reports(folder):
    run("gridbatch", "expect", "set")
    Path("set/broken").symlink_to("nowhere")
    Path("set/6.ans").write_text("0\n")
    Path("set/30.ans").unlink()
    reports = [
        run(*command, "set", "--check", code=1)
        for command in [[*SCRIPT, "expect", "--shard-size=100kB"], ["gridbatch", "expect"]]
    ]
    cluster, alone = ((report.stdout + report.stderr).splitlines() for report in reports)
    assert cluster == alone and len(alone) == 4


def test_a_failed_gen_leaves_no_folder_and_keeps_an_old_one():
    command = [*SCRIPT, "gen", "killbots", "--count=20", "--per-file=5", "--into=out"]
    (message,) = run(*command, "--side=3", "--where=robots=100", code=2).stderr.splitlines()
    assert "no case can have" in message
    assert not list(Path().iterdir())
    Path("out").mkdir()
    assert "need a new folder" in run(*command, code=2).stderr


def test_a_replaced_output_keeps_its_acl():
    before = run("sh", "-c", "touch out && chmod 600 out && setfacl -m u:1234:rw out && getfacl out").stdout
    run(*CLUSTER, ROOT / "data/knights.in")
    assert (run("getfacl", "out").stdout, Path("out").read_text()) == (before, "3\n2\n1\n")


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
    assert run(*CLUSTER, "dump.in.zst").stderr == ""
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
    run("sh", "-c", "gzip < dump.in > packed.in && mkdir set && ln dump.in set")
    assert "gzip archive" in run(*CLUSTER, "packed.in", code=2).stderr
    assert "also an input" in run(*CLUSTER, "set", "-o", "dump.in", code=2).stderr
    assert "also an input" in run(*CLUSTER, "dump.in", "-o", "dump.in", code=2).stderr
    assert "plain text" in run(*CLUSTER, "dump.in", "-o", "out.gz", code=2).stderr
    assert not Path("out").exists()
    Path("out").touch(0o444)
    assert "read-only" in run(*CLUSTER, "dump.in", code=2).stderr


def test_the_line_for_gnu_parallel_in_the_docs(dump):
    (line,) = re.findall(r"^parallel .*", (ROOT / "docs/fields.md").read_text(), re.MULTILINE)
    run("sh", "-c", line)
    assert Path("dump.ans").read_text() == dump


def test_the_guides_recipe_goes_on_after_a_failed_shard(folder):
    (recipe,) = re.findall(r"```sh\n(mkdir -p parts.*?)```", (ROOT / "docs/dumps.md").read_text(), re.DOTALL)
    Path("set").rename("dumps")
    Path("dumps/99.in").write_text("@?\n")
    run("sh", "-c", recipe, code=1)
    assert not Path("answers.jsonl").exists()

    Path("dumps/99.in").write_text("@+\n")
    finished = {part: part.stat().st_ino for part in Path("parts").iterdir()}
    run("sh", "-c", recipe)
    assert len(finished) == 63
    assert {part: part.stat().st_ino for part in finished} == finished
    assert Path("answers.jsonl").read_text() == run("gridbatch", "solve", "dumps", "--format=jsonl").stdout


def test_the_lines_for_dask_in_the_docs():
    lines = re.findall(r"^scripts/cluster.py (.*)", (ROOT / "docs/dumps.md").read_text(), re.MULTILINE)
    assert [run(*SCRIPT, *line.split()).stdout for line in lines] == ["4 files in dump\n", "", "4 inputs: 4 written\n"]
    assert Path("answers.csv").read_text() == run("gridbatch", "solve", "dump", "--format=csv").stdout
