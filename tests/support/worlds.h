// Small worlds, made without the baker. Link terrabake_mesh and terrabake_tbk_writer.
#pragma once

#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <vector>

#include "core/ground.h"
#include "support/terrains.h"
#include "tbk/world_writer.h"

namespace terrabake::test {

struct TestWorld {
    std::uint32_t levels = 3;
    int cells = 8;  ///< Along a tile's side.
    double side = 1;

    /// Of a side of 1, from 0 to 0.2.
    static double shape(double x, double z) { return 0.1 + 0.06 * std::sin(7 * x + 1) * std::cos(5 * z) + 0.04 * x; }
    double height_at(double x, double z) const { return side * shape(x / side, z / side); }

    /// A vertex for every sample, with its error measured on the finest level's samples.
    Terrain tile(const TileKey& key) const {
        const double width = side / (1 << key.level);
        const double x = (key.column + 0.5) * width - side / 2;
        const double z = (key.row + 0.5) * width - side / 2;
        Heightfield field{cells + 1, cells + 1, width, width};
        for (int i = 0; i < field.columns * field.rows; ++i) {
            const int row = i / field.columns;
            field.heights.push_back(
                static_cast<float>(height_at(x + field.x_of(i % field.columns), z + field.z_of(row))));
        }
        Terrain terrain = terrain_of(mesh_grid(field, 0.2 * side, {}).mesh, MeshKind::grid);
        const int fine = cells << (levels - 1 - key.level);
        terrain.size = {width, 0.2 * side, width};
        terrain.grid = {cells + 1U, cells + 1U};
        terrain.tile = {key.level, {x, z}};
        const Ground ground(terrain.geometry);
        for (int row = 0; row <= fine; ++row) {
            for (int column = 0; column <= fine; ++column) {
                const double u = width * 0.999999 * (1.0 * column / fine - 0.5);
                const double v = width * 0.999999 * (1.0 * row / fine - 0.5);
                const double error = std::abs(ground.height_at(u, v).value() - height_at(x + u, z + v));
                terrain.max_error = std::max(terrain.max_error, error);
            }
        }
        return terrain;
    }

    /// `alter` may change a tile, or return false to leave it out.
    tbk::Bytes bytes(const std::function<bool(const TileKey&, Terrain&)>& alter = {}) const {
        std::vector<Tile> tiles;
        std::vector<tbk::Bytes> stored;
        for (std::uint32_t level = levels; level-- > 0;) {
            for (std::uint32_t i = 0; i < 1U << 2 * level; ++i) {
                const TileKey key{level, i % (1U << level), i >> level};
                Terrain terrain = tile(key);
                if (alter && !alter(key, terrain)) continue;
                EncodedTile encoded = encode_tile(key, std::move(terrain));
                tiles.push_back(encoded.tile);
                stored.push_back(std::move(encoded.bytes));
            }
        }
        tbk::Bytes file;
        write_world(
            tiles, [&](std::size_t i) { return stored[i]; },
            [&](std::span<const std::byte> more) { file.insert(file.end(), more.begin(), more.end()); });
        return file;
    }
};

inline std::filesystem::path write_bytes(const std::filesystem::path& path, const tbk::Bytes& bytes) {
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    return path;
}

}  // namespace terrabake::test
