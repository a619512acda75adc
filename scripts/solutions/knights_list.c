/* The Knights' duel on a list of rectangles, with a queue. The board has room all round. */
#include "bugs.h"

#define FOR_KNIGHTS(i) for (int i = 1; i <= N; i++)

int L, N, Q, board[400][400], R[31], C[31], H[31], W[31], K[31], damage[31], moved[31];
int DR[] = {-1, 0, 1, 0}, DC[] = {0, 1, 0, -1}, found[5000];

int dead(int i) { return bug("dies-only-at-zero") ? K[i] == 0 : bug("zero-health-lives") ? K[i] < 0 : K[i] <= 0; }

int count(int i, int r, int c, int kind) {
    int rows = bug("top-row-only") && kind == 1 ? 1 : H[i], end = c + W[i], sum = 0;
    if (bug("traps-past-32-columns") && kind == 1 && end > 33) end = 33;
    if (bug("traps-and-walls")) kind = 3 - kind;
    for (int y = r; y < r + rows; y++)
        for (int x = c; x < end; x++) sum += board[strict(y + 150, 400)][strict(x + 150, 400)] == kind;
    return sum;
}

int outside(int i, int r, int c) {
    int bound = bug("knights-for-side") ? N : L + bug("far-edge");
    if (bug("no-edge-test")) return 0;
    if (bug("corner-only")) return r < 1 || c < 1 || r > bound || c > bound;
    return r < 1 || c < 1 || r + H[i] - 1 > bound || c + W[i] - 1 > bound;
}

int holds(int i, int r, int c, int y, int x) { return r <= y && y < r + H[i] && c <= x && x < c + W[i]; }

/* Whether an end of the range from `a` lies inside the range from `b`. */
int end_inside(int a, int a_len, int b, int b_len) {
    return (b <= a && a < b + b_len) || (b < a + a_len && a + a_len <= b + b_len);
}

int collides(int i, int d, int j) {
    int r = R[i] + DR[d], c = C[i] + DC[d], last = !bug("touching-is-overlap");
    if (bug("overlap-by-corner")) return holds(i, r, c, R[j], C[j]) || holds(j, R[j], C[j], r, c);
    if (bug("overlap-by-ends/mover")) return end_inside(r, H[i], R[j], H[j]) && end_inside(c, W[i], C[j], W[j]);
    if (bug("overlap-by-ends/other")) return end_inside(R[j], H[j], r, H[i]) && end_inside(C[j], W[j], c, W[i]);
    if (bug("same-corner-only")) return r == R[j] && c == C[j];
    int rows = R[j] <= r + H[i] - last && r <= R[j] + H[bug("overlap-wrong-size") ? i : j] - last;
    int cols = C[j] <= c + W[i] - last && c <= C[j] + W[j] - last;
    if (bug("whole-lane-pushed")) return (d % 2 ? rows : cols) && (R[j] - R[i]) * DR[d] + (C[j] - C[i]) * DC[d] > 0;
    return bug("everyone-collides") || (bug("overlap-rows-or-columns") ? rows || cols : rows && cols);
}

/* How many knights move. */
int search(int start, int d) {
    int len = 1;
    found[0] = start, moved[start] = 1;
    for (int next = 0; next < len; next++) {
        int i = found[next], r = R[i] + DR[d], c = C[i] + DC[d];
        int sees_walls = i == start || !bug("walls-stop-only-the-commanded");
        if (outside(i, r, c) || (sees_walls && count(i, r, c, 2))) return 0;
        FOR_KNIGHTS(j) {
            if (j == i || j == start || (moved[j] && !bug("pushed-twice"))) continue;
            if (bug("knights-for-side/search") && j > L) break;
            if (dead(j) && !bug("dead-still-block")) continue;
            if (collides(i, d, j) && (i == start || !bug("push-not-passed-on")) && len < 5000) {
                moved[j] = 1, found[len++] = j;
                if (bug("first-neighbour-only")) break;
            }
        }
    }
    return bug("three-move-at-most") && len > 3 ? 3 : len;
}

void hurt(int i) {
    int traps = count(i, R[i], C[i], 1);
    damage[i] += traps;
    K[i] -= bug("health-miscounted") ? damage[i] % 1000 : traps;
}

void obey(int who, int d) {
    int len = search(who, d);
    if (!len && bug("crashes-when-blocked")) exit(1);
    if (!len && bug("blocked-command-leftovers")) return;
    if (bug("blocked-command-leftovers") || (len && bug("everyone-moves"))) {
        len = 0;
        FOR_KNIGHTS(k) if (moved[k] || (bug("everyone-moves") && !dead(k))) found[len++] = k;
    }
    for (int at = 0; at < len; at++) {
        int k = found[at], is_hurt = k != who || bug("commanded-hurt");
        if (is_hurt && bug("traps-at-old-place")) hurt(k);
        if (k != who || !bug("stale-position")) R[k] += DR[d], C[k] += DC[d];
        if (is_hurt && !bug("traps-at-old-place")) hurt(k);
    }
    FOR_KNIGHTS(k) {
        if (bug("unmoved-hurt") && k != who && !(len && moved[k]) && !dead(k)) hurt(k);
        moved[k] = 0;
    }
}

int main(int argc, char **argv) {
    bugs = argv, L = number(), N = number(), Q = number();
    for (int r = 1; r <= L; r++)
        for (int c = 1; c <= L; c++) board[r + 150][c + 150] = number();
    FOR_KNIGHTS(i) R[i] = number(), C[i] = number(), H[i] = number(), W[i] = number(), K[i] = number();
    for (int turn = 0; turn < Q && !(bug("past-64-commands") && turn == 64); turn++) {
        int who = number(), d = number();
        if (bug("left-for-right") && d % 2) d = 4 - d;
        for (volatile int height = H[who]; bug("hangs-on-a-tall-knight") && height > 3;) continue;
        if (!dead(who) || bug("dead-obeys")) obey(who, d);
    }
    int total = 0;
    if (bug("knights-for-side/sum") && L < N) N = L;
    FOR_KNIGHTS(i) if (!dead(i) || bug("dead-damage-summed")) total += bug("health-summed") ? K[i] : damage[i];
    printf("%d\n", total);
}
