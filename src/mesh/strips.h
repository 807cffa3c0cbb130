#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace terrabake {

/// A part of a mesh that is small enough for one chunk.
struct StripPatch {
    std::vector<std::uint32_t> points;  ///< Of the mesh.
    std::vector<std::uint16_t> strips;  ///< Indices into `points`.
    std::size_t triangle_count = 0;
};

/// Strips, parted by `strip_restart`, in an order that suits a vertex cache of 16 entries or more.
/// `corners` has three indices a triangle, all different. Any such list but an empty one will do, manifold or not.
std::vector<std::uint16_t> make_strips(std::span<const std::uint16_t> corners, std::size_t vertex_count);

}  // namespace terrabake
