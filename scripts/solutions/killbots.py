"""A contestant's Killbots solution. The arguments name bugs to switch on."""

import sys

BUGS = sys.argv[1:]
Cell = tuple[int, int]
junk: set[Cell] = set()


def solve(grid: list[str]) -> int:
    if "junk-survives-case" not in BUGS:
        junk.clear()
    cells = [((r, c), symbol) for r, row in enumerate(grid) for c, symbol in enumerate(row) if symbol != "."]
    if "junk-past-32-columns" in BUGS:
        cells = [(at, symbol) for at, symbol in cells if symbol != "*" or at[1] < 32]
    junk.update(at for at, symbol in cells if symbol == "*")
    hero = next(at for at, symbol in cells if symbol == "@")
    bots = [(at, symbol == "#") for at, symbol in cells if symbol in "+#"]
    count = phase = 0
    while bots and not ("long-game" in BUGS and phase == 100):
        first, phase = phase % 2 == 0, phase + 1
        crowds: dict[Cell, list[bool]] = {}
        waiting = {at for at, _ in bots}
        hit: set[Cell] = set()
        for (r, c), fast in bots:
            waiting.discard((r, c))
            if (first or fast or "robots-move-twice" in BUGS) and (r, c) not in hit:
                r, c = r + (hero[0] > r) - (hero[0] < r), c + (hero[1] > c) - (hero[1] < c)
            if "one-after-another" in BUGS and (r, c) in waiting:
                hit.add((r, c))
            crowds.setdefault((r, c), []).append(fast)
        count += counted(len(crowds.pop(hero, [])))
        bots = [(at, fast) for at, crowd in crowds.items() for fast in survivors(at, crowd, first)]
        if "one-after-another" in BUGS:
            bots.sort()
    return count


def counted(arrivals: int) -> int:
    if "collide-at-hero" in BUGS:
        return int(arrivals == 1)
    return min(arrivals, 1 if "count-once" in BUGS else 4 if "four-at-the-hero" in BUGS else 8)


def survivors(at: Cell, crowd: list[bool], first: bool) -> list[bool]:
    if at in junk and not ("fastbot-jumps-junk" in BUGS and first and crowd == [True]):
        if "junk-used-up" in BUGS:
            junk.remove(at)
        return []
    on_a_robot = not first and False in crowd
    if len(crowd) == 1 or ("fastbot-passes-robot" in BUGS and on_a_robot and len(crowd) == 2):
        return crowd
    if "crash-leaves-no-junk" not in BUGS and not ("no-junk-of-fastbots" in BUGS and all(crowd) and not first):
        junk.add(at)
    if "standing-robot-survives" in BUGS and on_a_robot:
        return [False]
    if "fastbot-passes-robot" in BUGS and on_a_robot:
        return [False]
    return crowd[2:] if "two-of-three" in BUGS else []


for case in sys.stdin.read().split("$\n")[:-1]:
    print(solve(case.split()))
