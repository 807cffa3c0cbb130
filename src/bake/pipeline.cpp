#include "bake/pipeline.h"

#include <algorithm>
#include <functional>
#include <glm/common.hpp>
#include <new>
#include <optional>
#include <string>
#include <utility>

#include "bake/assets.h"
#include "bake/budget.h"
#include "bake/defaults.h"
#include "bake/meshing.h"
#include "bake/outline_choice.h"
#include "bake/stopwatch.h"
#include "bake/threads.h"
#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "field/mesh_occlusion.h"
#include "material/border.h"
#include "mesh/base.h"
#include "mesh/keep.h"
#include "mesh/pack.h"
#include "overlay/clearing.h"
#include "overlay/contours.h"
#include "overlay/emboss.h"
#include "overlay/markings.h"
#include "overlay/water.h"
#include "place/drape.h"
#include "place/earth.h"
#include "scatter/species.h"

namespace terrabake {
namespace {

// A grid of up to this many is mostly meshed as one square.
constexpr std::size_t samples_for_one_thread = 129 * 129;

glm::dvec3 extent_of(const SourceMesh& mesh) {
    glm::dvec3 low = mesh.positions.at(mesh.triangles.at(0)[0]);
    glm::dvec3 high = low;
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t corner : triangle) {
            low = glm::min(low, mesh.positions[corner]);
            high = glm::max(high, mesh.positions[corner]);
        }
    }
    return high - low;
}

/// One terrain on its way through the stages. Each stage gives up what the later ones do not need.
class Bake {
public:
    Bake(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, Stages stages,
         MaterialCache& materials, BakeReport& report, const Progress& progress)
        : inputs_(inputs),
          recipe_(recipe),
          stages_(stages),
          materials_(materials),
          report_(report),
          remarks_(report.remarks),
          progress_(progress) {}

    Terrain run(Heightfield* samples) {
        StageSeconds& seconds = report_.seconds;
        stage("Reading", &Bake::read_assets, seconds.materials);
        stage("Reading", &Bake::read, seconds.read);
        naming_file(report_.input, [&] { stage("Resampling", &Bake::shape, seconds.resample); });
        stage("Reading", &Bake::read_overlays, seconds.read);
        naming_file(report_.input, [&] {
            stage("Finding water", &Bake::find_seas_and_lakes, seconds.resample);
            stage("Resampling", &Bake::raise_overlays, seconds.resample);
            mesh_and_pack();
            if (stages_ == Stages::mesh) return;
            stage("Filling water", &Bake::fill_water, seconds.materials);
            if (stages_ == Stages::water) return;
            stage("Baking materials", &Bake::finish_dressing, seconds.materials);
            stage("Marking", &Bake::mark, seconds.materials);
            stage("Scattering", &Bake::scatter, seconds.grass);
            stage("Growing grass", &Bake::grow, seconds.grass);
        });
        if (samples != nullptr) *samples = std::move(shaped_.field);
        return std::move(terrain_);
    }

private:
    void stage(std::string_view activity, void (Bake::*work)(), double& seconds) {
        if (progress_) progress_(activity, 0);
        Stopwatch clock;
        (this->*work)();
        seconds += clock.lap();
    }

    /// The small files come first, so that a mistake in one is found before the long work.
    void read_assets() {
        if (stages_ != Stages::mesh && recipe_.materials) materials_.get(*recipe_.materials);
        assets_ = read_grass_assets(recipe_);
        overlays_ = prepare_overlays(recipe_);
    }

    void read() { source_ = read_region(inputs_, recipe_.read, region_to_read(recipe_), remarks_); }

    void shape() {
        terrain_.mesh_kind = recipe_.mesh;
        if (is_kept()) {
            kept_ = shape_mesh(std::move(source_), recipe_.shape, remarks_, &shaped_.frame);
            const glm::dvec3 extent = extent_of(kept_);
            terrain_.size = {extent.x, extent.y, extent.z};
        } else {
            const ShapeOptions options = choose_shape(recipe_, source_, remarks_);
            shaped_ = shape_on_earth(std::move(source_), options, remarks_);
            const Heightfield& field = shaped_.field;
            terrain_.size = {field.width, shaped_.height, field.depth};
            terrain_.grid = {static_cast<std::uint32_t>(field.columns), static_cast<std::uint32_t>(field.rows)};
            terrain_.place = shaped_.place;
        }
        if (stages_ != Stages::mesh && recipe_.shape.border > 0) {
            framed_set_ = with_border_layer(material_set(), shaped_.frame,
                                            recipe_.write.tbk_version == 1 ? max_layers : max_set_layers);
        }
        if (stages_ == Stages::all) terrain_.look = choose_look(recipe_, terrain_, remarks_);
    }

    void read_overlays() {
        outline_ = choose_outline(recipe_, shaped_, report_.input, remarks_);
        add_features(overlays_, recipe_, shaped_.frame, remarks_);
        if (recipe_.drape && stages_ == Stages::all)
            terrain_.drape = read_drape(*recipe_.drape, shaped_.frame, remarks_);
    }

    /// Even for a bare mesh, since it levels a sea that was stored as voids.
    void find_seas_and_lakes() {
        water_ = choose_water(recipe_, terrain_, remarks_);
        if (!is_kept()) bodies_ = find_water(shaped_, recipe_.shape, water_, remarks_);
    }

    void raise_overlays() {
        const bool is_tile = recipe_.shape.range.has_value();
        if (recipe_.contours) {
            const Terrain measured{.size = terrain_.size, .place = shaped_.elevations};
            terrain_.contours =
                choose_contours(recipe_.contour_interval, measured, is_tile ? nullptr : field(), remarks_);
        }
        if (!recipe_.emboss) return;
        const double top = emboss(shaped_.field, *recipe_.emboss, overlays_, terrain_, outline(), remarks_);
        if (!is_tile) terrain_.size[1] = shaped_.height = std::max(shaped_.height, top);
    }

    void mesh() {
        if (is_kept()) {
            mesh_ = mesh_keep(std::exchange(kept_, {}), recipe_.max_triangles);
            return;
        }
        const std::size_t reserved =
            water_allowance(recipe_, bodies_, outline_.has_value()) + marking_triangles(overlays_, terrain_);
        const std::optional<std::size_t> cap = triangle_cap(recipe_, tuft_triangles(), reserved);
        mesh_ = mesh_field(shaped_, outline(), recipe_, cap, remarks_, progress_);
        if (stages_ == Stages::mesh) shaped_ = {};
    }

    /// Materials need only the grid, unless there is water, whose edge follows the mesh's.
    void dress_beside(const std::function<void()>& work) {
        const bool needs_mesh = is_kept() || !bodies_.levels.heights.empty();
        if (stages_ != Stages::all || needs_mesh || !has_spare_threads()) return work();
        Stopwatch waiting;
        run_beside(
            [&] {
                work();
                waiting.lap();
            },
            [&] {
                const bool has_own_sea = !material_set().sea_level.empty();
                if (!has_own_sea) start_dressing();
            });
        report_.seconds.materials += waiting.lap();
    }

    void mesh_and_pack() {
        // With no maps, materials are too little work to take a thread from a mesher that can use it.
        const bool meshes_alone = !recipe_.dress.maps && shaped_.field.heights.size() > samples_for_one_thread;
        if (meshes_alone) stage("Meshing", &Bake::mesh, report_.seconds.mesh);
        dress_beside([&] {
            if (!meshes_alone) stage("Meshing", &Bake::mesh, report_.seconds.mesh);
            stage("Making strips", &Bake::pack, report_.seconds.pack);
        });
    }

    void pack() {
        terrain_.height_step = mesh_.height_step;
        terrain_.max_error = mesh_.max_error;
        terrain_.rms_error = mesh_.rms_error;
        terrain_.error_is_estimate = mesh_.error_is_estimate;
        terrain_.geometry = pack_geometry(std::move(mesh_.mesh));
        if (recipe_.base) add_base(terrain_.geometry, *recipe_.base);
        if (recipe_.emboss) check_embossed_mesh(terrain_, *recipe_.emboss, remarks_);
    }

    void fill_water() {
        terrain_.water =
            make_water(terrain_, field(), std::move(bodies_), water_, material_set(), dress_options(), remarks_);
    }

    void start_dressing() { rest_of_dressing_ = begin_dressing(terrain_, field(), material_set(), dress_options()); }

    void finish_dressing() {
        if (!rest_of_dressing_) start_dressing();
        std::exchange(rest_of_dressing_, nullptr)(&remarks_);
        if (is_kept() && recipe_.write.tbk_version > 1) terrain_.vertex_occlusion = mesh_occlusion(terrain_.geometry);
    }

    void mark() { terrain_.markings = make_markings(overlays_, terrain_, remarks_); }

    void scatter() { terrain_.scatter = scatter_species(terrain_, field(), material_set(), dress_options(), remarks_); }

    void grow() {
        GrassOptions options = recipe_.grass;
        options.count = tuft_count(recipe_, tuft_triangles(), terrain_, material_set(), remarks_);
        const GrassSuitability suitability = options.count > 0 ? find_grassy_ground(options) : GrassSuitability();
        terrain_.grass = grow_grass(terrain_, suitability, options, assets_, remarks_);
        if (options.count > 0) terrain_.grass_cover = make_grass_cover(terrain_, suitability, options, assets_);
        if (assets_.texture || options.colours != GrassOptions{}.colours) match_turf_to_tufts(terrain_);
        // A set's own sea is painted by one of its layers too, which is all that format 1 can show.
        if (recipe_.write.tbk_version == 1) terrain_.water = {};
    }

    GrassSuitability find_grassy_ground(const GrassOptions& options) const {
        return [clearing = Clearing(terrain_, tuft_height_for(terrain_, options)),
                by_materials = grass_suitability(terrain_, field(), material_set(), options.seed,
                                                 recipe_.dress.shared_scale, shaped_.elevations)](
                   const glm::vec3& position, const Ground::Point& ground) {
            return clearing.covers(position.x, position.z) ? 0 : by_materials(position, ground);
        };
    }

    DressOptions dress_options() const {
        DressOptions options = recipe_.dress;
        options.elevations = shaped_.elevations;
        return options;
    }

    const MaterialSet& material_set() const {
        return framed_set_ ? *framed_set_ : materials_.get(choose_materials(recipe_, shaped_));
    }

    bool is_kept() const { return recipe_.mesh == MeshKind::keep; }
    const Heightfield* field() const { return is_kept() ? nullptr : &shaped_.field; }
    const Outline* outline() const { return outline_ ? &*outline_ : nullptr; }
    std::size_t tuft_triangles() const { return tuft_triangle_count(assets_); }

    const std::vector<std::filesystem::path>& inputs_;
    const Recipe& recipe_;
    Stages stages_;
    MaterialCache& materials_;
    BakeReport& report_;
    Remarks& remarks_;
    const Progress& progress_;

    GrassAssets assets_;
    Source source_;
    SourceMesh kept_;
    ShapedField shaped_;  ///< Of a kept mesh, only the frame.
    std::optional<MaterialSet> framed_set_;
    std::optional<Outline> outline_;
    Overlays overlays_;
    WaterOptions water_;
    WaterBodies bodies_;
    MeshResult mesh_;
    std::function<void(Remarks*)> rest_of_dressing_;
    Terrain terrain_;
};

}  // namespace

void name_inputs(const std::vector<std::filesystem::path>& inputs, BakeReport& report) {
    if (inputs.empty()) throw Error("a bake needs an input; give a heightmap or an OBJ", Error::Kind::usage);
    report.input = path_text(inputs.front());
    std::ranges::transform(list_inputs(inputs), std::back_inserter(report.inputs), path_text);
}

Terrain bake_terrain(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, Stages stages,
                     MaterialCache& materials, BakeReport& report, const Progress& progress, Heightfield* samples) {
    name_inputs(inputs, report);
    try {
        return Bake(inputs, recipe, stages, materials, report, progress).run(samples);
    } catch (const std::bad_alloc&) {
        throw out_of_memory(report.input);
    }
}

}  // namespace terrabake
