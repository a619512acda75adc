#!/usr/bin/env python3
"""Count how often `bench --max-ratio 1.05` passes a program against itself, and stops one that is 15% slower.

usage: gate.py BINARY [RUNS]

Each count should be at least 19 in 20. It needs a C compiler and a quiet machine, and takes about three minutes.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

# It spins for so many steps, and then prints the answers of the Knights' sample.
RIVAL = r"""
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    unsigned long long state = count;
    for (long steps = atol(words[1]); steps > 0; steps--) state = (state ^ state >> 29) * 0x2545f4914f6cdd1d + 1;
    volatile unsigned long long result = state;
    (void)result;
    fputs(ANSWERS, stdout);
}
"""
STEPS = 30_000_000
SAMPLE = Path(__file__).resolve().parents[1] / "data/knights.in"


def gate(binary: Path, rival: Path, percent: int) -> tuple[bool, float]:
    """Whether the rival passes with so many percent of its steps, and the ratio that was measured."""
    rivals = [f"--against=./{rival.name} {STEPS * share // 100}" for share in (100, percent)]
    command: list[str | Path] = [binary, "bench", SAMPLE, "-j1", "--max-ratio=1.05", "--format=json", *rivals]
    done = subprocess.run(command, cwd=rival.parent, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"bench exited with {done.returncode}")
    second = json.loads(done.stdout)["workloads"][0]["race"]["rivals"][1]
    return done.returncode == 0, second["over_first"]["estimate"]


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    binary, runs = Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) == 3 else 20
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        rival = Path(folder, "rival")
        answers = json.dumps(SAMPLE.with_suffix(".ans").read_text())
        subprocess.run(["cc", "-O2", f"-DANSWERS={answers}", "-xc", "-", "-o", rival], input=RIVAL.encode(), check=True)
        for name, percent, should_pass in (("against itself, passes", 100, True), ("15% slower, fails", 115, False)):
            verdicts, ratios = zip(*(gate(binary, rival, percent) for _ in range(runs)), strict=True)
            count = verdicts.count(should_pass)
            spread = f"{min(ratios):.3f} to {max(ratios):.3f}, median {statistics.median(ratios):.3f}"
            print(f"{name}: {count} of {runs}; ratios {spread}", flush=True)
            holds &= 20 * count >= 19 * runs
    sys.exit(not holds)


if __name__ == "__main__":
    main()
