#include "platform/process.h"

#include <utility>

#include "platform/windows/win32.h"

// This needs windows.h first.
#include <shellapi.h>

namespace terrabake::platform {

void prepare_process() {
    // A library that cannot be loaded or an empty drive is then an error, and not a window that waits for a click.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX);
    // This also holds for what GDAL loads by itself.
    SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_SYSTEM32 | LOAD_LIBRARY_SEARCH_USER_DIRS);
}

std::vector<std::string> program_arguments(int /*argc*/, char** /*argv*/) {
    int count = 0;
    wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) arguments.push_back(to_utf8(words[i]));
    LocalFree(static_cast<void*>(words));
    return arguments;
}

void on_interrupt(std::function<void()> last_act) {
    static std::function<void()> act;
    act = std::move(last_act);
    const PHANDLER_ROUTINE handler = [](DWORD) -> BOOL {
        act();
        // Unlike exiting, this runs no library's clean-up beside the threads that are still at work.
        return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
    };
    SetConsoleCtrlHandler(handler, TRUE);
}

std::uint64_t physical_memory() {
    MEMORYSTATUSEX status{sizeof status};
    GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
}

void prefault(std::span<std::uint8_t> /*memory*/) {}

}  // namespace terrabake::platform
