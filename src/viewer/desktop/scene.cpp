#include "viewer/desktop/scene.h"

#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <thread>
#include <utility>

#include "core/geometry.h"
#include "core/plinth.h"
#include "terrabake/tbk.h"

namespace terrabake::viewer {

Scene make_scene(Terrain terrain, const ViewOptions& view) {
    Scene scene{std::move(terrain)};
    scene.triangles = triangle_count(scene.terrain.geometry);
    if (view.plinth) add_plinth(scene.terrain);
    return scene;
}

Scene load_scene(const Options& options) {
    return make_scene(read_tbk(options.file), options.view);
}

Renderer make_renderer(ID3D11Device* device, const Scene& scene, const ViewOptions& view) {
    return {device, scene.terrain, direction_to(view.sun_azimuth, view.sun_elevation)};
}

void report(std::string_view message) {
    std::fputs(fmt::format("terrabake-viewer: {}\n", message).c_str(), stderr);
    std::fflush(stderr);
}

void Recovery::after(const Error& error) {
    constexpr int most_failures = 6;
    const bool lost = failures_ > 0 || dynamic_cast<const DeviceLost*>(&error) != nullptr;
    if (!lost || failures_ == most_failures) throw;
    if (failures_ == 0) report("the graphics device was lost; making a new one");
    std::this_thread::sleep_for(std::chrono::milliseconds(50 << failures_++));
}

}  // namespace terrabake::viewer
