#include "world/bake/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/units.h"
#include "mesh/base.h"
#include "mesh/cut/cut_tile.h"
#include "mesh/height_lattice.h"
#include "mesh/pack.h"
#include "terrabake/error.h"
#include "world/bake/bounds.h"

namespace terrabake::world {
namespace {

constexpr int usual_tile_cells = 256;
constexpr int least_block_side = 1024;

/// Past this, a family of four would take most of a headset's triangles, and tiles are made smaller.
constexpr double most_finest_tile_triangles = 14'000;

}  // namespace

int block_side(const ShapedSource& source, int tile_cells) {
    return std::max(least_block_side, tile_cells * source.overview_step() / 2);
}

Plan::Plan(const ShapedSource& source, Terrain whole, const WorldOptions& options, const MaterialSet& set,
           WorldDressOptions dress, Remarks& remarks)
    : source_(source),
      whole_(std::move(whole)),
      options_(options),
      overview_(source.overview()),
      lattice_height_(HeightLattice(overview_.field, overview_.height, 0).height()),
      tree_({source.columns() - 1, source.rows() - 1}, usual_tile_cells),
      footprint_(tree_, options.outline, {whole_.size[0], whole_.size[2]}) {
    if (!footprint_.has({})) throw Error("the outline leaves nothing of the terrain; give one that covers some of it");
    const double finest_bound = choose_finest_bound(remarks);
    const Forecast forecast(
        tree_, footprint_, overview_.field, [&](const TileKey& key) { return field_of(key); }, lattice_height_,
        options.effort);
    const double density = forecast.triangles_a_cell(forecast.probes(tree_.finest()), finest_bound);
    if (tree_.finest() > 0 && density * usual_tile_cells * usual_tile_cells > most_finest_tile_triangles) {
        tree_ = Quadtree(tree_.cells(), usual_tile_cells / 2);
        footprint_ = Footprint(tree_, options.outline, {whole_.size[0], whole_.size[2]});
    }

    dress.tile_cells = tree_.tile_cells();
    dress.levels = static_cast<int>(tree_.finest()) + 1;
    dresser_.emplace(whole_, overview_, set, std::move(dress), remarks);
    upper_levels_.emplace(overview_.field, source.overview_step(), tree_.cells(), 2 * tree_.stride(block_level()));
    bounds_ = forecast.bounds(finest_bound, density);
}

double Plan::choose_finest_bound(Remarks& remarks) const {
    const double least = HeightLattice(overview_.field, lattice_height_, 0).least_bound();
    if (const std::optional<double> given = options_.max_error) {
        if (*given == 0 || *given >= least || overview_.height == 0) return std::max(*given, least);
        throw Error(fmt::format(
            "--max-error {} is finer than heights are stored; give {} or more, or 0mm for the finest there is",
            length_argument(*given), length_argument(least, Rounding::up)));
    }
    const double cell = std::min(cell_size().x, cell_size().y);
    const double unseen = std::max(unseen_error(cell, lattice_height_, source_.height_level()), least);
    // As it is reported, so that giving it back bakes the same world.
    const std::string text = length_argument(unseen, Rounding::up);
    const double bound = parse_length(text);
    remarks.inferences.push_back(
        {"max_error", format_number(bound, 6),
         fmt::format("the finest level keeps within {}, for cells of {}", format_length(bound), format_length(cell)),
         "--max-error"});
    return bound;
}

glm::dvec2 Plan::cell_size() const {
    return glm::dvec2(whole_.size[0], whole_.size[2]) / glm::dvec2(tree_.cells());
}

std::uint32_t Plan::block_level() const {
    std::uint32_t level = 0;
    while (tree_.tile_side(level) > block_side(source_, tree_.tile_cells())) ++level;
    return level;
}

Pyramid Plan::read(const TileKey& key) const {
    const auto read_samples = [&](const SampleBox& box) {
        ShapedWindow window = source_.read(box.first.x, box.first.y, box.samples().x, box.samples().y);
        if (dresser_) dresser_->level_voids(window.field, window.voids, box.first.x, box.first.y);
        return std::move(window.field.heights);
    };
    return {read_samples, tree_.cells(), tree_.box_of(key), tree_.stride(key.level), &WorldDresser::apron};
}

Heightfield Plan::field_of(const TileKey& key) const {
    const int stride = tree_.stride(key.level);
    if (key.level < block_level()) return tile_field(tree_, key, upper_levels_->at(stride), cell_size());
    return tile_field(tree_, key, read(key).at(stride), cell_size());
}

MeshResult Plan::mesh(const TileKey& key, const Heightfield& field) const {
    const double bound = bounds_[key.level];
    MeshResult whole =
        mesh_adaptive(field, lattice_height_, {.max_error = bound, .shared_rim = true, .effort = options_.effort});
    std::optional<cut::Rings> rings = footprint_.rings_of(key);
    if (!rings) return whole;
    std::optional<Mesh> inside = cut_tile(field, lattice_height_, bound, whole, std::move(*rings));
    if (!inside) inside = cut_tile(field, lattice_height_, bound, whole, footprint_.speck_of(key));
    return {std::move(inside.value()), whole.height_step};
}

Terrain Plan::pack(const TileKey& key, MeshResult mesh) const {
    const SampleBox box = tree_.box_of(key);
    const glm::dvec2 size = glm::dvec2(box.cells()) * cell_size();
    const glm::dvec2 centre = glm::dvec2(box.first + box.last - tree_.cells()) * cell_size() / 2.0;
    const glm::uvec2 samples = tree_.cells_of(key) + 1;
    Terrain tile = key.level == 0 ? whole_
                                  : Terrain{.size = {size.x, whole_.size[1], size.y},
                                            .grid = {samples.x, samples.y},
                                            .tile = {key.level, {centre.x, centre.y}}};
    tile.height_step = mesh.height_step;
    tile.geometry = pack_geometry(std::move(mesh.mesh));
    if (options_.base) add_base(tile.geometry, *options_.base, footprint_.open_sides(key));
    return tile;
}

}  // namespace terrabake::world
