// Small terrains for the tests of materials and pictures.
#pragma once

#include <algorithm>
#include <fstream>
#include <string>
#include <string_view>

#include "material/dress.h"
#include "mesh/mesher.h"
#include "mesh/pack.h"
#include "support/scratch_folder.h"
#include "write/exports.h"

namespace terrabake::test {

/// `pixel(x, y)` gives each Rgba8.
template <class Pixel>
Image painted(int width, int height, Pixel pixel) {
    Image image{width, height};
    for (int i = 0; i < width * height; ++i) image.pixels.push_back(pixel(i % width, i / width));
    return image;
}

inline Rgba8 grey(int value) {
    const auto byte = static_cast<std::uint8_t>(value);
    return {byte, byte, byte, 255};
}

inline void save_png(const std::filesystem::path& path, const Image& image) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream out(path, std::ios::binary);
    write_png(out, image);
}

inline MaterialSet set_from(std::string_view toml, const ScratchFolder& folder = {}) {
    return load_material_set(folder.write("set.toml", toml).string());
}

inline void dress_terrain(Terrain& terrain, const Heightfield* field, const MaterialSet& set,
                          const DressOptions& options, Remarks* remarks = nullptr) {
    begin_dressing(terrain, field, set, options)(remarks);
}

/// With a vertex for every sample.
inline Terrain dressed(const Heightfield& field, const MaterialSet& set, const DressOptions& options = {}) {
    Terrain terrain;
    terrain.mesh_kind = MeshKind::grid;
    terrain.size = {field.width, std::ranges::max(field.heights), field.depth};
    terrain.geometry = pack_geometry(mesh_grid(field, terrain.size[1], {}).mesh);
    dress_terrain(terrain, &field, set, options);
    return terrain;
}

}  // namespace terrabake::test
