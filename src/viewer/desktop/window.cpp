#include "viewer/desktop/window.h"

#include <fmt/format.h>
#include <shellapi.h>
#include <windowsx.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "terrabake/error.h"

namespace terrabake::viewer {
namespace {

constexpr DWORD window_style = WS_OVERLAPPEDWINDOW;

glm::ivec2 extent_of(const RECT& box) {
    return {box.right - box.left, box.bottom - box.top};
}

glm::ivec2 outer_size(const glm::ivec2& picture) {
    RECT frame{};
    AdjustWindowRect(&frame, window_style, FALSE);
    RECT screen{};
    SystemParametersInfoW(SPI_GETWORKAREA, 0, &screen, 0);
    const glm::dvec2 room = glm::dvec2(extent_of(screen) - extent_of(frame)) / glm::dvec2(picture);
    return glm::ivec2(glm::dvec2(picture) * std::min({room.x, room.y, 1.0})) + extent_of(frame);
}

std::vector<std::filesystem::path> take_dropped_files(HDROP drop) {
    std::vector<std::filesystem::path> files(DragQueryFileW(drop, 0xFFFFFFFF, nullptr, 0));
    for (UINT i = 0; i < files.size(); ++i) {
        std::wstring name(DragQueryFileW(drop, i, nullptr, 0), L'\0');
        DragQueryFileW(drop, i, name.data(), static_cast<UINT>(name.size() + 1));
        files[i] = name;
    }
    DragFinish(drop);
    // They come in the order of selecting.
    std::ranges::sort(files);
    return files;
}

}  // namespace

Window::Window(int width, int height) {
    // Otherwise Windows stretches a blurred picture over a dense screen.
    SetProcessDPIAware();
    const WNDCLASSW kind{.lpfnWndProc = dispatch,
                         .hInstance = GetModuleHandleW(nullptr),
                         .hIcon = LoadIconW(nullptr, IDI_APPLICATION),
                         .hCursor = LoadCursorW(nullptr, IDC_ARROW),
                         .lpszClassName = L"terrabake-viewer"};
    RegisterClassW(&kind);
    const glm::ivec2 outer = outer_size({width, height});
    handle_ = CreateWindowExW(WS_EX_ACCEPTFILES, kind.lpszClassName, kind.lpszClassName, window_style, CW_USEDEFAULT,
                              CW_USEDEFAULT, outer.x, outer.y, nullptr, nullptr, kind.hInstance, nullptr);
    if (!handle_) {
        throw Error(fmt::format("cannot open a window (error {}); check that there is a display", GetLastError()));
    }
    SetWindowLongPtrW(handle_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
    ShowWindow(handle_, SW_SHOWDEFAULT);
}

Window::~Window() {
    DestroyWindow(handle_);
}

Input Window::poll() {
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageW(&message);

    // A tap that began and ended between two frames still counts for one.
    const auto down = [&](int key) { return held_[key] || std::ranges::count(input_.presses, key) > 0; };
    const auto axis = [&](int more, int less) { return static_cast<float>(down(more) - down(less)); };
    input_.steering.stride = {.forward = axis('W', 'S'),
                              .rightward = axis('D', 'A'),
                              .turn_right = axis(VK_RIGHT, VK_LEFT),
                              .tilt_up = axis(VK_UP, VK_DOWN),
                              .run = down(VK_SHIFT)};
    return std::exchange(input_, {});
}

void Window::set_title(const std::string& utf8) {
    SetWindowTextW(handle_, std::filesystem::path(std::u8string(utf8.begin(), utf8.end())).c_str());
}

glm::ivec2 Window::size() const {
    RECT inside{};
    if (!IsIconic(handle_)) GetClientRect(handle_, &inside);
    return extent_of(inside);
}

LRESULT CALLBACK Window::dispatch(HWND handle, UINT message, WPARAM word, LPARAM longer) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Win32 keeps the pointer as an integer.
    auto* window = reinterpret_cast<Window*>(GetWindowLongPtrW(handle, GWLP_USERDATA));
    return window && window->receive(message, word, longer) ? 0 : DefWindowProcW(handle, message, word, longer);
}

bool Window::receive(UINT message, WPARAM word, LPARAM longer) {
    const glm::ivec2 position(GET_X_LPARAM(longer), GET_Y_LPARAM(longer));
    const int key = LOBYTE(word);
    switch (message) {
        case WM_CLOSE:
            input_.closed = true;
            break;
        case WM_KEYDOWN:
            if (!held_[key]) input_.presses.push_back(key);
            held_[key] = true;
            break;
        case WM_KEYUP:
        case WM_SYSKEYUP:
            held_[key] = false;
            return message == WM_KEYUP;
        case WM_KILLFOCUS:  // The keys' release will go to another window.
            held_.reset();
            break;
        case WM_LBUTTONDOWN:
        case WM_MBUTTONDOWN:
        case WM_RBUTTONDOWN:
            mouse_ = position;
            SetCapture(handle_);
            break;
        case WM_LBUTTONUP:
        case WM_MBUTTONUP:
        case WM_RBUTTONUP:
            if (!(word & (MK_LBUTTON | MK_MBUTTON | MK_RBUTTON))) ReleaseCapture();
            break;
        case WM_MOUSEMOVE:
            move_mouse(word, position);
            break;
        case WM_MOUSEWHEEL:
            input_.steering.wheel += static_cast<float>(GET_WHEEL_DELTA_WPARAM(word)) / WHEEL_DELTA;
            break;
        case WM_DROPFILES:
            input_.dropped = take_dropped_files(reinterpret_cast<HDROP>(word));  // NOLINT(performance-no-int-to-ptr)
            break;
        default:
            return false;
    }
    return true;
}

void Window::move_mouse(WPARAM buttons, const glm::ivec2& position) {
    const glm::vec2 pixels = position - std::exchange(mouse_, position);
    if (GetCapture() != handle_) return;
    const glm::vec2 shares = glm::vec2(pixels.x, -pixels.y) / static_cast<float>(std::max(size().y, 1));
    (buttons & MK_LBUTTON ? input_.steering.drag : input_.steering.slide) += shares;
}

}  // namespace terrabake::viewer
