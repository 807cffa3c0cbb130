// A small world that is dressed without the baker. Each tile sees only its own apron, and comes back from its bytes.
#pragma once

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vec4.hpp>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "field/resample.h"
#include "mesh/mesher.h"
#include "mesh/pack.h"
#include "tbk/picture/block_codec.h"
#include "tbk/world_writer.h"
#include "world/dress/dresser.h"

namespace terrabake::test {

inline ShapedField shaped(Heightfield field) {
    ShapedField shaped{std::move(field)};
    shaped.height = std::ranges::max(shaped.field.heights);
    shaped.frame.size = shaped.frame.inner_size = {shaped.field.width, shaped.field.depth};
    shaped.frame.source = {.columns = shaped.field.columns, .rows = shaped.field.rows};
    return shaped;
}

class DressedWorld {
public:
    static constexpr int tile_cells = 64;

    /// The overview takes one sample in `overview_stride`, which must divide the cells.
    DressedWorld(ShapedField source, const MaterialSet& set, WorldDressOptions options, int overview_stride = 1,
                 Look look = Look::model)
        : full(std::move(source)), overview_(full), cells_(full.field.columns - 1, full.field.rows - 1) {
        while (tile_cells << (levels - 1) < std::max(cells_.x, cells_.y)) ++levels;
        options.tile_cells = tile_cells;
        options.levels = levels;
        if (overview_stride > 1) options.picked_heights = thin_overview(overview_stride);
        Terrain world{.size = {full.field.width, full.height, full.field.depth}, .place = full.place, .look = look};
        world.grid = {static_cast<std::uint32_t>(full.field.columns), static_cast<std::uint32_t>(full.field.rows)};
        dresser_.emplace(world, overview_, set, std::move(options), remarks);
        dresser_->level_voids(full.field, full.voids, 0, 0);
        grids_.push_back(full.field);
        while (std::ssize(grids_) < levels) grids_.push_back(halved(grids_.back()));
        Terrain root = meshed({});
        dresser_->dress_root(root, remarks);
        tiles_[{}] = decode_tbk(encode_tile({}, root).bytes);
    }

    ShapedField full;
    int levels = 1;
    Remarks remarks;

    std::uint32_t finest() const { return levels - 1; }
    int stride(std::uint32_t level) const { return 1 << (finest() - level); }

    std::vector<TileKey> keys(std::uint32_t level) const {
        const glm::uvec2 count = (cells_ - 1) / (tile_cells * stride(level)) + 1;
        std::vector<TileKey> found;
        for (std::uint32_t i = 0; i < count.x * count.y; ++i) found.push_back({level, i % count.x, i / count.x});
        return found;
    }

    const Terrain& tile(const TileKey& key) {
        const auto [entry, is_new] = tiles_.try_emplace({key.level, key.column, key.row});
        if (is_new) {
            Terrain made = meshed(key);
            dresser_->dress(made, key, window(key));
            entry->second = decode_tbk(encode_tile(key, made).bytes);
        }
        return entry->second;
    }

private:
    std::vector<float> thin_overview(int step) {
        overview_.field = resample_copy(full.field, cells_.x / step + 1, cells_.y / step + 1);
        overview_.voids.clear();
        std::vector<float> picks;
        for (int row = 0; row <= cells_.y; row += step) {
            for (int column = 0; column <= cells_.x; column += step) {
                picks.push_back(full.field.at(column, row));
                if (!full.voids.empty()) overview_.voids.push_back(full.voids[full.field.index(column, row)]);
            }
        }
        return picks;
    }

    static Heightfield halved(const Heightfield& fine) {
        Heightfield coarse{fine.columns / 2 + 1, fine.rows / 2 + 1};
        const auto along = [&](int column, int row) {
            const auto at = [&](int x) {
                return fine.at(std::clamp(x, 0, fine.columns - 1), std::clamp(row, 0, fine.rows - 1));
            };
            return (at(column - 1) + at(column + 1)) / 4 + at(column) / 2;
        };
        for (int row = 0; row < 2 * coarse.rows; row += 2) {
            for (int column = 0; column < 2 * coarse.columns; column += 2)
                coarse.heights.push_back((along(column, row - 1) + along(column, row + 1)) / 4 +
                                         along(column, row) / 2);
        }
        return coarse;
    }

    LevelWindow window(const TileKey& key) const {
        const Heightfield& grid = grids_[finest() - key.level];
        const int apron = WorldDresser::apron(stride(key.level));
        const glm::ivec2 corner = glm::ivec2(key.column, key.row) * tile_cells;
        const glm::ivec2 first = glm::max(corner - apron, 0);
        const glm::ivec2 count = glm::min(corner + tile_cells + apron + 1, {grid.columns, grid.rows}) - first;
        LevelWindow part{stride(key.level), first.x, first.y, count.x, count.y};
        for (int i = 0; i < count.x * count.y; ++i)
            part.heights.push_back(grid.at(first.x + i % count.x, first.y + i / count.x));
        return part;
    }

    Terrain meshed(const TileKey& key) const {
        const int reach = tile_cells * stride(key.level);
        const glm::dvec2 first = glm::ivec2(key.column, key.row) * reach;
        const glm::dvec2 last = glm::min(first + static_cast<double>(reach), glm::dvec2(cells_));
        const glm::dvec2 low(full.field.x_of(first.x), full.field.z_of(first.y));
        const glm::dvec2 high(full.field.x_of(last.x), full.field.z_of(last.y));
        const glm::dvec2 centre = (low + high) / 2.0;
        Heightfield field{17, 17, high.x - low.x, high.y - low.y};
        for (int row = 0; row < 17; ++row) {
            for (int column = 0; column < 17; ++column)
                field.heights.push_back(
                    full.field.height_at(centre.x + field.x_of(column), centre.y + field.z_of(row)));
        }
        Terrain terrain{.mesh_kind = MeshKind::grid, .size = {field.width, full.height, field.depth}, .grid = {17, 17}};
        terrain.geometry = pack_geometry(mesh_grid(field, full.height, {}).mesh);
        if (key.level > 0) terrain.tile = {key.level, {centre.x, centre.y}};
        return terrain;
    }

    ShapedField overview_;
    glm::ivec2 cells_;
    std::optional<WorldDresser> dresser_;
    std::vector<Heightfield> grids_;
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, Terrain> tiles_;
};

/// A picture that lies as a tile's maps do, by the frame that the file gives.
class TilePicture {
public:
    TilePicture(const Terrain& tile, const Texture& texture)
        : low_(tile.tile.centre[0] - tile.size[0] / 2 - tile.tile.margins[0],
               tile.tile.centre[1] - tile.size[2] / 2 - tile.tile.margins[1]),
          size_(tile.size[0] + tile.tile.margins[0] + tile.tile.margins[2],
                tile.size[2] + tile.tile.margins[1] + tile.tile.margins[3]) {
        if (!texture.levels.empty()) image_ = decompress_level(texture, 0);
    }

    /// Bilinear, at a place in the world. Black with no picture.
    glm::dvec4 at(const glm::dvec2& place) const {
        if (image_.pixels.empty()) return {0, 0, 0, 255};
        const glm::dvec2 sides(image_.width, image_.height);
        const glm::dvec2 texels = glm::clamp((place - low_) / size_ * sides - 0.5, glm::dvec2(0), sides - 1.000001);
        const glm::ivec2 cell = texels;
        const auto texel = [&](int x, int y) {
            const Rgba8& bytes = image_.at(cell.x + x, cell.y + y);
            return glm::dvec4(bytes[0], bytes[1], bytes[2], bytes[3]);
        };
        const glm::dvec2 share = texels - glm::dvec2(cell);
        return glm::mix(glm::mix(texel(0, 0), texel(1, 0), share.x), glm::mix(texel(0, 1), texel(1, 1), share.x),
                        share.y);
    }

private:
    glm::dvec2 low_;
    glm::dvec2 size_;
    Image image_;
};

using PickTexture = const Texture& (*)(const Terrain&);

/// The greatest difference of any channel between the two sides of any border of a level.
inline double worst_seam(DressedWorld& world, std::uint32_t level, PickTexture pick) {
    const std::vector<TileKey> keys = world.keys(level);
    double worst = 0;
    for (const TileKey& key : keys) {
        for (int axis = 0; axis < 2; ++axis) {
            const TileKey next{level, key.column + 1 - axis, key.row + axis};
            if (std::ranges::count(keys, next) == 0) continue;
            const Terrain& tile = world.tile(key);
            const TilePicture here(tile, pick(tile));
            const TilePicture there(world.tile(next), pick(world.tile(next)));
            for (int step = 0; step <= 100; ++step) {
                glm::dvec2 share(step / 100.0 - 0.5);
                share[axis] = 0.5;
                const glm::dvec2 place = glm::dvec2(tile.tile.centre[0], tile.tile.centre[1]) +
                                         share * glm::dvec2(tile.size[0], tile.size[2]);
                const glm::dvec4 gap = glm::abs(here.at(place) - there.at(place));
                worst = std::max({worst, gap.x, gap.y, gap.z, gap.w});
            }
        }
    }
    return worst;
}

/// One level's pictures at the middles of `side` x `side` cells over the world.
inline std::vector<glm::dvec4> level_picture(DressedWorld& world, std::uint32_t level, PickTexture pick, int side) {
    const Heightfield& field = world.full.field;
    std::vector<glm::dvec4> values(static_cast<std::size_t>(side) * side);
    for (const TileKey& key : world.keys(level)) {
        const Terrain& tile = world.tile(key);
        const TilePicture picture(tile, pick(tile));
        for (int i = 0; i < side * side; ++i) {
            const glm::dvec2 place =
                ((glm::dvec2(i % side, i / side) + 0.5) / (1.0 * side) - 0.5) * glm::dvec2(field.width, field.depth);
            const glm::dvec2 off = glm::abs(place - glm::dvec2(tile.tile.centre[0], tile.tile.centre[1]));
            if (off.x <= tile.size[0] / 2 + 1e-9 && off.y <= tile.size[2] / 2 + 1e-9) values[i] = picture.at(place);
        }
    }
    return values;
}

}  // namespace terrabake::test
