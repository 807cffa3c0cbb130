__declspec(dllexport) int needed(void) {
    return 1;
}
