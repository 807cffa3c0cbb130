// What the window and a capture share: the terrain as it is shown, and how it is drawn.
#pragma once

#include <string_view>

#include "viewer/d3d11/renderer.h"
#include "viewer/desktop/options.h"

namespace terrabake::viewer {

struct Scene {
    Terrain terrain;        ///< On its plinth, if it gets one.
    std::size_t triangles;  ///< Of the file's own mesh.
};

Scene make_scene(Terrain terrain, const ViewOptions& view);
Scene load_scene(const Options& options);
Renderer make_renderer(ID3D11Device* device, const Scene& scene, const ViewOptions& view);

/// A line on standard error.
void report(std::string_view message);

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
