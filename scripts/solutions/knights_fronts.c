/* The Knights' duel with code of its own for each way. Only the cells in front are looked at. Arrays index as in Java. */
#include "bugs.h"

int L, N, Q, map[42][42], who[42][42], top[31], left[31], high[31], wide[31], life[31], lost[31];
int queue[4000], head, tail, is_in[31];

#define AT(grid, r, c) grid[strict(r, L + 1)][strict(c, L + 1)]

void fill(int id, int value) {
    for (int r = top[id]; r < top[id] + high[id]; r++)
        for (int c = left[id]; c < left[id] + wide[id]; c++) AT(who, r, c) = value;
}

int visit(int id, int r, int c) {
    int last = L - bug("far-edge");
    if (bug("no-edge-test/pushed") && head > 1) last = 99;
    if (!bug("no-edge-test/none") && (r < 1 || c < 1 || r > last || c > last)) return 0;
    if (AT(map, r, c) == 2 || (bug("traps-and-walls") && map[r][c])) return 0;
    int other = who[r][c];
    if (other && other != id && (!is_in[other] || bug("pushed-twice")) && tail < 4000)
        is_in[other] = 1, queue[tail++] = other;
    return 1;
}

int front(int id, int d) {
    int r = top[id], c = left[id], h = high[id], w = wide[id], before = tail;
    int len = d % 2 ? h : w;
    if (bug("front-takes-width") && d == 3) len = w;
    if (bug("front-is-one-cell")) len = 1;
    for (int k = 0; k < len && !(bug("first-neighbour-only") && tail > before); k++) {
        if (d == 0 && !visit(id, r - 1, c + k)) return 0;
        if (d == 1 && !visit(id, r + k, c + w + bug("right-looks-too-far"))) return 0;
        if (d == 2 && !visit(id, bug("down-ignores-height") ? r + 1 : r + h, c + k)) return 0;
        if (d == 3 && !visit(id, r + k, c - 1)) return 0;
    }
    return 1;
}

void shift(int id, int d) {
    if (d == 0) top[id]--;
    if (d == 1) left[id]++;
    if (d == 2) top[id]++;
    if (d == 3 && bug("left-goes-up")) top[id]--;
    else if (d == 3) left[id]--;
}

void wound(int id) {
    int traps = 0;
    for (int r = top[id]; r < top[id] + high[id]; r++)
        for (int c = left[id]; c < left[id] + (bug("traps-in-a-square") ? high[id] : wide[id]); c++)
            traps += r <= L && c <= L && AT(map, r, c) == 1;
    lost[id] += traps;
    if (!bug("health-miscounted")) life[id] -= traps;
    if (life[id] < !bug("zero-health-lives") && !bug("dead-still-block")) fill(id, 0);
}

int lives(int id) { return life[id] >= !bug("zero-health-lives"); }

void command(int id, int d) {
    int is_blocked = 0;
    head = tail = 0, queue[tail++] = id, is_in[id] = 1;
    while (head < tail && !is_blocked) is_blocked = !front(queue[head++], d);
    if (is_blocked && bug("blocked-command-leftovers")) return;
    memset(is_in, 0, sizeof is_in);
    int movers = !is_blocked ? tail : bug("part-of-chain-moves") ? head - 1 : 0;
    if (movers && bug("unmoved-vanish")) memset(who, 0, sizeof who);
    if (!bug("erased-late") && !bug("stale-position/grid"))
        for (int k = 0; k < movers; k++) fill(queue[k], 0);
    for (int k = 0; k < movers; k++) {
        if (bug("erased-late")) fill(queue[k], 0);
        if (k == 0 || !bug("stale-position/pushed")) shift(queue[k], d);
        if (!bug("stale-position/grid")) fill(queue[k], queue[k]);
    }
    for (int k = bug("first-pushed-unhurt") ? 2 : 1; k < (bug("unmoved-hurt") ? tail : movers); k++) wound(queue[k]);
}

int main(int argc, char **argv) {
    bugs = argv, L = number(), N = number(), Q = number();
    for (int r = 1; r <= L; r++)
        for (int c = 1; c <= L; c++) map[r][c] = number();
    for (int id = 1; id <= N; id++) {
        top[id] = number(), left[id] = number(), high[id] = number(), wide[id] = number(), life[id] = number();
        fill(id, id);
    }
    while (Q--) {
        int id = number(), d = number();
        if (lives(id) || bug("dead-obeys")) command(id, d);
    }
    int total = 0;
    int last = (bug("knights-for-side/sum") ? L : N) - bug("last-knight-not-summed");
    for (int id = 1; id <= last; id++) total += lives(strict(id, N + 1)) ? lost[id] : 0;
    printf("%d\n", total);
}
