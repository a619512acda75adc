/* The arguments of a solution name the bugs to switch on. `NAME/WAY` is one of several ways to make a bug. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char **bugs;

static int is_given(const char *name) {
    for (char **word = bugs + 1; *word; word++)
        if (!strcmp(*word, name)) return 1;
    return 0;
}

#define bug(name) ({ static int given = -1; given < 0 ? given = is_given(name) : given; })

static int number(void) {
    int value;
    if (scanf("%d", &value) != 1) exit(1);
    return value;
}

/* An index as Java checks it. */
static inline int strict(int index, int len) {
    if (index < 0 || index >= len) exit(1);
    return index;
}

/* An index as Python takes it. */
static inline int wrapping(int index, int len) { return strict(index < 0 ? index + len : index, len); }
