// What the maps are made from: the heights at their texels' corners, and how much each layer covers those before it.
#pragma once

#include <array>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "core/image.h"
#include "tbk/bytes.h"
#include "tbk/format.h"
#include "tbk/picture/for_each.h"
#include "tbk/picture/plane.h"
#include "tbk/picture/rim.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

enum class SurfaceKind : std::uint8_t {
    whole,
    root,  ///< Of a world: it stores the means of its occlusion.
    tile,  ///< It has margins and exact rims as well.
};

/// Lengths are in widths of a texel.
struct SurfaceHeader {
    std::uint32_t width = 0;  ///< In texels.
    std::uint32_t height = 0;
    float texel_depth = 1;
    float height_unit = 1;
    float horizon_reach = 1;
    std::uint8_t covers = 0;  ///< From the second layer on. Any further layers cover nothing.
    SurfaceKind kind = SurfaceKind::whole;

    int margin() const { return kind == SurfaceKind::tile ? tile_margin : 0; }
};

/// `contents` is the number of covers, and 16 times the kind.
void transfer_surface_header(auto& io, auto& header, auto& contents) {
    io(header.width, header.height, header.texel_depth, header.height_unit, header.horizon_reach, contents);
}

struct Cover {
    std::uint8_t full = 1;  ///< The level that covers all.
    BytePlane levels;
};

struct StoredSurface {
    SurfaceHeader header;
    Plane corners;
    std::vector<Cover> covers;
    Plane darkness;  ///< Of a world's surface, whose heights alone do not give its occlusion.

    /// How far a texel's surface falls along X and along Z, twice over, in the corners' units.
    std::array<std::int64_t, 2> falls_at(int x, int y) const {
        const std::int32_t* back = corners.row(y) + x;
        const std::int32_t* front = corners.row(y + 1) + x;
        const std::int64_t diagonal = std::int64_t{back[0]} - front[1];
        const std::int64_t other = std::int64_t{front[0]} - back[1];
        return {diagonal + other, diagonal - other};
    }

    glm::vec3 normal_at(int x, int y) const {
        const auto [along_x, along_z] = falls_at(x, y);
        const glm::vec3 normal(static_cast<float>(along_x) * (header.height_unit / 2), 1,
                               static_cast<float>(along_z) * (header.height_unit / 2 / header.texel_depth));
        return normal / glm::length(normal);
    }
};

/// Reads and checks it.
SurfaceHeader read_surface_header(ByteReader& in);

Memory memory_for(const SurfaceHeader& header);

/// What follows the header.
StoredSurface read_surface(ByteReader& in, const SurfaceHeader& header);

/// The occlusion that some corners give by themselves, as `occlusion_of` does.
Image own_occlusion(const SurfaceHeader& header, const Plane& corners, ForEach for_each, std::optional<int> band = {});

/// Of a world's surface, before its rim is corrected.
Plane darkness_of(const StoredSurface& surface, const Plane& shade, ForEach for_each, std::optional<int> band = {});

Maps maps_of(const StoredSurface& surface, ForEach for_each);

}  // namespace terrabake::tbk
