#!/usr/bin/env python3
"""Try `stress` and `suite` on the wrong programs in solutions/, and print a table of how they did.

usage: hunt.py GRIDBATCH [--quick] [PROGRAM-OR-BUG...]

--quick takes only a few of the programs in C.
"""

import os
import random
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
# Of the programs with several bugs, and of their names.
LEAST_SHARE_NAMED = 0.8
LEAST_SHARE_RIGHT = 0.97

# Each program in C is also hunted with so many random choices of two to four of its bugs.
DRAWS = 20
QUICK_DRAWS = 3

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
        dies-only-at-zero overlap-by-ends/mover overlap-by-ends/other health-summed knights-for-side/sum
        knights-for-side/search
        top-row-only traps-past-32-columns walls-stop-only-the-commanded three-move-at-most past-64-commands
        left-for-right hangs-on-a-tall-knight crashes-when-blocked everyone-moves everyone-collides
        dead-obeys+dead-still-block dead-obeys+overlap-rows-or-columns knights-for-side+dead-obeys
        touching-is-overlap+zero-health-lives pushed-twice+no-edge-test+dead-obeys whole-lane-pushed+commanded-hurt
        stale-position+push-not-passed-on blocked-command-leftovers+dies-only-at-zero
        overlap-wrong-size+health-miscounted+corner-only first-neighbour-only+unmoved-hurt
        overlap-by-corner+past-64-commands dead-damage-summed+far-edge+top-row-only
    """,
    "knights_recursive": """
        first-neighbour-only/returns dead-still-block/key-error no-edge-test/late knights-for-side/board
    """,
    "knights_fronts": "unmoved-vanish knights-for-side/sum",
    "knights_undo": "knights-for-side/array",
    "knights_grid": """
        dead-obeys pushed-twice part-of-chain-moves erased-late stale-position no-edge-test no-visited-set
        sideways-contact-pushed unmoved-vanish pushed-twice/waves one-trap-a-push last-pushed-hurt
        dead-obeys+part-of-chain-moves part-of-chain-moves+first-neighbour-only+dead-still-block
        pushed-twice+dead-obeys no-edge-test+stale-position erased-late+dead-obeys+zero-health-lives
        sideways-contact-pushed+dead-damage-summed no-visited-set+dead-obeys knights-for-side+commanded-hurt
    """,
}


@dataclass
class Wrong:
    program: str
    # As the program takes them: `NAME` or `NAME/WAY`.
    switches: list[str]
    # Random bugs can make a program that is slow, or prints one constant. So only the shares of its names are judged.
    is_drawn: bool = False

    @property
    def bugs(self) -> list[str]:
        return [switch.partition("/")[0] for switch in self.switches]


@dataclass
class Result:
    wrong: Wrong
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


def all_puzzles() -> set[str]:
    """Ask the binary, so that a new puzzle without wrong programs is a fault and is not skipped."""
    return {line.split()[0] for line in gridbatch("gen", "--list").stdout.splitlines()[1:]}


def puzzle_of(program: str) -> str:
    return program.partition("_")[0]


def command(program: str, bugs: list[str], scratch: Path) -> list[str | Path]:
    """With the flags that each run gets. Programs are hunted side by side, so each has one thread."""
    timeout = "1s" if is_slow(bugs) else "20s"
    script = SOLUTIONS / f"{program}.py"
    start: list[str | Path] = [sys.executable, "-IS", script] if script.exists() else [scratch / program]
    return ["-j", "1", "--timeout", timeout, "--", *start, *bugs]


def drawn(source: Path, known: list[str], count: int) -> list[Wrong]:
    """Each has a known mistake, and none hangs."""
    switches = sorted({bug for bug in re.findall(r'bug\("(.+?)"\)', source.read_text()) if not bug.startswith("hangs")})
    dice = random.Random(source.stem)
    draws: list[Wrong] = []
    while len(draws) < count:
        wrong = Wrong(source.stem, sorted(switches, key=lambda _: dice.random())[: 2 + len(draws) % 3], is_drawn=True)
        if set(wrong.bugs) & set(known):
            draws.append(wrong)
    return draws


def readable_suite(puzzle: str, folder: Path) -> list[str]:
    """Write the suite's tests under 30 KB, and return the names of the known mistakes."""
    table = gridbatch("suite", puzzle, folder).stdout
    for test in folder.glob("*/*.in"):
        if test.stat().st_size >= 30_000:
            test.unlink()
    return [line.split()[0] for line in table.splitlines()[3:]]


def hunt(wrong: Wrong, known: list[str], scratch: Path) -> Result:
    program, bugs, suite = wrong.program, wrong.bugs, scratch / f"{puzzle_of(wrong.program)}-suite"
    title, run = f"{program} {'+'.join(wrong.switches)}", command(program, wrong.switches, scratch)
    small = Path(tempfile.mkdtemp(dir=scratch), "small.in")
    patience = ["--time", "60s"] + ([] if is_slow(bugs) else ["--shrink-time", "5m"])
    code, report, seconds = timed_stress(puzzle_of(program), *patience, "-o", small, *run)
    if code != 1 or not small.exists():
        return Result(wrong, [], [f"{title}: not found\n{report}"])
    named, size = re.findall(r"known mistake, (\S+):", report), small.stat().st_size
    if seconds > MOST_SECONDS and not wrong.is_drawn:
        # That run was told to shrink to the end. The wait for a report is that of the default --shrink-time.
        seconds = timed_stress(puzzle_of(program), "--time", "60s", *run)[2]
    print(f"{title:100}{seconds:6.1f}{size:7}  {' '.join(named) or '-'}", flush=True)
    if wrong.is_drawn:
        return Result(wrong, named, [])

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
    return Result(wrong, named, [f"{title}: {fault}" for fault, holds in checks.items() if not holds])


def blames(program: str, scratch: Path) -> list[str]:
    """What is said against the program without any bug."""
    right = command(program, [], scratch)
    runs = [
        gridbatch("stress", puzzle_of(program), "--time", "2s", "--side", "3-40", *right),
        gridbatch("check", scratch / f"{puzzle_of(program)}-suite", *right),
    ]
    return [f"the right {program} fails\n{run.stdout}" for run in runs if run.returncode]


def shares(results: list[Result]) -> list[str]:
    """Print how the programs with several bugs were named, and return the targets that are missed."""
    several = [result for result in results if len(result.wrong.bugs) > 1]
    with_a_name = sum(bool(set(result.named) & set(result.wrong.bugs)) for result in several)
    are_right = [name in result.wrong.bugs for result in several for name in result.named]
    print(
        f"{len(results)} programs; {with_a_name} of the {len(several)} with several bugs get a right name, "
        f"and {sum(are_right)} of their {len(are_right)} names are right"
    )
    checks = {
        "too few programs with several bugs get a name": with_a_name >= LEAST_SHARE_NAMED * len(several),
        "too many names are false": sum(are_right) >= LEAST_SHARE_RIGHT * len(are_right),
    }
    return [fault for fault, holds in checks.items() if not holds]


def main() -> None:
    is_quick, wanted = "--quick" in sys.argv[2:], set(sys.argv[2:]) - {"--quick"}
    listed = [Wrong(program, bugs.split("+")) for program, all_bugs in WRONG.items() for bugs in all_bugs.split()]
    print(f"{'program and bugs':100}{'CPU s':>6}{'bytes':>7}  named")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        scratch, puzzles = Path(folder), {"knights"} if is_quick else all_puzzles()
        known = {puzzle: readable_suite(puzzle, scratch / f"{puzzle}-suite") for puzzle in puzzles}
        chosen = [] if is_quick else list(listed)
        for source in sorted(SOLUTIONS.glob("*.c")):
            subprocess.run(["cc", "-O2", "-o", scratch / source.stem, source], check=True)
            chosen += drawn(source, known[puzzle_of(source.stem)], QUICK_DRAWS if is_quick else DRAWS)
        chosen = [wrong for wrong in chosen if not wanted or wanted & {wrong.program, *wrong.bugs}]
        results = list(pool.map(lambda wrong: hunt(wrong, known[puzzle_of(wrong.program)], scratch), chosen))
        programs = sorted({wrong.program for wrong in chosen})
        faults = [fault for said in pool.map(lambda program: blames(program, scratch), programs) for fault in said]

    faults += [fault for result in results for fault in result.faults]
    alone = {wrong.bugs[0] for wrong in listed if len(wrong.bugs) == 1}
    faults += [f"no program has {name} alone" for name in sorted(set().union(*known.values()) - alone)]
    faults += shares(results) if results else ["no program was chosen"]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
