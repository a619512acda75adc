/* The Knights' duel on lists of cells. A push moves at once, and a blocked command is undone from a copy. */
#include "bugs.h"

typedef struct { int len, y[1600], x[1600], hp, harm; } Knight;

int L, N, Q, floor_of[40][40], met[30];
Knight all[30], saved[30];
const int way[4][2] = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};

void copy(Knight *to, const Knight *from) {
    to->len = from->len, to->hp = from->hp, to->harm = from->harm;
    memcpy(to->y, from->y, sizeof(int) * from->len);
    memcpy(to->x, from->x, sizeof(int) * from->len);
}

int is_out(const Knight *k) { return bug("zero-health-lives") ? k->hp < 0 : k->hp <= 0; }

int tile(int y, int x) {
    int side = bug("knights-for-side") ? N : L;
    if (bug("no-edge-test/negative") && y < side && x < side) return floor_of[wrapping(y, L)][wrapping(x, L)];
    if (bug("no-edge-test/any")) return floor_of[strict(y, L)][strict(x, L)];
    if (bug("first-row-is-wall") && y == 0) return 2;
    return y < 0 || x < 0 || y >= side || x >= side ? 2 : floor_of[strict(y, L)][strict(x, L)];
}

int overlap(const Knight *a, const Knight *b) {
    for (int i = 0; i < a->len; i++)
        for (int j = 0; j < b->len; j++) {
            int down = abs(a->y[i] - b->y[j]), across = abs(a->x[i] - b->x[j]);
            if (bug("overlap-rows-or-columns") ? !down || !across : down + across == 0) return 1;
        }
    return 0;
}

int push(int id, int d, int is_commanded) {
    Knight *k = all + id;
    int traps = 0, is_free = 1;
    met[id] = 1;
    for (int i = 0; i < k->len; i++) {
        if (tile(k->y[i] + way[d][0], k->x[i] + way[d][1]) == 2) return 0;
    }
    for (int i = 0; i < k->len; i++) {
        if (bug("traps-at-old-place")) traps += tile(k->y[i], k->x[i]) == 1;
        k->y[i] += way[d][0], k->x[i] += way[d][1];
        if (!bug("traps-at-old-place")) traps += tile(k->y[i], k->x[i]) == 1;
    }
    for (int other = bug("lower-numbers-skipped") ? id : 0; other < N; other++) {
        if (met[other] || (is_out(all + other) && !bug("dead-still-block")) || !overlap(k, all + other)) continue;
        if (!is_commanded && bug("push-not-passed-on")) break;
        is_free &= push(other, d, 0);
        if (!is_free || bug("first-neighbour-only")) break;
    }
    if (!is_free && bug("part-of-chain-moves")) {
        copy(k, saved + id);
    } else if (!is_commanded || bug("commanded-hurt")) {
        k->harm += traps;
        k->hp -= bug("health-miscounted") ? k->harm : bug("harm-doubled") ? 2 * traps : traps;
    }
    return is_free;
}

int main(int argc, char **argv) {
    bugs = argv, L = number(), N = number(), Q = number();
    for (int at = 0; at < L * L; at++) floor_of[at / L][at % L] = number();
    for (Knight *k = all; k < all + N; k++) {
        if (bug("knights-for-side/array")) strict(k - all, L);
        int r = number() - 1, c = number() - 1, h = number(), w = number();
        for (; k->len < h * w; k->len++) k->y[k->len] = r + k->len / w, k->x[k->len] = c + k->len % w;
        k->hp = number();
    }
    for (int turn = bug("first-command-skipped") && Q > 2; turn < Q; turn++) {
        int id = number() - 1, d = number();
        if (is_out(all + id) && !bug("dead-obeys")) continue;
        for (int i = 0; i < N; i++) copy(saved + i, all + i);
        int has_moved = push(id, d, 1);
        if (has_moved || !bug("blocked-command-leftovers")) memset(met, 0, sizeof met);
        for (int i = 0; i < N; i++) {
            int is_undone = has_moved ? i == id && bug("stale-position") : !bug("part-of-chain-moves");
            if (is_undone) copy(all + i, saved + i);
        }
    }
    int total = 0;
    for (int i = 0; i < N; i++) total += is_out(all + i) && !bug("dead-damage-summed") ? 0 : all[i].harm;
    printf("%d\n", total);
}
