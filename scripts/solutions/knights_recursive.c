/* The Knights' duel on a grid of owners: one recursion tests the way, and a second moves. Lists index as in Python. */
#include "bugs.h"

typedef struct { int r, c, h, w, hp, full, is_gone; } Knight;

int L, N, Q, ground[40][40], owner[40][40], tested[31], shoved[31];
Knight knights[31];
const int dy[] = {-1, 0, 1, 0}, dx[] = {0, 1, 0, -1};

#define CELL(grid, y, x) grid[wrapping(y, L)][wrapping(x, L)]
#define FOR_CELLS(k, y, x) for (int y = (k)->r; y < (k)->r + (k)->h; y++) for (int x = (k)->c; x < (k)->c + (k)->w; x++)

void paint(int i, int value) { FOR_CELLS(knights + i, y, x) CELL(owner, y, x) = value; }

int inside(int y, int x) {
    int bound = bug("knights-for-side") ? N : L;
    if (bug("no-edge-test/rows-twice")) return y >= 0 && x >= 0 && y < bound;
    return y >= 0 && x >= 0 && y < bound && x < bound;
}

int is_wall(int y, int x) {
    if (bug("no-edge-test/late")) return CELL(ground, y, x) == 2 || !inside(y, x);
    return (!bug("no-edge-test/none") && !inside(y, x)) || CELL(ground, y, x) == 2;
}

Knight *look_up(int i) {
    if (knights[i].is_gone && bug("dead-still-block/key-error")) exit(1);
    return knights + i;
}

int can_move(int i, int d, int depth) {
    if (depth > 900) exit(1);
    if (tested[i] && !bug("no-visited-set")) return 1;
    tested[i] = 1;
    int is_free = 1;
    FOR_CELLS(look_up(i), y, x) {
        if (is_wall(y + dy[d], x + dx[d])) return 0;
        int other = CELL(owner, y + dy[d], x + dx[d]);
        if (!other || other == i) continue;
        if (bug("first-neighbour-only/returns")) return can_move(other, d, depth + 1);
        if (bug("two-deep-only") && depth == 2) continue;
        is_free &= can_move(other, d, depth + 1);
        if (!is_free && !bug("part-of-chain-moves/ignored")) return 0;
    }
    return 1;
}

void move(int i, int d, int is_pushed) {
    Knight *k = knights + i;
    shoved[i] = 1;
    FOR_CELLS(k, y, x) {
        if (bug("part-of-chain-moves/ignored") && is_wall(y + dy[d], x + dx[d])) return;
    }
    FOR_CELLS(k, y, x) {
        int other = CELL(owner, y + dy[d], x + dx[d]);
        if (!other || shoved[other] || (is_pushed && bug("push-not-passed-on"))) continue;
        move(other, d, 1);
        if (bug("first-neighbour-only/breaks")) goto pushed;
    }
pushed:
    if (!bug("stale-position/never-erased") && (is_pushed || !bug("stale-position/commanded-not-erased"))) paint(i, 0);
    k->r += dy[d], k->c += dx[d];
    paint(i, i);
    int traps = 0;
    FOR_CELLS(k, y, x) traps += (bug("traps-transposed") ? CELL(ground, x, y) : CELL(ground, y, x)) == 1;
    if (is_pushed || bug("commanded-hurt")) k->hp -= bug("one-point-a-push") ? 1 : traps;
    k->is_gone = bug("dies-only-at-zero") ? k->hp == 0 : k->hp <= 0;
    if (k->is_gone && bug("crashes-at-a-death")) exit(1);
    if (k->is_gone && !bug("dead-still-block/stays") && !bug("dead-still-block/key-error")) paint(i, 0);
    if (bug("stale-position/not-stored")) k->r -= dy[d], k->c -= dx[d];
}

int main(int argc, char **argv) {
    bugs = argv, L = number(), N = number(), Q = number();
    for (int y = 0; y < L; y++)
        for (int x = 0; x < L; x++) ground[y][strict(x, bug("knights-for-side/board") ? N : L)] = number();
    for (int i = 1; i <= N; i++) {
        Knight *k = knights + i;
        k->r = number() - 1, k->c = number() - 1, k->h = number(), k->w = number(), k->hp = k->full = number();
        paint(i, i);
    }
    while (Q--) {
        int i = number(), d = number();
        if (knights[i].is_gone && bug("dead-obeys/key-error")) exit(1);
        if (knights[i].is_gone && bug("stops-at-a-dead-knight")) break;
        if (knights[i].is_gone && !bug("dead-obeys/moves")) continue;
        memset(tested, 0, sizeof tested);
        memset(shoved, 0, sizeof shoved);
        if (can_move(i, d, 0)) move(i, d, 0);
    }
    int total = 0;
    for (int i = 1; i <= N; i++)
        if (!knights[i].is_gone || bug("dead-damage-summed")) total += knights[i].full - knights[i].hp;
    printf("%d\n", total);
}
