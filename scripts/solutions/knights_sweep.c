/* The Knights' duel with corners for rectangles. The group that moves grows in sweeps, and the board has a border. */
#include "bugs.h"

struct Box { int y1, x1, y2, x2, health, taken; } box[30];
int L, N, Q, cell[42][42], in_group[30];

struct Box shifted(struct Box b, int d) {
    int dy = (d == 2) - (d == 0), dx = (d == 1) - (d == 3);
    if (bug("up-for-down")) dy = -dy;
    b.y1 += dy, b.y2 += dy, b.x1 += dx, b.x2 += dx;
    return b;
}

int covered(struct Box b, int kind) {
    int count = 0;
    if (kind == 2 && bug("corner-only")) b.y2 = b.y1, b.x2 = b.x1;
    if (kind == 1 && bug("last-column-of-traps-missed") && b.x2 > b.x1) b.x2--;
    for (int y = b.y1; y <= b.y2; y++)
        for (int x = b.x1; x <= b.x2; x++) count += cell[strict(y, L + 2)][strict(x, L + 2)] == kind;
    return count;
}

int hits(struct Box from, int d, struct Box b) {
    struct Box a = shifted(from, d);
    int slack = bug("touching-is-overlap");
    int rows = a.y1 <= b.y2 + slack && b.y1 <= a.y2 + slack, cols = a.x1 <= b.x2 + slack && b.x1 <= a.x2 + slack;
    if (bug("overlap-by-corner")) return a.y1 <= b.y1 && b.y1 <= a.y2 && a.x1 <= b.x1 && b.x1 <= a.x2;
    if (bug("overlap-by-ends")) return rows && cols && !(b.y1 < a.y1 && a.y2 < b.y2) && !(b.x1 < a.x1 && a.x2 < b.x2);
    if (bug("whole-lane-pushed")) return d % 2 ? rows : cols;
    if (bug("sideways-contact-pushed")) {
        int ys = from.y1 <= b.y2 && b.y1 <= from.y2, xs = from.x1 <= b.x2 && b.x1 <= from.x2;
        return (ys && (from.x2 + 1 == b.x1 || b.x2 + 1 == from.x1)) || (xs && (from.y2 + 1 == b.y1 || b.y2 + 1 == from.y1));
    }
    return bug("overlap-rows-or-columns") ? rows || cols : rows && cols;
}

int is_here(int i) { return bug("dies-only-at-zero") ? box[i].health != 0 : box[i].health > 0; }

void command(int first, int d) {
    memset(in_group, 0, sizeof in_group);
    in_group[first] = 1;
    for (int sweep = 0; sweep < (bug("one-sweep") ? 1 : N); sweep++)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N && in_group[i]; j++)
                if (j != i && (is_here(j) || bug("dead-still-block")) && hits(box[i], d, box[j])) in_group[j] = 1;
    for (int i = 0; i < N; i++) {
        if (!in_group[i] || !covered(shifted(box[i], d), 2)) continue;
        if (!bug("part-of-chain-moves") || i == first) return;
        in_group[i] = in_group[first] = 0;
    }
    for (int i = 0; i < N; i++) {
        struct Box next = in_group[i] ? shifted(box[i], d) : box[i];
        if (!bug("stale-position")) box[i] = next;
        if (i == first || !(in_group[i] || (bug("unmoved-hurt") && is_here(i)))) continue;
        box[i].health -= covered(next, 1);
        box[i].taken = covered(next, 1) + (bug("last-damage-only") ? 0 : box[i].taken);
    }
}

int main(int argc, char **argv) {
    bugs = argv, L = number(), N = number(), Q = number();
    for (int y = 0; y < L + 2; y++)
        for (int x = 0; x < L + 2; x++)
            cell[y][x] = y % (L + 1) && x % (L + 1) ? number() : bug("no-edge-test") ? 0 : 2;
    for (struct Box *b = box; b < box + N; b++) {
        b->y1 = number(), b->x1 = number();
        b->y2 = b->y1 + number() - 1, b->x2 = b->x1 + number() - 1, b->health = number();
    }
    while (Q--) {
        int first = number() - 1, d = number();
        if (is_here(first) || bug("dead-obeys")) command(first, d);
    }
    int total = 0;
    for (int i = 0; i < N; i++) total += !is_here(i) ? 0 : bug("health-summed") ? box[i].health : box[i].taken;
    printf("%d\n", total);
}
