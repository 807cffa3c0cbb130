#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <glm/vec3.hpp>
#include <optional>
#include <utility>

#include "core/ground.h"
#include "core/image.h"
#include "core/remarks.h"
#include "terrabake/terrain.h"

namespace terrabake {

using Rgb8 = std::array<std::uint8_t, 3>;

struct GrassOptions {
    std::size_t count = 4000;
    std::pair<double, double> scale{0.8, 1.2};
    std::pair<double, double> yaw{0, 360};  ///< Degrees.
    std::pair<Rgb8, Rgb8> colours{{0x98, 0xfb, 0x98}, {0x00, 0x80, 0x00}};
    double max_slope = 35;         ///< Degrees.
    std::optional<double> height;  ///< Of the tuft at scale 1, in metres. By default it suits the terrain's size.
    std::uint64_t seed = 0;
};

/// The user's own images and mesh, already read.
struct GrassAssets {
    std::optional<Image> mask;
    std::optional<Grass> tuft;  ///< Only its vertices and indices.
    std::optional<Image> texture;
};

/// Of the tuft that these assets make.
std::size_t tuft_triangle_count(const GrassAssets& assets);

/// At scale 1, in metres.
double tuft_height_for(const Terrain& terrain, const GrassOptions& options);

/// From 0 to 1, at a position on this ground.
using GrassSuitability = std::function<float(const glm::vec3& position, const Ground::Point& ground)>;

/// Exactly `options.count` instances on the terrain's stored geometry, or fewer and a warning that says why.
/// Also warns if the terrain and its grass, even none, pass the triangle budget of a HoloLens.
Grass grow_grass(const Terrain& terrain, const GrassSuitability& suitability, const GrassOptions& options,
                 const GrassAssets& assets, Remarks& remarks);

/// For a life-size terrain that has its grass: the meadow that a viewer grows round the eye. Otherwise nothing.
GrassCover make_grass_cover(const Terrain& terrain, const GrassSuitability& suitability, const GrassOptions& options,
                            const GrassAssets& assets);

}  // namespace terrabake
