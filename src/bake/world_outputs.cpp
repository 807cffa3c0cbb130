#include "bake/world_outputs.h"

#include <algorithm>

#include "bake/outputs.h"
#include "bake/stopwatch.h"
#include "bake/tileset_output.h"
#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "world/export/level.h"
#include "write/exports.h"
#include "write/preview/preview.h"

namespace terrabake {
namespace {

void write_world_picture(const World& world, const std::filesystem::path& path, OutputFiles& files,
                         BakeReport& report) {
    const Image picture =
        naming_file(report.input, [&] { return render_preview(world, {}, {}, &report.remarks.warnings); });
    report.outputs.push_back({path_text(path), files.write(path, [&](std::ostream& out) { write_png(out, picture); })});
}

Terrain terrain_for(const World& world, const std::vector<Output>& outputs, std::optional<std::uint32_t> level,
                    const WriteOptions& options, bool wants_figures, BakeReport& report, const Progress& progress) {
    const bool needs_all = wants_figures || stages_for(outputs, options) == Stages::all;
    return naming_file(report.input, [&] {
        return level_terrain(world, level ? *level : default_level(world, report.remarks),
                             needs_all ? LevelContent::all : LevelContent::mesh, report.remarks, [&](double fraction) {
                                 if (progress) progress("Reading tiles", fraction);
                             });
    });
}

}  // namespace

void write_world_outputs(const World& world, const std::vector<Output>& outputs, std::optional<std::uint32_t> level,
                         const WriteOptions& options, OutputFiles& files, BakeReport& report, const Progress& progress,
                         bool wants_figures) {
    if (level) naming_file(report.input, [&] { check_level(world, *level); });
    if (world.levels().size() == 1) {
        write_outputs(world.root(), outputs, options, files, report, progress);
        if (wants_figures) add_figures(world.root(), report);
        return;
    }

    // The level comes first, since it may be refused.
    const auto takes_all_levels = [&](const Output& output) {
        return output.format == Format::tileset || (output.format == Format::png && !level);
    };
    std::vector<Output> of_one_level = outputs;
    std::erase_if(of_one_level, takes_all_levels);
    if (!of_one_level.empty()) {
        Stopwatch clock;
        const Terrain terrain = terrain_for(world, of_one_level, level, options, wants_figures, report, progress);
        report.seconds.read += clock.lap();
        write_outputs(terrain, of_one_level, options, files, report, progress);
        if (wants_figures) add_figures(terrain, report);
    } else if (wants_figures) {
        report.figures = naming_file(report.input, [&] { return measure_world(world); });
    }

    Stopwatch clock;
    for (const Output& output : outputs) {
        if (output.format == Format::tileset) {
            write_tileset_output(world, output.path, level, options, files, report, progress);
        } else if (takes_all_levels(output)) {
            write_world_picture(world, output.path, files, report);
        }
    }
    report.seconds.write += clock.lap();
}

}  // namespace terrabake
