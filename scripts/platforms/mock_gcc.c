/* Debian has no C compiler that runs on Windows. This mock of one copies its "source", which is a program already. */
#include <string.h>
#include <windows.h>

int main(int count, char **words) {
    const char *source = "", *output = "";
    for (int i = 1; i < count; i++) {
        if (strcmp(words[i], "-o") == 0) output = words[++i];
        else if (strstr(words[i], ".c")) source = words[i];
    }
    return !CopyFileA(source, output, TRUE);
}
