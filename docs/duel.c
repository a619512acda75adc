/* A solution to the Knights' duel that passes the sample and has one mistake. wrong-programs.md finds it. */
#include <stdio.h>

int side, count, commands, board[42][42];
int row[31], col[31], height[31], width[31], health[31], damage[31];
const int down[] = {-1, 0, 1, 0}, right[] = {0, 1, 0, -1};

int alive(int i) { return damage[i] < health[i]; }

/* How many cells of this kind the knight would cover after a step. */
int cells(int i, int way, int kind) {
    int found = 0;
    for (int r = row[i] + down[way]; r < row[i] + down[way] + height[i]; r++)
        for (int c = col[i] + right[way]; c < col[i] + right[way] + width[i]; c++)
            found += (r < 1 || c < 1 || r > side || c > side ? 2 : board[r][c]) == kind;
    return found;
}

int in_the_way(int i, int way, int j) {
    int r = row[i] + down[way], c = col[i] + right[way];
    return r < row[j] + height[j] && row[j] < r + height[i] && c < col[j] + width[j] && col[j] < c + width[i];
}

void obey(int commanded, int way) {
    int chain[31] = {commanded}, length = 1, seen[31] = {0};
    seen[commanded] = 1;
    for (int k = 0; k < length; k++) {
        if (cells(chain[k], way, 2)) return;
        for (int j = 1; j <= count; j++)
            if (!seen[j] && in_the_way(chain[k], way, j)) seen[j] = 1, chain[length++] = j;
    }
    for (int k = 0; k < length; k++) {
        if (k > 0) damage[chain[k]] += cells(chain[k], way, 1);
        row[chain[k]] += down[way], col[chain[k]] += right[way];
    }
}

int number(void) {
    int value;
    return scanf("%d", &value) == 1 ? value : 0;
}

int main(void) {
    side = number(), count = number(), commands = number();
    for (int r = 1; r <= side; r++)
        for (int c = 1; c <= side; c++) board[r][c] = number();
    for (int i = 1; i <= count; i++)
        row[i] = number(), col[i] = number(), height[i] = number(), width[i] = number(), health[i] = number();
    while (commands--) {
        int commanded = number(), way = number();
        if (alive(commanded)) obey(commanded, way);
    }
    int total = 0;
    for (int i = 1; i <= count; i++) total += alive(i) ? damage[i] : 0;
    printf("%d\n", total);
}
