"""A contestant's solution to the Knights' duel, on a grid of owners. The arguments name bugs to switch on."""

import sys

BUGS = sys.argv[1:]
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
Cell = tuple[int, int]

L, N, Q = map(int, input().split())
board = [list(map(int, input().split())) for _ in range(L)]
owner = [[0] * L for _ in range(L)]
cells: dict[int, list[Cell]] = {}
health: dict[int, int] = {}
for number in range(1, N + 1):
    top, left, height, width, health[number] = map(int, input().split())
    cells[number] = [(top - 1 + r, left - 1 + c) for r in range(height) for c in range(width)]
full = dict(health)


def paint(i: int, value: int) -> None:
    for r, c in cells[i]:
        owner[r][c] = value


def is_wall(r: int, c: int) -> bool:
    bound = N if "knights-for-side" in BUGS else L
    return ("no-edge-test" not in BUGS and not (0 <= r < bound and 0 <= c < bound)) or board[r][c] == 2


def met(i: int, step: Cell) -> list[int]:
    """The owner of each cell that the knight looks at."""
    steps = STEPS if "sideways-contact-pushed" in BUGS else [step]
    near = [(r + dr, c + dc) for r, c in cells[i] for dr, dc in steps]
    others = [owner[r][c] for r, c in near if 0 <= r < L and 0 <= c < L and owner[r][c] not in (0, i)]
    return others[:1] if "first-neighbour-only" in BUGS else others


def is_blocked(i: int, step: Cell) -> bool:
    return any(is_wall(r + step[0], c + step[1]) for r, c in cells[i])


def can_move(i: int, step: Cell, chain: list[int]) -> bool:
    if i in chain and "no-visited-set" not in BUGS:
        return True
    if i not in chain:
        chain.append(i)
    return not is_blocked(i, step) and all(can_move(j, step, chain) for j in met(i, step))


def move(chain: list[int], step: Cell) -> None:
    if "unmoved-vanish" in BUGS:
        owner[:] = [[0] * L for _ in range(L)]
    for i in chain:
        if "stale-position" not in BUGS:
            paint(i, 0)
    for i in chain:
        cells[i] = [(r + step[0], c + step[1]) for r, c in cells[i]]
        paint(i, i)


def hurt(i: int) -> None:
    traps = sum(board[r][c] == 1 for r, c in cells[i])
    health[i] -= min(traps, 1) if "one-trap-a-push" in BUGS else traps
    if (health[i] < 0 if "zero-health-lives" in BUGS else health[i] <= 0) and "dead-still-block" not in BUGS:
        paint(i, 0)


def push_at_once(i: int, step: Cell, is_pushed: bool) -> bool:
    if is_blocked(i, step) or not all(j not in met(i, step) or push_at_once(j, step, True) for j in met(i, step)):
        return False
    move([i], step)
    if is_pushed:
        hurt(i)
    return True


def pushed_in_waves(who: int, step: Cell) -> list[int]:
    """Each wave is a set, but nothing keeps a knight out of a later wave."""
    pushed: list[int] = []
    wave = {who}
    while wave:
        wave = {j for i in wave for j in met(i, step)}
        pushed += wave
    return pushed


def obey(who: int, step: Cell) -> None:
    chain: list[int] = []
    if "part-of-chain-moves" in BUGS:
        push_at_once(who, step, False)
    elif can_move(who, step, chain):
        pushed = [j for i in chain for j in met(i, step)] if "pushed-twice" in BUGS else chain[1:]
        if "pushed-twice/waves" in BUGS:
            pushed = pushed_in_waves(who, step)
        for group in [[i] for i in reversed(chain)] if "erased-late" in BUGS else [chain]:
            move(group, step)
        for i in pushed[-1:] if "last-pushed-hurt" in BUGS else pushed:
            hurt(i)
        if "commanded-hurt" in BUGS:
            hurt(who)


def lives(i: int) -> bool:
    return health[i] >= 0 if "zero-health-lives" in BUGS else health[i] > 0


for number in cells:
    paint(number, number)
for _ in range(Q):
    number, direction = map(int, input().split())
    if lives(number) or "dead-obeys" in BUGS:
        obey(number, STEPS[direction])
print(sum(full[i] - health[i] for i in cells if lives(i) or "dead-damage-summed" in BUGS))
