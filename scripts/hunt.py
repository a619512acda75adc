#!/usr/bin/env python3
"""Hold `stress` and `suite` to the wrong programs in solutions/, and print a table of how they did.

usage: hunt.py GRIDBATCH [PUZZLE-OR-BUG...]
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOLUTIONS = Path(__file__).resolve().parent / "solutions"
KNOWN_AT_MOST = 160

# The bugs that gridbatch does not know. It must find them, and name none.
UNKNOWN = {
    "killbots": ["junk-past-32-columns", "long-game", "four-at-the-hero", "no-junk-of-fastbots"],
    "fenceposts": ["longer-than-16", "past-64-rows", "three-share-a-cell", "count-overflows", "crash-on-one-row"],
    "knights": [
        "chain-of-four",
        "three-neighbours",
        "traps-past-32-columns",
        "past-64-commands",
        "hangs-on-a-tall-knight",
    ],
}


def gridbatch(*args: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.argv[1], *args], capture_output=True, text=True, check=False)


def program(puzzle: str, *bug: str) -> list[str | Path]:
    return ["--", sys.executable, "-S", SOLUTIONS / f"{puzzle}.py", *bug]


def readable_suite(puzzle: str, folder: Path) -> list[str]:
    """Write the suite's tests under 30 KB, and return the names of the known mistakes."""
    table = gridbatch("suite", puzzle, folder).stdout
    for test in folder.glob("*/*.in"):
        if test.stat().st_size >= 30_000:
            test.unlink()
    return [line.split()[0] for line in table.splitlines()[3:]]


def hunt(puzzle: str, bug: str, is_known: bool, folder: Path) -> list[str]:
    """Return what is amiss."""
    small, started = folder.with_name(f"{puzzle}-{bug}.in"), time.monotonic()
    timeout = ["--timeout", "1s" if bug.startswith("hangs") else "20s"]
    report = gridbatch(
        "stress", puzzle, "--time", "60s", "--shrink-time", "5m", *timeout, "-o", small, *program(puzzle, bug)
    )
    seconds, found = time.monotonic() - started, re.search(r"after ([\d.]+) s", report.stdout)
    if report.returncode != 1 or not found:
        return [f"not found\n{report.stdout}{report.stderr}"]
    named, size = re.findall(r"known mistake, (\S+):", report.stdout), small.stat().st_size
    print(f"{puzzle:11}{bug:25}{float(found[1]):8.1f}{seconds:8.1f}{size:7}  {''.join(named) or '-'}", flush=True)
    checks = {
        "misnamed": named == ([bug] if is_known else []),
        "not shrunk to the end": "no single step" in report.stdout,
        "too large": not is_known or size <= KNOWN_AT_MOST,
        "shrunk to an invalid input": gridbatch("validate", small).returncode == 0,
        "shrunk to an input that it passes": gridbatch("check", small, *timeout, *program(puzzle, bug)).returncode == 1,
        "passes the suite": gridbatch("check", folder, *timeout, *program(puzzle, bug)).returncode == 1,
    }
    return [fault for fault, holds in checks.items() if not holds]


def main() -> None:
    wanted, faults = set(sys.argv[2:]), []
    print(f"{'puzzle':11}{'bug':25}{'found s':>8}{'all s':>8}{'bytes':>7}  named")
    with tempfile.TemporaryDirectory() as scratch:
        for puzzle, unknown in UNKNOWN.items():
            folder = Path(scratch, puzzle)
            known = readable_suite(puzzle, folder)
            for bug in known + unknown:
                if not wanted or wanted & {puzzle, bug}:
                    faults += [f"{puzzle} {bug}: {fault}" for fault in hunt(puzzle, bug, bug in known, folder)]
            right = [
                gridbatch("stress", puzzle, "--time", "2s", "--timeout", "20s", "--side", "3-40", *program(puzzle)),
                gridbatch("check", folder, *program(puzzle)),
            ]
            faults += [f"the right {puzzle} program fails\n{run.stdout}" for run in right if run.returncode]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
