#pragma once

#include <windows.h>

#include <bitset>
#include <filesystem>
#include <glm/vec2.hpp>
#include <string>
#include <vector>

#include "viewer/camera/navigator.h"

namespace terrabake::viewer {

/// What the user did since the last frame.
struct Input {
    Steering steering;
    std::vector<int> presses;  ///< Virtual-key codes, without the keyboard's repeats.
    std::vector<std::filesystem::path> dropped;
    bool closed = false;
};

/// A Win32 window, with its keys and mouse.
class Window {
public:
    /// The size is of the picture inside the frame, and shrinks to fit the screen.
    Window(int width, int height);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    Input poll();
    void set_title(const std::string& utf8);

    HWND handle() const { return handle_; }
    /// Zero while the window is minimised.
    glm::ivec2 size() const;

private:
    static LRESULT CALLBACK dispatch(HWND handle, UINT message, WPARAM word, LPARAM longer);
    bool receive(UINT message, WPARAM word, LPARAM longer);
    void move_mouse(WPARAM buttons, const glm::ivec2& position);

    HWND handle_ = nullptr;
    std::bitset<256> held_;
    glm::ivec2 mouse_{0};
    Input input_;
};

}  // namespace terrabake::viewer
