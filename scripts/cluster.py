#!/usr/bin/env python3
"""Solve dumps on a Dask cluster, one task a shard. Workers need the dumps at the same paths, and gridbatch."""

import argparse
import logging
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack
from pathlib import Path

from dask.utils import parse_bytes
from distributed import Client, Future, KilledWorker, LocalCluster
from distributed.comm.core import CommClosedError
from tqdm import tqdm

from atomic import atomic_file

DONE, BAD_CASE, TROUBLE = 0, 1, 2
RETRIES = 3
SHARDS_WITH_MESSAGES = 20
# The gridbatch command takes these extensions for compressed files and for archives.
COMPRESSIONS = {".bgz", ".br", ".bz2", ".gz", ".lz", ".lz4", ".lzma", ".xz", ".z", ".zst", ".zstd"}
ARCHIVES = {".7z", ".rar", ".tar", ".tgz", ".txz", ".tzst", ".zip"}

Shard = tuple[str, int, int, int]  # The dump, its size, and I and N of --shard.
Solved = subprocess.CompletedProcess[bytes]


def solve(command: list[str], shard: Shard) -> Solved:
    """Run on a worker. The answers travel through Dask, so two attempts share no file."""
    dump, size, index, count = shard
    solved = subprocess.run([*command, dump, "--shard", f"{index}/{count}"], capture_output=True, check=False)
    # A bad case is a result. Only an exception is retried.
    if solved.returncode not in (DONE, BAD_CASE):
        raise OSError(solved.stderr.decode(errors="replace").strip() or f"gridbatch ended with {solved.returncode}")
    # Shards of different sizes would overlap or leave a gap.
    if Path(dump).stat().st_size != size:
        raise OSError(f"{dump!r} has changed, or is another file on this worker")
    return solved


def shards_of(dump: Path, shard_size: int) -> list[Shard]:
    size = dump.stat().st_size
    if not dump.is_file():
        raise OSError(f"{str(dump)!r} is no regular file, so it has no shards")
    count = max(1, -(-size // shard_size))
    return [(str(dump.absolute()), size, index, count) for index in range(1, count + 1)]


def in_order(client: Client, command: list[str], shards: list[Shard]) -> Iterator[Solved]:
    """Keep a few tasks for each thread of the cluster in flight, and so a bounded number of results."""
    window: deque[Future[Solved]] = deque()
    try:
        for shard in shards:
            window.append(client.submit(solve, command, shard, retries=RETRIES, pure=False))
            while len(window) > 4 * max(1, sum(client.nthreads().values())):
                yield window.popleft().result()
        while window:
            yield window.popleft().result()
    except Exception as error:
        # Dask has many ways to say so, depending on the call that finds it out.
        if client.status != "running" or isinstance(error, CancelledError | CommClosedError):
            raise OSError("the connection to the scheduler was lost") from error
        raise


def check_output(path: Path, dumps: list[Path]) -> None:
    name = repr(str(path))
    if path.suffix.lower() in COMPRESSIONS | ARCHIVES:
        raise OSError(f"{name}: the answers are plain text; compress the file afterwards")
    if path.exists() and any(path.samefile(dump) for dump in dumps):
        raise OSError(f"{name} is also an input, and would be lost")


def local_cluster() -> LocalCluster:
    # Threads will do, as the work is in child processes. Dask's HTTP servers default to every interface.
    return LocalCluster(
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    )


def run(args: argparse.Namespace) -> int:
    shards = [shard for dump in args.dumps for shard in shards_of(dump, args.shard_size)]
    check_output(args.output, args.dumps)
    binary = str(Path(args.gridbatch).absolute()) if os.sep in args.gridbatch else args.gridbatch
    command = [binary, "solve", "-j", "1"]
    command += ["--keep-going"] * args.keep_going + ["--no-mmap"] * args.no_mmap
    command += ["--puzzle", args.puzzle] if args.puzzle else []

    bad_shards, told = 0, set[bytes]()
    with atomic_file(args.output) as output, ExitStack() as stack:
        client = stack.enter_context(Client(args.scheduler or stack.enter_context(local_cluster())))
        total = sum(size / count for _, size, _, count in shards)
        bar = stack.enter_context(tqdm(total=total, unit="B", unit_scale=True, disable=None, leave=False))
        for (_, size, _, count), solved in zip(shards, in_order(client, command, shards), strict=True):
            bad_shards += solved.returncode == BAD_CASE
            if solved.stderr and solved.stderr not in told and bad_shards <= SHARDS_WITH_MESSAGES:
                told.add(solved.stderr)
                bar.write(solved.stderr.decode(errors="replace"), file=sys.stderr, end="")
            if bad_shards and not args.keep_going:
                sys.exit(BAD_CASE)
            output.write(solved.stdout)
            bar.update(min(size / count, total - bar.n))
    if bad_shards:
        print(f"cluster.py: bad cases in {bad_shards} of {len(shards)} shards", file=sys.stderr)
    return BAD_CASE if bad_shards else DONE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", metavar="DUMP", type=Path, nargs="+")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True, help="written atomically")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="default: a local cluster on loopback")
    parser.add_argument("--keep-going", action="store_true", help="write `error` in a bad case's place, and go on")
    parser.add_argument("--no-mmap", action="store_true", help="read files, as suits a network file system")
    parser.add_argument("--puzzle", help="default: recognised from the text")
    parser.add_argument("--shard-size", metavar="SIZE", type=parse_bytes, default="512MB", help="default: 512MB")
    parser.add_argument("--gridbatch", metavar="PATH", default="gridbatch", help="the binary, as workers find it")
    args = parser.parse_args()
    if args.shard_size < 1:
        parser.error("--shard-size is at least one byte")
    # The client logs a lost scheduler with a traceback.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(run(args))
    except (OSError, ValueError, KilledWorker) as error:
        print(f"cluster.py: {error}", file=sys.stderr)
        sys.exit(TROUBLE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
