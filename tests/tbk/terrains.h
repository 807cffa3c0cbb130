// Terrains made from whole numbers alone. The frozen files hold them, so they must not change.
#pragma once

#include <utility>

#include "core/mesh.h"
#include "core/random.h"
#include "core/texture.h"
#include "mesh/pack.h"

namespace terrabake::test {

/// A bowl on a shaken grid, with diagonals both ways.
inline Mesh shaken_sheet(std::int32_t columns, std::int32_t rows) {
    Mesh mesh{{{-0.5, 0, -0.25}, {0.0625, 0.001953125, 0.03125}}};
    for (std::int32_t row = 0; row < rows; ++row) {
        for (std::int32_t column = 0; column < columns; ++column) {
            const auto shake = [&](int axis) { return static_cast<std::int32_t>(hash_of(column, row, axis) % 2); };
            mesh.points.push_back(
                {4 * column + shake(0), 16 * (column * column / 8 - row + shake(1)), 4 * row + shake(2)});
            if (row == 0 || column == 0) continue;
            const auto d = static_cast<std::uint32_t>(mesh.points.size() - 1);
            const std::uint32_t c = d - 1;
            const std::uint32_t b = d - columns;
            const std::uint32_t a = b - 1;
            mesh.triangles.push_back(shake(3) == 0 ? Triangle{a, c, b} : Triangle{a, c, d});
            mesh.triangles.push_back(shake(3) == 0 ? Triangle{b, c, d} : Triangle{a, d, b});
        }
    }
    return mesh;
}

/// The same, with every fifth triangle on points of its own, as at creases.
inline Mesh faceted_sheet(std::int32_t columns, std::int32_t rows) {
    Mesh mesh = shaken_sheet(columns, rows);
    for (std::size_t i = 0; i < mesh.triangles.size(); i += 5) {
        for (std::uint32_t& point : mesh.triangles[i]) {
            mesh.points.push_back(mesh.points[point]);
            point = static_cast<std::uint32_t>(mesh.points.size() - 1);
        }
    }
    return mesh;
}

inline Texture patterned_texture(TextureFormat format, std::uint32_t width, std::uint32_t height, std::size_t levels) {
    Texture texture{format, width, height};
    for (std::size_t level = 0; level < levels; ++level) {
        std::vector<std::uint8_t> bytes(level_bytes(texture, level));
        for (std::size_t i = 0; i < bytes.size(); ++i)
            bytes[i] = static_cast<std::uint8_t>(i % 16 * 16 + hash_of(format, level, i) % 2);
        texture.levels.push_back(std::move(bytes));
    }
    return texture;
}

/// One plain layer, and nothing else.
inline Terrain bare_terrain(Geometry geometry) {
    Terrain terrain;
    terrain.geometry = std::move(geometry);
    terrain.layers.resize(1);
    for (std::size_t i = 0; i < terrain.geometry.vertices.size(); ++i) {
        terrain.vertex_weights.push_back(
            {static_cast<std::uint8_t>(i / 64), static_cast<std::uint8_t>(255 - i / 64), 0, 0});
    }
    return terrain;
}

inline Grass sample_grass(std::size_t count) {
    Grass grass;
    grass.vertices = {
        {{-0.5F, 0, 0}, {0, 0, 1}, {0, 1}}, {{0.5F, 0, 0}, {0, 0, 1}, {1, 1}}, {{0, 2, 0}, {0, 1, 0}, {0.5F, 0}}};
    grass.indices = {0, 1, 2};
    grass.texture = patterned_texture(TextureFormat::bc3_srgb, 4, 4, 3);
    grass.roots = {{-1, 0, -2}, {1, 0.5F, 2}};
    grass.scale_range = {0.75F, 1.25F};
    for (std::size_t i = 0; i < count; ++i) {
        const auto any = [&](int field) { return static_cast<std::uint16_t>(hash_of(i, field)); };
        grass.instances.push_back(
            {{any(0), any(1), any(2)}, any(3), {-300, 200}, {10, 200, 30}, static_cast<std::uint8_t>(i)});
    }
    return grass;
}

/// Small, but with every texture format, both chunk codings, creases and a normal that no face gives.
inline Terrain dressed_terrain() {
    Terrain terrain;
    terrain.mesh_kind = MeshKind::grid;
    terrain.size = {1, 0.25, 0.5};
    terrain.grid = {37, 33};
    terrain.height_step = 0.03125;
    terrain.max_error = 0.015625;
    terrain.rms_error = 0.0078125;
    terrain.error_is_estimate = true;
    terrain.base_colour = {0.5F, 0.25F, 0.125F};
    terrain.turf_colour = {0.125F, 0.75F, 0.25F};

    terrain.geometry = pack_geometry(faceted_sheet(10, 9));
    append_chunks(terrain.geometry, pack_geometry(shaken_sheet(3, 2)), true);
    append_chunks(terrain.geometry, pack_geometry(shaken_sheet(3, 2)), true);
    for (Vertex& vertex : terrain.geometry.vertices) {
        if (vertex.position[0] / 4 == 5 && vertex.position[2] / 4 == 5) vertex.normal = {-12345, 6789};
    }

    terrain.layers.resize(2);
    terrain.layers[0] = {"N\xC3\xA9v\xC3\xA9", LayerKind::textured, {1, 0.5F, 2}, 0.125F, 6};
    terrain.layers[0].colour = patterned_texture(TextureFormat::bc1_srgb, 16, 4, 5);
    terrain.layers[0].normal = patterned_texture(TextureFormat::bc1, 4, 4, 1);
    terrain.layers[1] = {"rain", LayerKind::rain, {0, 1, 0}, 0.5F, 2};
    terrain.maps.normal = patterned_texture(TextureFormat::bc5, 12, 8, 4);
    terrain.maps.occlusion = patterned_texture(TextureFormat::bc4, 12, 8, 2);
    terrain.maps.weights = patterned_texture(TextureFormat::bc3, 12, 8, 1);
    terrain.grass = sample_grass(5);
    return terrain;
}

/// Two chunks that share normals along their border, and a weight for each vertex.
inline Terrain wide_terrain() {
    return bare_terrain(pack_geometry(shaken_sheet(113, 112)));
}

}  // namespace terrabake::test
