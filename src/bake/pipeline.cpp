#include "bake/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <iterator>

#include "bake/budget.h"
#include "bake/naming_file.h"
#include "bake/stopwatch.h"
#include "core/file_bytes.h"
#include "core/geometry.h"
#include "core/units.h"
#include "mesh/base.h"
#include "mesh/keep.h"
#include "mesh/pack.h"

namespace terrabake {
namespace {

/// One terrain on its way through the stages. Each stage gives up what the later ones do not need.
class Bake {
public:
    Bake(const Recipe& recipe, MaterialCache* materials, BakeReport& report, const Progress& progress)
        : recipe_(recipe),
          materials_(materials),
          remarks_(report.remarks),
          seconds_(report.seconds),
          progress_(progress) {}

    Terrain run(const std::vector<std::filesystem::path>& inputs) {
        read_assets();
        Source source = read(inputs);
        return naming_file(path_text(inputs.front()), [&] {
            MeshResult mesh = recipe_.mesh == MeshKind::keep ? keep(std::move(source)) : triangulate(std::move(source));
            if (materials_ == nullptr) field_.reset();
            pack(std::move(mesh));
            if (materials_ != nullptr) {
                const MaterialSet& materials = materials_->get(recipe_.materials.value_or("alpine"));
                dress(materials);
                grow(materials);
            }
            return std::move(terrain_);
        });
    }

private:
    void announce(std::string_view activity, double fraction = 0) const {
        if (progress_) progress_(activity, fraction);
    }

    /// The small files come first, so that a mistake in one is found before the long work.
    void read_assets() {
        announce("Reading");
        if (materials_ != nullptr && recipe_.materials) materials_->get(*recipe_.materials);
        seconds_.materials += clock_.lap();
        if (recipe_.grass.count == 0) return;
        if (recipe_.grass_mask) assets_.mask = read_picture(*recipe_.grass_mask);
        if (recipe_.grass_mesh) assets_.tuft = read_tuft(*recipe_.grass_mesh);
        if (recipe_.grass_texture) assets_.texture = read_picture(*recipe_.grass_texture);
    }

    Source read(const std::vector<std::filesystem::path>& inputs) {
        Source source =
            naming_file(path_text(inputs.front()), [&] { return read_source(inputs.front(), recipe_.read, remarks_); });
        seconds_.read += clock_.lap();
        return source;
    }

    MeshResult keep(Source source) {
        const SourceMesh shaped = shape_mesh(std::move(source), recipe_.shape, remarks_);
        seconds_.resample += clock_.lap();

        announce("Meshing");
        MeshResult mesh = mesh_keep(shaped, recipe_.max_triangles);
        seconds_.mesh += clock_.lap();

        glm::dvec3 low = shaped.positions.at(shaped.triangles.at(0)[0]);
        glm::dvec3 high = low;
        for (const Triangle& triangle : shaped.triangles) {
            for (const std::uint32_t corner : triangle) {
                low = glm::min(low, shaped.positions[corner]);
                high = glm::max(high, shaped.positions[corner]);
            }
        }
        terrain_.size = {high.x - low.x, high.y - low.y, high.z - low.z};
        return mesh;
    }

    MeshResult triangulate(Source source) {
        announce("Resampling");
        ShapedField shaped = shape_field(std::move(source), recipe_.shape, remarks_);
        const Heightfield& field = field_.emplace(std::move(shaped.field));
        terrain_.place = std::move(shaped.place);
        terrain_.size = {field.width, shaped.height, field.depth};
        terrain_.grid = {static_cast<std::uint32_t>(field.columns), static_cast<std::uint32_t>(field.rows)};
        seconds_.resample += clock_.lap();

        announce("Meshing");
        const MeshOptions options = mesh_options(shaped.height);
        warn_of_tile_seams(options);
        MeshResult mesh = recipe_.mesh == MeshKind::grid ? mesh_grid(field, shaped.height, options)
                                                         : mesh_adaptive(field, shaped.height, options);
        if (const double bound = options.max_error.value_or(0); bound > 0 && mesh.max_error > bound) {
            throw Error(
                fmt::format("--max-error {} is finer than heights are stored, which leaves up to {}; allow more than "
                            "that, or give --max-error 0mm for the finest there is",
                            format_length(bound), format_length(mesh.max_error)));
        }
        seconds_.mesh += clock_.lap();
        return mesh;
    }

    MeshOptions mesh_options(double height) const {
        MeshOptions options;
        if (recipe_.max_error) options.max_error = recipe_.max_error->metres(height);
        options.max_triangles = triangle_cap(recipe_, tuft_triangles());
        options.with_base = recipe_.base.has_value();
        options.shared_rim = recipe_.shape.range.has_value();
        options.effort = recipe_.effort;
        if (progress_) options.progress = [this](double fraction) { announce("Meshing", fraction); };
        return options;
    }

    void warn_of_tile_seams(const MeshOptions& options) {
        if (!recipe_.shape.range) return;
        if (recipe_.mesh == MeshKind::adaptive && options.max_triangles) {
            remarks_.warnings.push_back(fmt::format(
                "neighbouring tiles may not match at their edges under {} triangle cap; give them one --max-error "
                "and no --max-triangles",
                recipe_.max_triangles ? "a" : "the default"));
        }
        if (recipe_.shape.blur > 0) {
            remarks_.warnings.emplace_back(
                "neighbouring tiles may not match at their edges with --blur; blur the whole map before cutting it");
        }
    }

    void pack(MeshResult mesh) {
        announce("Making strips");
        terrain_.mesh_kind = recipe_.mesh;
        terrain_.height_step = mesh.height_step;
        terrain_.max_error = mesh.max_error;
        terrain_.rms_error = mesh.rms_error;
        terrain_.error_is_estimate = mesh.error_is_estimate;
        terrain_.geometry = pack_geometry(std::move(mesh.mesh));
        if (recipe_.base) add_base(terrain_.geometry, *recipe_.base);
        seconds_.pack += clock_.lap();
    }

    void dress(const MaterialSet& materials) {
        announce("Baking materials");
        dress_terrain(terrain_, field(), materials, recipe_.dress);
        seconds_.materials += clock_.lap();
    }

    void grow(const MaterialSet& materials) {
        GrassOptions options = recipe_.grass;
        options.count = tuft_count(recipe_, tuft_triangles(), triangle_count(terrain_.geometry));
        if (options.count == 0 && recipe_.grass.count > 0) {
            remarks_.inferences.push_back({"grass", "0", "a plain GLB has no triangles left for grass", "--grass"});
        }
        announce("Growing grass");
        const GrassSuitability suitability =
            grass_suitability(terrain_, field(), materials, options.seed, recipe_.dress.shared_scale);
        terrain_.grass = grow_grass(terrain_, suitability, options, assets_, remarks_);
        if (assets_.texture || options.colours != GrassOptions{}.colours) match_turf_to_tufts(terrain_);
        seconds_.grass += clock_.lap();
    }

    const Heightfield* field() const { return field_ ? &*field_ : nullptr; }
    std::size_t tuft_triangles() const { return tuft_triangle_count(assets_); }

    const Recipe& recipe_;
    MaterialCache* materials_;
    Remarks& remarks_;
    StageSeconds& seconds_;
    const Progress& progress_;
    Stopwatch clock_;
    GrassAssets assets_;
    std::optional<Heightfield> field_;
    Terrain terrain_;
};

}  // namespace

std::vector<std::filesystem::path> material_files_of(const Recipe& recipe) {
    return recipe.materials ? material_set_files(*recipe.materials) : std::vector<std::filesystem::path>{};
}

std::vector<std::filesystem::path> files_read_by(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe,
                                                 const std::vector<std::filesystem::path>& material_files) {
    std::vector<std::filesystem::path> files;
    const auto add_with_companions = [&](const std::filesystem::path& file) {
        files.push_back(file);
        std::ranges::copy(companion_files(file), std::back_inserter(files));
    };
    std::ranges::for_each(inputs, add_with_companions);
    files.insert(files.end(), material_files.begin(), material_files.end());
    for (const auto& file : {recipe.grass_mask, recipe.grass_mesh, recipe.grass_texture}) {
        if (file) files.push_back(*file);
    }
    return files;
}

Terrain bake_terrain(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, MaterialCache* materials,
                     BakeReport& report, const Progress& progress) {
    if (inputs.empty()) throw Error("a bake needs an input; give a heightmap or an OBJ", Error::Kind::usage);
    report.input = path_text(inputs.front());
    std::ranges::transform(inputs, std::back_inserter(report.inputs), path_text);
    return Bake(recipe, materials, report, progress).run(inputs);
}

}  // namespace terrabake
