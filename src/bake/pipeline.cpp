#include "bake/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>

#include "bake/budget.h"
#include "bake/stopwatch.h"
#include "core/file_bytes.h"
#include "core/geometry.h"
#include "core/units.h"
#include "mesh/base.h"
#include "mesh/keep.h"
#include "mesh/pack.h"
#include "tbk/writer.h"

namespace terrabake {
namespace {

/// Runs `work`, and names `file` in an Error from a stage that knows nothing of files.
template <class Work>
auto naming_file(const std::filesystem::path& file, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        if (std::string_view(error.what()).starts_with(path_text(file) + ":")) throw;
        throw Error(fmt::format("{}: {}", path_text(file), error.what()), error.kind());
    } catch (const std::bad_alloc&) {
        throw Error(path_text(file) + ": out of memory; use a smaller input, a lower --resolution or fewer triangles");
    }
}

/// One terrain on its way through the stages. Each stage gives up what the later ones do not need.
class Bake {
public:
    Bake(const Recipe& recipe, BakeReport& report, const Progress& progress)
        : recipe_(recipe), remarks_(report.remarks), seconds_(report.seconds), progress_(progress) {}

    Terrain run(const std::filesystem::path& input, const MaterialSet* materials) {
        Source source = read(input);
        return naming_file(input, [&] {
            MeshResult mesh = recipe_.mesh == MeshKind::keep ? keep(std::move(source)) : triangulate(std::move(source));
            if (materials == nullptr) field_.reset();
            pack(std::move(mesh));
            if (materials != nullptr) {
                dress(*materials);
                grow(*materials);
            }
            return std::move(terrain_);
        });
    }

private:
    void announce(std::string_view activity, double fraction = 0) const {
        if (progress_) progress_(activity, fraction);
    }

    Source read(const std::filesystem::path& input) {
        announce("Reading");
        // The small files come first, so that a mistake in one is found before the long work.
        if (recipe_.grass.count > 0) {
            if (recipe_.grass_mask) assets_.mask = read_picture(*recipe_.grass_mask);
            if (recipe_.grass_mesh) assets_.tuft = read_tuft(*recipe_.grass_mesh);
            if (recipe_.grass_texture) assets_.texture = read_picture(*recipe_.grass_texture);
        }
        Source source = naming_file(input, [&] { return read_source(input, recipe_.read, remarks_); });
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
    Remarks& remarks_;
    StageSeconds& seconds_;
    const Progress& progress_;
    Stopwatch clock_;
    GrassAssets assets_;
    std::optional<Heightfield> field_;
    Terrain terrain_;
};

}  // namespace

std::vector<std::filesystem::path> files_read_by(const std::filesystem::path& input, const Recipe& recipe,
                                                 const std::vector<std::filesystem::path>& material_files) {
    std::vector<std::filesystem::path> files = companion_files(input);
    files.insert(files.begin(), input);
    files.insert(files.end(), material_files.begin(), material_files.end());
    for (const auto& file : {recipe.grass_mask, recipe.grass_mesh, recipe.grass_texture}) {
        if (file) files.push_back(*file);
    }
    return files;
}

bool needs_dressing(const std::vector<Output>& outputs) {
    return std::ranges::any_of(
        outputs, [](const Output& output) { return output.format != Format::obj && output.format != Format::stl; });
}

void check_outputs(const std::vector<Output>& outputs, const Recipe& recipe) {
    if (recipe.dress.maps && recipe.mesh != MeshKind::keep) return;
    for (const Output& output : outputs) {
        if (output.format != Format::normal_map && output.format != Format::weight_map) continue;
        throw Error(fmt::format("{}: {} bakes no maps; leave out one or the other", path_text(output.path),
                                recipe.dress.maps ? "--mesh keep" : "--maps off"),
                    Error::Kind::usage);
    }
}

Terrain bake_terrain(const std::filesystem::path& input, const Recipe& recipe, const MaterialSet* materials,
                     BakeReport& report, const Progress& progress) {
    report.input = path_text(input);
    return Bake(recipe, report, progress).run(input, materials);
}

void write_outputs(const Terrain& terrain, const std::vector<Output>& outputs, bool glb_plain, OutputFiles& files,
                   BakeReport& report, const Progress& progress) {
    Stopwatch clock;
    std::vector<std::byte> encoded;
    const bool size_is_unknown = !terrain.layers.empty() && report.figures.file.total_bytes == 0;
    if (size_is_unknown || std::ranges::count(outputs, Format::tbk, &Output::format) != 0) {
        if (progress) progress("Compressing", 0);
        encoded = naming_file(report.input, [&] { return encode_tbk(terrain, &report.figures.file); });
    }
    report.figures = measure_terrain(terrain, report.figures.file);
    report.seconds.encode += clock.lap();

    for (const Output& output : outputs) {
        if (progress) progress("Writing " + path_text(output.path.filename()), 0);
        const std::uint64_t bytes = files.write(output.path, [&](std::ostream& out) {
            if (output.format == Format::tbk) return write_bytes(out, encoded);
            naming_file(report.input, [&] { write_format(out, output.format, terrain, glb_plain, report.remarks); });
        });
        report.outputs.push_back({path_text(output.path), bytes});
    }
    report.seconds.write += clock.lap();
}

}  // namespace terrabake
