// Draws a terrain or a world with Direct3D 11. It knows nothing of windows or headsets, and calls only what UWP allows.
#pragma once

#include <cstddef>
#include <glm/mat4x4.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/view.h"
#include "terrabake/world.h"
#include "viewer/d3d11/target.h"
#include "world/view/tile_stream.h"

namespace terrabake::viewer {

enum class StereoPath {
    one_pass,      ///< Both eyes in one instanced draw, where the device can; otherwise as below.
    pass_per_eye,  ///< For devices whose vertex shaders cannot choose a slice.
};

/// What to draw, apart from the views.
struct Frame {
    glm::dmat4 model{1};  ///< Terrain space to the space that the views start from: turn, uniform scale and move.
    ViewMode mode = ViewMode::shaded;
    bool grass = true;
    double seconds = 0;  ///< Animation time, for the sway of grass and for rain.
    double elapsed = 0;  ///< Seconds since the last frame, by which tiles fade.

    /// For a display that adds light: transparent black around the terrain in place of the backdrop.
    bool transparent = false;
    /// The darkest that the terrain gets, as an sRGB value from 0 to 1. Darker would be a hole in a hologram.
    float brightness_floor = 0;

    StereoPath stereo = StereoPath::one_pass;

    bool is_still = false;  ///< Whether it waits for the tiles that it needs.
};

/// What one eye was sent, after culling and thinning.
struct DrawCounts {
    std::size_t chunks = 0;
    std::size_t tufts = 0;
    std::size_t triangles = 0;  ///< Terrain, water, markings, grass and species.
    int passes = 0;             ///< For all eyes together.
    std::size_t tiles = 0;
};

class Renderer {
public:
    /// Copies the root to the GPU. Other tiles follow on threads of its own, as frames ask for them. Of the options it
    /// takes the plinth, the budgets and the sun, whose shadows are worked out once for each tile. It does not use the
    /// device's context, so another thread may be drawing.
    Renderer(ID3D11Device* device, const World& world, const ViewOptions& options, bool is_pointed_at = false);
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    const TileStream& tiles() const;

    /// As `TileStream::take_problems`.
    std::vector<std::string> take_problems();

    /// Clears the whole target, and draws each of one or two views into the slice of its number. Depth runs from 0 at
    /// the near plane to 1 at the far, and every coloured pixel has it. Throws DeviceLost once the device is gone.
    DrawCounts draw(const Target& target, std::span<const View> views, const Frame& frame);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace terrabake::viewer
