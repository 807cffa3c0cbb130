#include "tbk/world_index.h"

#include <algorithm>

#include "core/geometry.h"

namespace terrabake::tbk {

Bytes stored_entry(const IndexEntry& entry) {
    ByteWriter fields;
    transfer_index_entry(fields, entry);
    const Bytes bytes = fields.finish();
    ByteWriter out;
    out.append(bytes);
    out(checksum(bytes));
    return out.finish();
}

Tile describe_tile(const TileKey& key, const Terrain& terrain) {
    Bounds box = bounds_of(terrain.geometry);
    for (const WaterVertex& vertex : terrain.water.vertices) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.low[axis] = std::min(box.low[axis], vertex.position[axis]);
            box.high[axis] = std::max(box.high[axis], vertex.position[axis]);
        }
    }
    const auto& [x, z] = terrain.tile.centre;
    Tile tile{.key = key,
              .low = {x + box.low[0], box.low[1], z + box.low[2]},
              .high = {x + box.high[0], box.high[1], z + box.high[2]},
              .max_error = terrain.max_error,
              .rms_error = terrain.rms_error,
              .triangles = static_cast<std::uint32_t>(triangle_count(terrain.geometry))};
    if (const Texture& map = terrain.maps.normal; !map.levels.empty()) {
        const std::array<double, 4>& margins = terrain.tile.margins;
        tile.texel_size = std::max((terrain.size[0] + margins[0] + margins[2]) / map.width,
                                   (terrain.size[2] + margins[1] + margins[3]) / map.height);
    }
    return tile;
}

}  // namespace terrabake::tbk
