/* Rust's standard library needs this function of Windows 10, and Wine 8 does not have it. */
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T len) { return RtlGenRandom(bytes, len); }
