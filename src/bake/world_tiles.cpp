#include "bake/world_tiles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "bake/assets.h"
#include "bake/budget.h"
#include "bake/build_id.h"
#include "bake/defaults.h"
#include "bake/digest.h"
#include "bake/files_read.h"
#include "bake/outline_choice.h"
#include "bake/pipeline.h"
#include "bake/stopwatch.h"
#include "bake/world_memory.h"
#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "core/units.h"
#include "material/border.h"
#include "overlay/contours.h"
#include "world/bake/baker.h"
#include "world/bake/data_edge.h"
#include "world/bake/jobs.h"

namespace terrabake {
namespace {

/// No finer than a forecast deserves.
std::string time_left_in_words(double seconds) {
    const auto rounded_up = [&](double unit) { return static_cast<std::int64_t>(std::ceil(seconds / unit)); };
    if (seconds <= 10) return fmt::format("{} s", std::max<std::int64_t>(rounded_up(1), 1));
    if (seconds <= 90) return fmt::format("{} s", 5 * rounded_up(5));
    if (seconds <= 90 * 60) return fmt::format("{} min", rounded_up(60));
    return fmt::format("{} h {} min", rounded_up(600) / 6, rounded_up(600) % 6 * 10);
}

class TileBake {
public:
    TileBake(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, MaterialCache& materials,
             WorkFolder& folder, BakeReport& report, const Progress& progress)
        : inputs_(inputs),
          recipe_(recipe),
          materials_(materials),
          folder_(folder),
          report_(report),
          remarks_(report.remarks),
          progress_(progress) {}

    void run(const Shard& shard, std::deque<world::Journal>& journals) {
        read_assets();
        open_source();
        const std::string fingerprint = fingerprint_inputs();
        read_overlays();
        report_.seconds.read += clock_.lap();
        naming_file(report_.input, [&] {
            const WorldMemory memory = share_memory(inputs_, recipe_, *source_);
            tbb::task_arena(memory.threads).execute([&] {
                world::Plan plan = make_plan();
                world::Baker baker(plan, remarks_);
                report_.seconds.mesh += clock_.lap();
                const world::JournalHead head{std::string(build_id()), fingerprint,
                                              static_cast<std::uint32_t>(shard.index),
                                              static_cast<std::uint32_t>(shard.count), baker.unit_count()};
                fill(baker, journals.emplace_back(folder_.journal(), head), memory.blocks);
            });
        });
    }

private:
    /// The small files come first, so that a mistake in one is found before the long work.
    void read_assets() {
        progress_("Reading", 0);
        if (recipe_.materials) materials_.get(*recipe_.materials);
        options_.grass_assets = read_grass_assets(recipe_);
        options_.overlays = prepare_overlays(recipe_);
    }

    void open_source() {
        const StreamOptions stream{.memory = world_memory(recipe_), .scratch = folder_.path(), .progress = progress_};
        source_.emplace(inputs_, recipe_.read, region_to_read(recipe_), recipe_.shape, stream, remarks_);
    }

    /// By content, since another machine has other paths and dates.
    std::string fingerprint_inputs() const {
        progress_("Checking the inputs", 0);
        const std::vector<std::filesystem::path> files = files_read_by(inputs_, recipe_, material_files_of(recipe_));
        std::vector<std::string> digests(files.size());
        world::run_jobs(files.size(), [&](std::size_t i) { digests[i] = digest_of(files[i]); });
        // What only the names say, such as where an HGT lies, shows in the frame.
        const ShapedField& overview = source_->overview();
        return fmt::format("{:016x}",
                           stable_hash(fmt::format("{}{} {} {} {} {}", recipe_.settings, fmt::join(digests, " "),
                                                   source_->columns(), source_->rows(), overview.height,
                                                   fmt::join(overview.frame.source.grid.transform, " "))));
    }

    void read_overlays() {
        const ShapedField& overview = source_->overview();
        const auto trace = [&] {
            return world::trace_data_edge(*source_, [&](double done) { progress_("Tracing the data's edge", done); });
        };
        outline_ = choose_outline(recipe_, overview, report_.input, remarks_, trace);
        add_features(options_.overlays, recipe_, overview.frame, remarks_);
    }

    world::Plan make_plan() {
        progress_("Planning the levels", 0);
        const ShapedField& overview = source_->overview();
        Terrain whole{
            .size = {overview.field.width, overview.height, overview.field.depth},
            .grid = {static_cast<std::uint32_t>(source_->columns()), static_cast<std::uint32_t>(source_->rows())},
            .place = overview.place};
        whole.look = choose_look(recipe_, whole, remarks_);
        if (recipe_.contours) {
            whole.contours =
                choose_contours(recipe_.contour_interval, {.size = whole.size, .place = overview.elevations},
                                recipe_.shape.range ? nullptr : &overview.field, remarks_);
        }
        const MaterialSet& chosen = materials_.get(choose_materials(recipe_, overview));
        framed_set_ = with_border_layer(chosen, overview.frame, max_set_layers);
        const MaterialSet& set = framed_set_ ? *framed_set_ : chosen;
        options_.shape = recipe_.shape;
        options_.water = recipe_.water;
        options_.dress = recipe_.dress;
        options_.dress.elevations = overview.elevations;
        if (std::exchange(options_.dress.map_size, std::nullopt)) {
            remarks_.warnings.emplace_back(
                "a world's maps have a texel for each cell, whatever --maps says; set the cells with --resolution");
        }
        options_.drape = recipe_.drape;
        options_.grass = recipe_.grass;
        options_.grass.count = tuft_count(recipe_, tuft_triangle_count(options_.grass_assets), whole, set, remarks_);
        options_.picked_heights = source_->picked_heights();
        world::WorldOptions meshing{
            .effort = recipe_.effort, .base = recipe_.base, .outline = outline_ ? &*outline_ : nullptr};
        if (recipe_.max_error) meshing.max_error = recipe_.max_error->metres(overview.height);
        return {*source_, std::move(whole), meshing, set, std::move(options_), remarks_};
    }

    void fill(world::Baker& baker, world::Journal& journal, std::size_t blocks_at_once) {
        folder_.keep();
        if (journal.replaced_another()) {
            remarks_.warnings.push_back(fmt::format(
                "{} held a bake of other inputs or options, or by another build, so this one started afresh",
                path_text(folder_.path())));
        }
        std::optional<std::size_t> resumed;
        double elapsed = 0;
        const auto show = [&](std::size_t done, std::size_t total) {
            elapsed += clock_.lap();
            if (!resumed) remark_on_resuming(*(resumed = done), total);
            std::string activity = fmt::format("Baking {} tiles", format_count(total));
            if (const auto fresh = static_cast<double>(done - *resumed); fresh >= 4 && done < total) {
                activity += fmt::format(", about {} left",
                                        time_left_in_words(elapsed / fresh * static_cast<double>(total - done)));
            }
            progress_(activity, static_cast<double>(done) / static_cast<double>(std::max<std::size_t>(total, 1)));
        };
        const world::TileSeconds busy = baker.bake(journal, blocks_at_once, show);

        // The stages ran side by side, so each gets its share of the wall time.
        const double sum = busy.read + busy.mesh + busy.pack + busy.dress + busy.encode;
        const double share = sum > 0 ? (elapsed + clock_.lap()) / sum : 0;
        StageSeconds& seconds = report_.seconds;
        seconds.resample += share * busy.read;
        seconds.mesh += share * busy.mesh;
        seconds.pack += share * busy.pack;
        seconds.materials += share * busy.dress;
        seconds.encode += share * busy.encode;
    }

    void remark_on_resuming(std::size_t done, std::size_t total) {
        if (done == 0) return;
        remarks_.inferences.push_back(
            {"resumed", std::to_string(done),
             fmt::format("it resumed from {}, which had {} of the {} tiles", path_text(folder_.path()),
                         format_count(done), format_count(total))});
    }

    const std::vector<std::filesystem::path>& inputs_;
    const Recipe& recipe_;
    MaterialCache& materials_;
    WorkFolder& folder_;
    BakeReport& report_;
    Remarks& remarks_;
    const Progress& progress_;

    Stopwatch clock_;
    WorldDressOptions options_;
    std::optional<ShapedSource> source_;
    std::optional<MaterialSet> framed_set_;
    std::optional<Outline> outline_;
};

}  // namespace

void bake_tiles(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, const Shard& shard,
                MaterialCache& materials, WorkFolder& folder, std::deque<world::Journal>& journals, BakeReport& report,
                const Progress& progress) {
    name_inputs(inputs, report);
    try {
        TileBake(inputs, recipe, materials, folder, report, progress).run(shard, journals);
    } catch (const std::bad_alloc&) {
        throw Error(report.input + ": out of memory; give a lower --memory, and the bake will resume");
    }
}

}  // namespace terrabake
