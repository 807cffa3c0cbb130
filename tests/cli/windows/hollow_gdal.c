__declspec(dllimport) int needed(void);

__declspec(dllexport) int hollow(void) {
    return needed();
}
