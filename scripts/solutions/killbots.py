"""A contestant's Killbots solution. An argument names a bug to switch on."""

import sys

BUG = sys.argv[1] if len(sys.argv) > 1 else ""
Cell = tuple[int, int]
junk: set[Cell] = set()


def solve(grid: list[str]) -> int:
    if BUG != "junk-survives-case":
        junk.clear()
    cells = [((r, c), symbol) for r, row in enumerate(grid) for c, symbol in enumerate(row) if symbol != "."]
    if BUG == "junk-past-32-columns":
        cells = [(at, symbol) for at, symbol in cells if symbol != "*" or at[1] < 32]
    junk.update(at for at, symbol in cells if symbol == "*")
    hero = next(at for at, symbol in cells if symbol == "@")
    bots = [(at, symbol == "#") for at, symbol in cells if symbol in "+#"]
    count = phase = 0
    while bots and not (BUG == "long-game" and phase == 100):
        first, phase = phase % 2 == 0, phase + 1
        crowds: dict[Cell, list[bool]] = {}
        waiting = {at for at, _ in bots}
        hit: set[Cell] = set()
        for (r, c), fast in bots:
            waiting.discard((r, c))
            if (first or fast or BUG == "robots-move-twice") and (r, c) not in hit:
                r, c = r + (hero[0] > r) - (hero[0] < r), c + (hero[1] > c) - (hero[1] < c)
            if BUG == "one-after-another" and (r, c) in waiting:
                hit.add((r, c))
            crowds.setdefault((r, c), []).append(fast)
        count += counted(len(crowds.pop(hero, [])))
        bots = [(at, fast) for at, crowd in crowds.items() for fast in survivors(at, crowd, first)]
        if BUG == "one-after-another":
            bots.sort()
    return count


def counted(arrivals: int) -> int:
    if BUG == "collide-at-hero":
        return int(arrivals == 1)
    return min(arrivals, {"count-once": 1, "four-at-the-hero": 4}.get(BUG, 8))


def survivors(at: Cell, crowd: list[bool], first: bool) -> list[bool]:
    if at in junk and not (BUG == "fastbot-jumps-junk" and first and crowd == [True]):
        if BUG == "junk-used-up":
            junk.remove(at)
        return []
    on_a_robot = not first and False in crowd
    if len(crowd) == 1 or (BUG == "fastbot-passes-robot" and on_a_robot and len(crowd) == 2):
        return crowd
    if BUG != "crash-leaves-no-junk" and not (BUG == "no-junk-of-fastbots" and all(crowd) and not first):
        junk.add(at)
    if BUG == "standing-robot-survives" and on_a_robot:
        return [False]
    if BUG == "fastbot-passes-robot" and on_a_robot:
        return [False]
    return crowd[2:] if BUG == "two-of-three" else []


for case in sys.stdin.read().split("$\n")[:-1]:
    print(solve(case.split()))
