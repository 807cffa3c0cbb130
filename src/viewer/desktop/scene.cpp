#include "viewer/desktop/scene.h"

#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <thread>

namespace terrabake::viewer {

void report(std::string_view message) {
    std::fputs(fmt::format("terrabake-viewer: {}\n", message).c_str(), stderr);
    std::fflush(stderr);
}

void report_problems(Renderer& renderer) {
    for (const std::string& problem : renderer.take_problems()) report(problem);
}

void Recovery::after(const Error& error) {
    constexpr int most_failures = 6;
    const bool lost = failures_ > 0 || dynamic_cast<const DeviceLost*>(&error) != nullptr;
    if (!lost || failures_ == most_failures) throw;
    if (failures_ == 0) report("the graphics device was lost; making a new one");
    std::this_thread::sleep_for(std::chrono::milliseconds(50 << failures_++));
}

}  // namespace terrabake::viewer
