#!/usr/bin/env python3
"""Try `stress` and `suite` on the wrong programs in solutions/, and print a table of how they did.

usage: hunt.py GRIDBATCH [PROGRAM-OR-BUG...]
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SOLUTIONS = Path(__file__).resolve().parent / "solutions"
# Processor time, which a busy machine does not change. A hunt has one thread, so it is the wait on an idle one.
MOST_SECONDS = 30
MOST_BYTES = 160
LEAST_SHARE_NAMED = 0.8

# The bugs that each program gets. A `+` joins those of one wrong program.
# A bug that `suite` does not list is one that gridbatch does not know: it must find that, and give it no name.
WRONG = {
    "killbots": """
        collide-at-hero count-once crash-leaves-no-junk junk-used-up fastbot-jumps-junk fastbot-passes-robot
        standing-robot-survives one-after-another two-of-three robots-move-twice junk-survives-case
        junk-past-32-columns long-game four-at-the-hero no-junk-of-fastbots
        count-once+junk-used-up crash-leaves-no-junk+fastbot-jumps-junk junk-survives-case+two-of-three
        collide-at-hero+standing-robot-survives+fastbot-jumps-junk
    """,
    "fenceposts": """
        empty-post only-crossings end-used-up every-candidate one-kept wraps-round only-shortest vertical-pattern
        longer-than-16 past-64-rows three-share-a-cell count-overflows crash-on-one-row
        empty-post+end-used-up wraps-round+one-kept only-shortest+vertical-pattern+only-crossings
    """,
    "knights_list": """
        dead-obeys dead-still-block dead-damage-summed pushed-twice first-neighbour-only commanded-hurt unmoved-hurt
        traps-at-old-place corner-only far-edge traps-and-walls zero-health-lives stale-position
        overlap-rows-or-columns knights-for-side no-edge-test push-not-passed-on whole-lane-pushed
        touching-is-overlap blocked-command-leftovers overlap-wrong-size health-miscounted overlap-by-corner
        dies-only-at-zero
        top-row-only traps-past-32-columns walls-stop-only-the-commanded three-move-at-most past-64-commands
        left-for-right hangs-on-a-tall-knight crashes-when-blocked sums-health
        dead-obeys+dead-still-block dead-obeys+overlap-rows-or-columns knights-for-side+dead-obeys
        touching-is-overlap+zero-health-lives pushed-twice+no-edge-test+dead-obeys whole-lane-pushed+commanded-hurt
        stale-position+push-not-passed-on blocked-command-leftovers+dies-only-at-zero
        overlap-wrong-size+health-miscounted+corner-only first-neighbour-only+unmoved-hurt
        overlap-by-corner+past-64-commands dead-damage-summed+far-edge+top-row-only
    """,
    "knights_grid": """
        dead-obeys pushed-twice part-of-chain-moves erased-late stale-position no-edge-test no-visited-set
        sideways-contact-pushed one-trap-a-push last-pushed-hurt
        dead-obeys+part-of-chain-moves part-of-chain-moves+first-neighbour-only+dead-still-block
        pushed-twice+dead-obeys no-edge-test+stale-position erased-late+dead-obeys+zero-health-lives
        sideways-contact-pushed+dead-damage-summed no-visited-set+dead-obeys knights-for-side+commanded-hurt
    """,
}


@dataclass
class Result:
    bugs: list[str]
    named: list[str]
    faults: list[str]


def gridbatch(*args: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.argv[1], *args], capture_output=True, text=True, check=False)


def timed_stress(*args: str | Path) -> tuple[int, str, float]:
    """Return the exit code, the report, and the processor time of gridbatch and all that it has run."""
    with subprocess.Popen([sys.argv[1], "stress", *args], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        report = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, report, usage.ru_utime + usage.ru_stime


def is_slow(bugs: list[str]) -> bool:
    return any(bug.startswith(("hangs", "no-visited")) for bug in bugs)


def puzzle_of(program: str) -> str:
    return program.partition("_")[0]


def command(program: str, bugs: list[str]) -> list[str | Path]:
    """With the flags that each run gets. Programs are hunted side by side, so each has one thread."""
    timeout = "1s" if is_slow(bugs) else "20s"
    return ["-j", "1", "--timeout", timeout, "--", sys.executable, "-IS", SOLUTIONS / f"{program}.py", *bugs]


def readable_suite(puzzle: str, folder: Path) -> list[str]:
    """Write the suite's tests under 30 KB, and return the names of the known mistakes."""
    table = gridbatch("suite", puzzle, folder).stdout
    for test in folder.glob("*/*.in"):
        if test.stat().st_size >= 30_000:
            test.unlink()
    return [line.split()[0] for line in table.splitlines()[3:]]


def hunt(program: str, bugs: list[str], known: list[str], suite: Path) -> Result:
    title, run = f"{program} {'+'.join(bugs)}", command(program, bugs)
    small = suite.with_name(f"{title}.in")
    patience = ["--time", "60s"] + ([] if is_slow(bugs) else ["--shrink-time", "5m"])
    code, report, seconds = timed_stress(puzzle_of(program), *patience, "-o", small, *run)
    if code != 1 or not small.exists():
        return Result(bugs, [], [f"{title}: not found\n{report}"])
    named, size = re.findall(r"known mistake, (\S+):", report), small.stat().st_size
    if seconds > MOST_SECONDS:
        # That run was told to shrink to the end. The wait for a report is that of the default --shrink-time.
        seconds = timed_stress(puzzle_of(program), "--time", "60s", *run)[2]
    print(f"{title:72}{seconds:6.1f}{size:7}  {' '.join(named) or '-'}", flush=True)

    is_alone, is_timeout = len(bugs) == 1 and bugs[0] in known, "found a time-out" in report
    tests = sorted(suite.glob("*/*.in"))
    checks = {
        "a false name": set(named) <= set(bugs),
        "not named": not is_alone or named == bugs,
        "too slow": seconds <= MOST_SECONDS,
        "not shrunk to the end": is_timeout or "no single step" in report,
        "too large": not is_alone or is_timeout or size <= MOST_BYTES,
        "shrunk to an invalid input": gridbatch("validate", small).returncode == 0,
        "shrunk to an input that it passes": is_timeout or gridbatch("check", small, *run).returncode == 1,
        "passes the suite": any(gridbatch("check", test, *run).returncode == 1 for test in tests),
    }
    return Result(bugs, named, [f"{title}: {fault}" for fault, holds in checks.items() if not holds])


def blames(program: str, suite: Path) -> list[str]:
    """What is said against the program without any bug."""
    right = command(program, [])
    runs = [
        gridbatch("stress", puzzle_of(program), "--time", "2s", "--side", "3-40", *right),
        gridbatch("check", suite, *right),
    ]
    return [f"the right {program} fails\n{run.stdout}" for run in runs if run.returncode]


def main() -> None:
    wanted = set(sys.argv[2:])
    wrong = [(program, bugs.split("+")) for program, all_bugs in WRONG.items() for bugs in all_bugs.split()]
    chosen = [(program, bugs) for program, bugs in wrong if not wanted or wanted & {program, *bugs}]
    print(f"{'program and bugs':72}{'CPU s':>6}{'bytes':>7}  named")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        suites = {program: Path(scratch, program) for program in WRONG}
        known = {program: readable_suite(puzzle_of(program), suite) for program, suite in suites.items()}
        results = list(pool.map(lambda job: hunt(job[0], job[1], known[job[0]], suites[job[0]]), chosen))
        faults = [fault for said in pool.map(blames, suites, suites.values()) for fault in said]

    faults += [fault for result in results for fault in result.faults]
    alone = {bugs[0] for _, bugs in wrong if len(bugs) == 1}
    faults += [f"no program has {name} alone" for name in sorted(set().union(*known.values()) - alone)]
    several = [result for result in results if len(result.bugs) > 1]
    with_a_name = sum(bool(set(result.named) & set(result.bugs)) for result in several)
    print(f"{len(results)} programs; {with_a_name} of the {len(several)} with several bugs get a right name")
    if with_a_name < LEAST_SHARE_NAMED * len(several):
        faults.append("too few programs with several bugs get a name")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
