"""A contestant's solution to the Knights' duel, on a list of rectangles. The arguments name bugs to switch on."""

import sys
from collections import deque

BUGS = sys.argv[1:]
DR, DC = [-1, 0, 1, 0], [0, 1, 0, -1]
TRAP, WALL = (2, 1) if "traps-and-walls" in BUGS else (1, 2)

L, N, Q = map(int, input().split())
board = [[0] * 100 for _ in range(100)]
for y in range(1, L + 1):
    board[y][1 : L + 1] = map(int, input().split())
R, C, H, W, K = ([0, *column] for column in zip(*(map(int, input().split()) for _ in range(N)), strict=True))
damage = [0] * (N + 1)
moved = [False] * (N + 1)


def dead(i: int) -> bool:
    if "dies-only-at-zero" in BUGS:
        return K[i] == 0
    return K[i] < 0 if "zero-health-lives" in BUGS else K[i] <= 0


def count(i: int, r: int, c: int, kind: int) -> int:
    rows = [r] if "top-row-only" in BUGS and kind == TRAP else range(r, r + H[i])
    cols = range(c, min(c + W[i], 33) if "traps-past-32-columns" in BUGS and kind == TRAP else c + W[i])
    return sum(board[y][x] == kind for y in rows for x in cols)


def outside(i: int, r: int, c: int) -> bool:
    bound = N if "knights-for-side" in BUGS else L + ("far-edge" in BUGS)
    if "no-edge-test" in BUGS:
        return False
    if "corner-only" in BUGS:
        return not (1 <= r <= bound and 1 <= c <= bound)
    return r < 1 or c < 1 or r + H[i] - 1 > bound or c + W[i] - 1 > bound


def collides(i: int, d: int, j: int) -> bool:
    r, c = R[i] + DR[d], C[i] + DC[d]
    if "overlap-by-corner" in BUGS:
        return (r <= R[j] < r + H[i] and c <= C[j] < c + W[i]) or (R[j] <= r < R[j] + H[j] and C[j] <= c < C[j] + W[j])
    last = 0 if "touching-is-overlap" in BUGS else 1
    rows = not (R[j] > r + H[i] - last or r > R[j] + H[i if "overlap-wrong-size" in BUGS else j] - last)
    cols = not (C[j] > c + W[i] - last or c > C[j] + W[j] - last)
    if "whole-lane-pushed" in BUGS:
        return [cols and R[j] < R[i], rows and C[j] > C[i], cols and R[j] > R[i], rows and C[j] < C[i]][d]
    return rows or cols if "overlap-rows-or-columns" in BUGS else rows and cols


def search(start: int, d: int) -> list[int]:
    queue, found = deque([start]), [start]
    moved[start] = True
    while queue:
        i = queue.popleft()
        r, c = R[i] + DR[d], C[i] + DC[d]
        sees_walls = i == start or "walls-stop-only-the-commanded" not in BUGS
        if outside(i, r, c) or (sees_walls and count(i, r, c, WALL)):
            return []
        for j in range(1, N + 1):
            if j == i or (moved[j] and "pushed-twice" not in BUGS) or (dead(j) and "dead-still-block" not in BUGS):
                continue
            if collides(i, d, j) and (i == start or "push-not-passed-on" not in BUGS):
                moved[j] = True
                queue.append(j)
                found.append(j)
                if "first-neighbour-only" in BUGS:
                    break
    return found[:3] if "three-move-at-most" in BUGS else found


def hurt(i: int) -> None:
    traps = count(i, R[i], C[i], TRAP)
    damage[i] += traps
    K[i] -= damage[i] if "health-miscounted" in BUGS else traps


for _ in range(min(Q, 64) if "past-64-commands" in BUGS else Q):
    who, way = map(int, input().split())
    if "left-for-right" in BUGS and way % 2:
        way = 4 - way
    while "hangs-on-a-tall-knight" in BUGS and H[who] > 3:
        pass
    if dead(who) and "dead-obeys" not in BUGS:
        continue
    chain = search(who, way)
    if not chain and "crashes-when-blocked" in BUGS:
        sys.exit("nobody to move")
    if not chain and "blocked-command-leftovers" in BUGS:
        continue
    if "blocked-command-leftovers" in BUGS:
        chain = [k for k in range(1, N + 1) if moved[k]]
    for k in chain:
        is_hurt = k != who or "commanded-hurt" in BUGS
        if is_hurt and "traps-at-old-place" in BUGS:
            hurt(k)
        if k != who or "stale-position" not in BUGS:
            R[k] += DR[way]
            C[k] += DC[way]
        if is_hurt and "traps-at-old-place" not in BUGS:
            hurt(k)
    if "unmoved-hurt" in BUGS:
        for k in range(1, N + 1):
            if k != who and k not in chain and not dead(k):
                hurt(k)
    moved = [False] * (N + 1)

if "sums-health" in BUGS:
    print(sum(K[k] for k in range(1, N + 1) if not dead(k)))
else:
    print(sum(damage[k] for k in range(1, N + 1) if not dead(k) or "dead-damage-summed" in BUGS))
