/* Runs the rest of its command line, and exits with the code that Windows gives for that program.

   About once in 500 runs, Wine hangs while it ends the threads of a program that has exited, and then kills the
   process. Linux sees only that kill. This parent has one thread, and asks Windows. */
#include <wchar.h>
#include <windows.h>

static BOOL WINAPI go_on(DWORD event) { return TRUE; }

int main(void) {
    STARTUPINFOW start = {
        .cb = sizeof start,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION program;
    DWORD code = 127;
    wchar_t *rest = wcschr(GetCommandLineW(), L' ') + 1;
    SetConsoleCtrlHandler(go_on, TRUE);
    if (CreateProcessW(NULL, rest, NULL, NULL, TRUE, 0, NULL, NULL, &start, &program)) {
        WaitForSingleObject(program.hProcess, INFINITE);
        GetExitCodeProcess(program.hProcess, &code);
    }
    return code;
}
