/* Starts a copy of itself. Each leaves a file, child-PID or grandchild-PID, and sleeps for ten minutes. */
#include <process.h>
#include <stdio.h>
#include <windows.h>

int main(int count, char **words) {
    if (count == 1) _spawnlp(_P_NOWAIT, words[0], words[0], "grandchild", NULL);
    char name[40];
    sprintf(name, "%s-%lu", count == 1 ? "child" : "grandchild", GetCurrentProcessId());
    fclose(fopen(name, "w"));
    Sleep(600 * 1000);
}
