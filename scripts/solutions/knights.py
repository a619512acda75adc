"""A contestant's solution to the Knights' duel. An argument names a bug to switch on."""

import sys

BUG = sys.argv[1] if len(sys.argv) > 1 else ""
Cell = tuple[int, int]

lines = [[int(word) for word in line.split()] for line in sys.stdin]
side, count, _ = lines[0]
board = {(r + 1, c + 1): cell for r, row in enumerate(lines[1 : side + 1]) for c, cell in enumerate(row)}
knights, commands = lines[side + 1 : side + 1 + count], lines[side + 1 + count :]
damage = [0] * count
TRAP, WALL = (2, 1) if BUG == "traps-and-walls" else (1, 2)


def cells(i: int, way: Cell = (0, 0)) -> list[Cell]:
    row, col, height, width, _ = knights[i]
    return [(row + way[0] + r, col + way[1] + c) for r in range(height) for c in range(width)]


def alive(i: int) -> bool:
    return damage[i] < knights[i][4] + (BUG == "zero-health-lives")


def blocked(i: int, way: Cell) -> bool:
    new, edge = cells(i, way), side + (BUG == "far-edge")
    outside = any(min(at) < 1 or max(at) > edge for at in (new[:1] if BUG == "corner-only" else new))
    return outside or any(board.get(at) == WALL for at in new)


def in_the_way(i: int, way: Cell) -> list[int]:
    new = cells(i, way)
    if BUG == "erased-late":
        found = {drawn[at] for at in new if at in drawn}
    else:
        found = {j for j in range(count) if not set(new).isdisjoint(cells(j))}
    others = [j for j in sorted(found) if j != i and (alive(j) or BUG == "dead-still-block")]
    return others[: {"first-neighbour-only": 1, "three-neighbours": 2}.get(BUG, count)]


def hurt(i: int) -> None:
    damage[i] += sum(board.get(at) == TRAP and (at[1] <= 32 or BUG != "traps-past-32-columns") for at in cells(i))


def move(i: int, way: Cell, pushed: bool) -> None:
    if pushed and BUG == "traps-at-old-place":
        hurt(i)
    for at in cells(i):
        drawn.pop(at, None)
    knights[i][0] += way[0]
    knights[i][1] += way[1]
    drawn.update(dict.fromkeys(cells(i), i))
    if (pushed or BUG == "commanded-hurt") and BUG != "traps-at-old-place":
        hurt(i)


def push_at_once(i: int, way: Cell, pushed: bool) -> bool:
    if blocked(i, way) or not all(j not in in_the_way(i, way) or push_at_once(j, way, True) for j in range(count)):
        return False
    move(i, way, pushed)
    return True


def obey(commanded: int, way: Cell) -> None:
    chain = [commanded]
    for i in chain:
        if blocked(i, way):
            return
        chain += [j for j in in_the_way(i, way) if j not in chain or BUG == "pushed-twice"]
    for place, i in enumerate(chain):
        if i in chain[:place]:
            hurt(i)
        else:
            move(i, way, i != commanded and not (BUG == "chain-of-four" and place == 3))
    if BUG == "unmoved-hurt":
        for i in filter(alive, set(range(count)) - set(chain)):
            hurt(i)


drawn = {at: i for i in range(count) for at in cells(i)}
for number, direction in commands[: 64 if BUG == "past-64-commands" else None]:
    step = [(-1, 0), (0, 1), (1, 0), (0, -1)][direction]
    while BUG == "hangs-on-a-tall-knight" and knights[number - 1][2] > 3:
        pass
    if BUG == "part-of-chain-moves" and alive(number - 1):
        push_at_once(number - 1, step, False)
    elif alive(number - 1) or BUG == "dead-obeys":
        obey(number - 1, step)
print(sum(damage[i] for i in range(count) if alive(i) or BUG == "dead-damage-summed"))
