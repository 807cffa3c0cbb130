#include "world/export/tile_content.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <sstream>

#include "core/geometry.h"
#include "core/units.h"
#include "world/export/root_markings.h"
#include "world/view/skirts.h"
#include "write/exports.h"
#include "write/glb/tile.h"

namespace terrabake {
namespace {

// In true metres. The plants of a small model would be far taller.
constexpr double tallest_tuft = 3;
constexpr double tallest_tree = 150;

/// A skirt closes the gap to a neighbour of up to so many levels coarser.
constexpr std::uint32_t skirted_levels = 3;

double height_of_vertices(const auto& vertices) {
    float top = 0;
    for (const auto& vertex : vertices) top = std::max(top, vertex.position[1]);
    return top;
}

double height_of_species(const Species& species) {
    double top = 0;
    for (const SpeciesPart& part : species.levels.front()) top = std::max(top, height_of_vertices(part.vertices));
    return top * species.scale_range[1];
}

/// A little less than the Earth's least radius of curvature.
double sag_of_chord(double length) {
    return length * length / (8 * 6.3e6);
}

}  // namespace

std::string tile_stem(const TileKey& key) {
    return fmt::format("{}/{}/{}", key.level, key.column, key.row);
}

TileContent::TileContent(const World& world, const TilesetFrame& frame, bool is_compact, const TileWriter& write,
                         Remarks& remarks)
    : world_(world), frame_(frame), is_compact_(is_compact), write_(write), root_ground_(world.root().geometry) {
    const Terrain& root = world.root();
    const auto keeps = [&](const std::string& name, double height, double tallest) {
        const double scale = frame.scale().x;
        if (scale < 2 || height * scale <= tallest) return true;
        remarks.warnings.push_back(
            fmt::format("the tiles have no {}, which at true scale would stand {} tall; bake "
                        "with --scale 1:1 for plants of their real size",
                        name, format_length(height * scale)));
        return false;
    };
    keeps_grass_ = keeps("grass", height_of_vertices(root.grass.vertices) * root.grass.scale_range[1], tallest_tuft);
    for (const Species& species : root.scatter) {
        keeps_species_.push_back(keeps(species.name, height_of_species(species), tallest_tree));
    }
    remark_on_grown_plants(root, remarks);
}

TileTolerances TileContent::tolerances_of(std::uint32_t level) const {
    const glm::dvec3 size =
        frame_.scale() * glm::dvec3(world_.root().size[0], world_.root().size[1], world_.root().size[2]);
    const double span = std::ldexp(std::max({size.x, size.z, 1e-9}), -static_cast<int>(level));
    const double error = frame_.scale().y * world_.levels()[level].max_error;
    // Small beside the level's own error, but a tile of open sea is cut into only so many pieces along its side.
    const std::size_t levels = world_.levels().size();
    const double pieces = levels == 1 ? 256 : level + 1 == levels ? 128 : 64;
    const double sag = frame_.is_curved() ? std::max({error / 16, sag_of_chord(span / pieces), 0.005}) : 0;
    // Floats hold 24 bits, and a tile may be twice its span, or as high as the world.
    const double finest = std::max(span, size.y / 2) * 0x1p-21;
    const double step = is_compact_ ? std::max(finest, std::min(std::max(error, sag) / 16, span * 0x1p-13)) : finest;
    return {sag, std::ldexp(1.0, std::ilogb(step))};
}

/// Each of two tiles strays from the samples by its own error at most.
double TileContent::skirt_depth(std::uint32_t level) const {
    const auto error_of = [&](std::uint32_t of) {
        return world_.levels()[of].max_error + tolerances_of(of).error() / frame_.scale().y;
    };
    double others = 0;
    for (std::uint32_t other = std::max(level, skirted_levels + 1) - skirted_levels; other < world_.levels().size();
         ++other) {
        others = std::max(others, error_of(other));
    }
    return error_of(level) + others;
}

void TileContent::give_plants_their_meshes(Terrain& tile) const {
    const Terrain& root = world_.root();
    if (!keeps_grass_) tile.grass.instances.clear();
    if (!tile.grass.instances.empty()) {
        tile.grass.vertices = root.grass.vertices;
        tile.grass.indices = root.grass.indices;
        tile.grass.texture = root.grass.texture;
    }
    tile.scatter.resize(std::min(tile.scatter.size(), root.scatter.size()));
    for (std::size_t number = 0; number < tile.scatter.size(); ++number) {
        Species& species = tile.scatter[number];
        if (!keeps_species_[number]) species.instances.clear();
        if (species.instances.empty()) continue;
        species.levels = root.scatter[number].levels;
        species.textures = root.scatter[number].textures;
    }
}

TurnedBox TileContent::write_file(const std::string& name, const Terrain& terrain, const glm::dvec3& middle) {
    const glm::dvec3 centre(terrain.tile.centre[0], 0, terrain.tile.centre[1]);
    TileSite site(frame_, centre, middle, tolerances_of(terrain.tile.level));
    const auto share_picture = [&](const std::string& key, const std::function<std::string()>& encode) {
        const std::string picture = "plants/" + key + ".png";
        std::unique_lock lock(sharing_);
        const bool is_new = shared_.insert(key).second;
        lock.unlock();
        if (is_new) write_(picture, encode());
        return std::string(up_to_tiles) + picture;
    };
    const glm::dmat3 slopes = frame_.slopes_at(centre + middle);
    const glm::dvec3 stretch(glm::length(slopes[0]), glm::length(slopes[1]), glm::length(slopes[2]));

    std::ostringstream file;
    write_glb_tile(file, terrain,
                   {[&](GltfMesh& mesh) { site.move(mesh); },
                    [&](std::span<GltfInstance> instances, double reach) { site.move(instances, reach); },
                    site.lattice(), share_picture},
                   {.root = world_.levels().size() > 1 ? &world_.root() : nullptr,
                    .is_compact = is_compact_,
                    .stretch = glm::max(stretch / stretch.y, 1e-6)});
    write_(name, file.view());
    return site.box();
}

WrittenTile TileContent::write_tile(const Tile& tile) {
    const std::uint32_t level = tile.key.level;
    Terrain terrain = level == 0 ? world_.root() : world_.load(tile);
    if (level == 0 && world_.levels().size() > 1) take_signs(terrain.markings);
    give_plants_their_meshes(terrain);
    const Bounds bounds = bounds_of(terrain.geometry);
    if (level > 0) add_skirts(terrain, root_ground_, skirt_depth(level));

    const std::string name = tile_stem(tile.key) + ".glb";
    return {name, write_file(name, terrain, {0, (bounds.low[1] + bounds.high[1]) / 2, 0}),
            tile.max_error * frame_.scale().y + tolerances_of(level).error()};
}

std::optional<WrittenTile> TileContent::write_signs() {
    const Terrain& root = world_.root();
    if (world_.levels().size() == 1) return std::nullopt;
    Markings markings = root.markings;
    Terrain signs{.size = root.size, .layers{Layer{}}, .markings = take_signs(markings)};
    if (signs.markings.indices.empty()) return std::nullopt;
    const std::string name = "signs.glb";
    return WrittenTile{name, write_file(name, signs, glm::dvec3(0))};
}

}  // namespace terrabake
