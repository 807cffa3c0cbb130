// What the window and a capture share: their reports, and how they outlast a device.
#pragma once

#include <string_view>

#include "viewer/d3d11/renderer.h"

namespace terrabake::viewer {

/// A line on standard error.
void report(std::string_view message);

/// A line for each damaged tile that it has met.
void report_problems(Renderer& renderer);

/// Decides how long to go on making new devices. A driver that restarts refuses them for a few seconds.
class Recovery {
public:
    /// Call in a handler for the error. Waits for the next attempt, or throws the error on if there is to be none.
    void after(const Error& error);

    /// A frame has been drawn.
    void succeeded() { failures_ = 0; }

private:
    int failures_ = 0;
};

}  // namespace terrabake::viewer
