#!/usr/bin/env python3
"""Run gridbatch's `solve`, `expect` or `gen` on a Dask cluster. Workers need gridbatch, and the same paths."""

import argparse
import hashlib
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter, deque
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from dask.utils import parse_bytes
from distributed import Client, Future, KilledWorker, LocalCluster
from distributed.comm.core import CommClosedError
from tqdm import tqdm

from atomic import atomic_file, hidden_name_beside

DONE, BAD_CASE, TROUBLE = 0, 1, 2
RETRIES = 3
MAX_SHARDS_WITH_MESSAGES = 20
# The gridbatch command takes these extensions for compressed files and for archives.
COMPRESSIONS = {".bgz", ".br", ".bz2", ".gz", ".lz", ".lz4", ".lzma", ".xz", ".z", ".zst", ".zstd"}
ARCHIVES = {".7z", ".rar", ".tar", ".tbz", ".tbz2", ".tgz", ".txz", ".tzst", ".zip"}
SEEKABLE_ZSTD_END = bytes.fromhex("b1ea928f")

# These flags of each verb go to gridbatch unchanged. A flag that ends in `=` takes a value.
FORWARDED_FLAGS = {
    "solve": ["--fields=", "--where=", "--glob=", "--puzzle=", "--keep-going", "--no-mmap"],
    "expect": ["--ext=", "--into=", "--glob=", "--puzzle=", "--check", "--force", "--no-mmap"],
    "gen": ["--seed=", "--profile=", "--side=", "--where="],
}

Result = subprocess.CompletedProcess[bytes]


@dataclass(frozen=True)
class Task:
    """One run of gridbatch on a worker."""

    command: list[str]
    # The command runs in this folder, so that records and messages name the files as the user did.
    folder: Path | None
    # Each of these inputs must still have its fingerprint when the command has ended.
    fingerprints: dict[str, str]
    # The task moves the progress bar by this many bytes or cases.
    size: float

    def run(self) -> Result:
        """The output travels through Dask, so two attempts share no file."""
        result = subprocess.run(self.command, cwd=self.folder, capture_output=True, check=False)
        # A bad case is a result. Only an exception is retried.
        if result.returncode not in (DONE, BAD_CASE):
            raise OSError(result.stderr.decode(errors="replace").strip() or f"gridbatch ended with {result.returncode}")
        # Shards of inputs that differ would overlap or leave a gap.
        for name, expected in self.fingerprints.items():
            if fingerprint(file_sizes(Path(self.folder or "", name))) != expected:
                raise OSError(f"{name!r} has changed, or is not the same on this worker")
        return result


def file_sizes(path: Path) -> dict[str, int]:
    """Return each file's size by its path inside the folder. A lone file's path is empty."""
    return dict(walk(path)) if path.is_dir() else {"": path.stat().st_size}


def walk(folder: Path, prefix: str = "", above: tuple[Path, ...] = ()) -> Iterator[tuple[str, int]]:
    """Like gridbatch, this skips hidden files, and follows each link that does not lead to a folder above."""
    if (real := folder.resolve()) in above:
        return
    for entry in list(os.scandir(folder)):
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from walk(folder / entry.name, f"{prefix}{entry.name}/", (*above, real))
        elif entry.is_file():
            yield prefix + entry.name, entry.stat().st_size


def fingerprint(sizes: dict[str, int]) -> str:
    return hashlib.sha256(ascii(sorted(sizes.items())).encode()).hexdigest()


def list_input(name: str) -> dict[str, int]:
    path = Path(name)
    path.stat()
    if name == "-" or not (path.is_file() or path.is_dir()):
        raise OSError(f"{name!r} is no regular file and no folder, so it has no shards")
    return file_sizes(path)


def has_shards(path: Path) -> bool:
    """A tar or a compressed stream can be read only from its start, unless it is a seekable `.zst`."""
    extension = path.suffix.lower()
    if path.is_dir() or extension == ".zip" or extension not in COMPRESSIONS | ARCHIVES:
        return True
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(SEEKABLE_ZSTD_END)))
        return file.read() == SEEKABLE_ZSTD_END and Path(path.stem).suffix.lower() not in ARCHIVES


def shard_flags(count: int) -> list[list[str]]:
    return [[f"--shard={index}/{count}"] for index in range(1, count + 1)] if count > 1 else [[]]


def base_command(args: argparse.Namespace) -> list[str]:
    binary = str(Path(args.gridbatch).absolute()) if os.sep in args.gridbatch else args.gridbatch
    return [binary, args.verb, "-j", "1", *args.forwarded]


def working_folder(names: list[str]) -> Path | None:
    return None if all(Path(name).is_absolute() for name in names) else Path.cwd()


def local_cluster() -> LocalCluster:
    # Threads will do, as the work is in child processes. Dask's HTTP servers default to every interface.
    return LocalCluster(
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    )


def in_order(client: Client, tasks: list[Task]) -> Iterator[Result]:
    """Keep a few tasks for each thread of the cluster in flight, and so a bounded number of results."""
    window: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            window.append(client.submit(task.run, retries=RETRIES, pure=False))
            while len(window) > 4 * max(1, sum(client.nthreads().values())):
                yield window.popleft().result()
        while window:
            yield window.popleft().result()
    except Exception as error:
        # Dask has many ways to say so, depending on the call that finds it out.
        if client.status != "running" or isinstance(error, CancelledError | CommClosedError):
            raise OSError("the connection to the scheduler was lost") from error
        raise


def run_tasks(scheduler: str | None, tasks: list[Task], unit: str = "B") -> Generator[Result, None, None]:
    """Yield the results in order, show the progress, and pass the messages on."""
    bad_shards, notes = 0, set[str]()
    with ExitStack() as stack:
        client = stack.enter_context(Client(scheduler or stack.enter_context(local_cluster())))
        total = sum(task.size for task in tasks)
        bar = stack.enter_context(tqdm(total=total, unit=unit, unit_scale=True, disable=None, leave=False))
        for task, result in zip(tasks, in_order(client, tasks), strict=True):
            bad_shards += result.returncode == BAD_CASE
            lines = result.stderr.decode(errors="replace").splitlines()
            for line in lines if bad_shards <= MAX_SHARDS_WITH_MESSAGES else []:
                if line not in notes:
                    bar.write(line, file=sys.stderr)
                # Every shard of an input repeats the notes on that input.
                if ": note: " in line or ": warning: " in line:
                    notes.add(line)
            yield result
            bar.update(min(task.size, total - bar.n))


def check_output(path: Path, inputs: dict[str, dict[str, int]]) -> None:
    name = repr(str(path))
    if path.suffix.lower() in COMPRESSIONS | ARCHIVES:
        raise OSError(f"{name}: the answers are plain text; compress the file afterwards")
    if path.exists() and any(path.samefile(Path(top, place)) for top, sizes in inputs.items() for place in sizes):
        raise OSError(f"{name} is also an input, or in an input folder, and would be lost")


def solve_tasks(args: argparse.Namespace, name: str, sizes: dict[str, int]) -> list[Task]:
    size = sum(sizes.values())
    count = max(1, -(-size // args.shard_size))
    if Path(name).is_dir():
        count = max(1, min(count, len(sizes)))
    elif count > 1 and not has_shards(Path(name)):
        print(f"cluster.py: note: {name!r} has no shards, so one worker reads all of it", file=sys.stderr)
        count = 1
    command, fingerprints = [*base_command(args), f"--format={args.format}"], {name: fingerprint(sizes)}
    folder = working_folder([name])
    return [Task([*command, *shard, "--", name], folder, fingerprints, size / count) for shard in shard_flags(count)]


def solve(args: argparse.Namespace) -> int:
    inputs = {name: list_input(name) for name in args.inputs}
    check_output(args.output, inputs)
    args.format = args.format or {".csv": "csv", ".jsonl": "jsonl"}.get(args.output.suffix.lower(), "plain")
    tasks = [task for name in args.inputs for task in solve_tasks(args, name, inputs[name])]
    bad_shards = 0
    with atomic_file(args.output) as output, closing(run_tasks(args.scheduler, tasks)) as results:
        for result in results:
            bad_shards += result.returncode == BAD_CASE
            if bad_shards and "--keep-going" not in args.forwarded:
                sys.exit(BAD_CASE)
            repeats_header = args.format == "csv" and output.tell() > 0
            output.write(result.stdout.partition(b"\n")[2] if repeats_header else result.stdout)
    if bad_shards:
        print(f"cluster.py: bad cases in {bad_shards} of {len(tasks)} shards", file=sys.stderr)
    return BAD_CASE if bad_shards else DONE


def expect(args: argparse.Namespace) -> int:
    """Every task gets all the inputs, so that it finds any two tests that would share an answer file."""
    inputs = {name: list_input(name) for name in args.inputs}
    size = sum(sum(sizes.values()) for sizes in inputs.values())
    count = max(1, -(-size // args.shard_size))
    # A folder changes while its answer files are written, so only files are compared.
    fingerprints = {name: fingerprint(sizes) for name, sizes in inputs.items() if Path(name).is_file()}
    into = [flag.removeprefix("--into=") for flag in args.forwarded if flag.startswith("--into=")]
    command, folder = base_command(args), working_folder([*inputs, *into])
    commands = [[*command, *shard, "--", *inputs] for shard in shard_flags(count)]
    tasks = [Task(words, folder, fingerprints, size / count) for words in commands]

    code, states = DONE, Counter[str]()
    with closing(run_tasks(args.scheduler, tasks)) as results:
        for result in results:
            code = max(code, result.returncode)
            # The last line is a summary, such as `5 inputs: 2 written, 3 already right`.
            *findings, summary = result.stdout.decode(errors="replace").removesuffix("\n").split("\n")
            for finding in findings:
                tqdm.write(finding)
            for number, state in re.findall(r"(\d+) ([^,]+)", summary.partition(":")[2]):
                states[state] += int(number)
    counts = ", ".join(f"{number} {state}" for state, number in states.items())
    print(f"{states.total()} input{'s' * (states.total() != 1)}: {counts or 'nothing to do'}")
    return code


def gen(args: argparse.Namespace) -> int:
    """The folder gets its name only when it has every part, so that half a dump cannot pass for a whole one."""
    if os.path.lexists(args.into):
        raise OSError(f"{str(args.into)!r} exists; the parts need a new folder, so that no other file counts as one")
    staging = hidden_name_beside(args.into.absolute())
    parts, tasks = [], []
    for number, first in enumerate(range(1, args.count + 1, args.per_file), 1):
        last = min(args.count, first + args.per_file - 1)
        parts.append(staging / f"{number:09}.in.zst")
        command = [*base_command(args), f"--case={first}-{last}", f"--output={parts[-1]}", "--", args.puzzle]
        tasks.append(Task(command, None, {}, last - first + 1))
    staging.mkdir(parents=True)
    try:
        codes = {result.returncode for result in run_tasks(args.scheduler, tasks, unit=" cases")}
        if codes != {DONE} or not all(part.is_file() for part in parts):
            raise OSError(f"a part is missing; the workers must write to the same {str(staging.parent)!r}")
        staging.rename(args.into)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    print(f"{len(parts)} file{'s' * (len(parts) != 1)} in {args.into}")
    return DONE


def positive(text: str) -> int:
    """Read a number such as 500, 2M or 512MB."""
    if (number := parse_bytes(text)) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return number


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Without a verb, it is `solve`.")
    verbs = parser.add_subparsers(dest="verb", required=True)
    solving = verbs.add_parser("solve", help="write the answers of dumps, folders and archives to one file")
    solving.add_argument("-o", "--output", metavar="FILE", type=Path, required=True, help="written atomically")
    solving.add_argument("--format", choices=["plain", "jsonl", "csv"], help="default: by the output's name, or plain")
    expecting = verbs.add_parser("expect", help="write or check each test's answer file")
    for verb in solving, expecting:
        verb.add_argument("inputs", metavar="PATH", nargs="+")
        verb.add_argument("--shard-size", metavar="SIZE", type=positive, default="512MB", help="default: 512MB")
    generating = verbs.add_parser("gen", help="make a dump as a folder of .zst parts")
    generating.add_argument("puzzle", metavar="PUZZLE")
    generating.add_argument("--count", metavar="N", type=positive, required=True, help="the cases in all")
    generating.add_argument("--per-file", metavar="N", type=positive, required=True, help="the cases in one part")
    generating.add_argument("--into", metavar="DIR", type=Path, required=True, help="a new folder")

    for name, verb in verbs.choices.items():
        verb.add_argument("--scheduler", metavar="ADDRESS", help="default: a local cluster on loopback")
        verb.add_argument("--gridbatch", metavar="PATH", default="gridbatch", help="the binary, as workers find it")
        verb.set_defaults(forwarded=[])
        group = verb.add_argument_group(f"as in `gridbatch {name}`")
        for flag in FORWARDED_FLAGS[name]:
            if flag.endswith("="):
                group.add_argument(flag[:-1], dest="forwarded", metavar="VALUE", action="append", type=flag.__add__)
            else:
                group.add_argument(flag, dest="forwarded", action="append_const", const=flag)
    return parser.parse_args(words if not words or words[0] in [*verbs.choices, "-h", "--help"] else ["solve", *words])


def main() -> None:
    args = parse_arguments(sys.argv[1:])
    # Dask logs a lost scheduler, and each failed attempt of a local worker, with a traceback.
    for logger in "distributed.client", "distributed.worker":
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit({"solve": solve, "expect": expect, "gen": gen}[args.verb](args))
    except (OSError, ValueError, KilledWorker) as error:
        print(f"cluster.py: {error}", file=sys.stderr)
        sys.exit(TROUBLE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
