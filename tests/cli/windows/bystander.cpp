// Another program on the same PC.
//
//     bystander stream FILE   opens it as the viewer does a world, waits for a line, and then prints all of it
//     bystander grip FILE     opens it as most programs do, which lets nobody replace it, and waits for a line
//     bystander drop FILE...  drops files on the viewer's window, as Explorer would
#include <windows.h>

#include <cstdio>
#include <string>
#include <string_view>

#include "core/open_file.h"

namespace {

void print(const void* bytes, std::size_t count) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes, static_cast<DWORD>(count), &written, nullptr);
}

void wait_for_line() {
    print("open\n", 5);
    std::getchar();
}

bool drop_on_viewer(wchar_t** files) {
    // A DROPFILES of 20 bytes, which says where the names start and that they are wide.
    std::wstring drop{20, 0, 0, 0, 0, 0, 0, 0, 1, 0};
    for (; *files != nullptr; ++files) drop.append(*files).push_back(0);
    drop.push_back(0);

    // Wine does not carry the message's memory from one program to another, as Windows does.
    HWND window = FindWindowW(L"terrabake-viewer", nullptr);
    DWORD id = 0;
    GetWindowThreadProcessId(window, &id);
    HANDLE viewer = OpenProcess(PROCESS_VM_OPERATION | PROCESS_VM_WRITE, FALSE, id);
    const std::size_t bytes = drop.size() * sizeof(wchar_t);
    void* const copy = VirtualAllocEx(viewer, nullptr, bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
    return (GetWindowLongW(window, GWL_EXSTYLE) & WS_EX_ACCEPTFILES) != 0 &&
           WriteProcessMemory(viewer, copy, drop.data(), bytes, nullptr) &&
           PostMessageW(window, WM_DROPFILES, reinterpret_cast<WPARAM>(copy), 0);
}

}  // namespace

int wmain(int count, wchar_t** words) {
    if (count < 3) return 2;
    const std::wstring_view act = words[1];
    if (act == L"drop") return drop_on_viewer(words + 2) ? 0 : 1;
    if (act == L"grip") {
        if (_wfopen(words[2], L"rb") == nullptr) return 1;
        wait_for_line();
        return 0;
    }
    try {
        const terrabake::OpenFile file(words[2]);
        wait_for_line();
        print(file.read(0, file.size()).data(), file.size());
    } catch (const std::exception&) {
        return 1;
    }
    return 0;
}
