#include "bake/world_pipeline.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <ostream>
#include <utility>

#include "bake/outputs.h"
#include "bake/stopwatch.h"
#include "bake/world_outputs.h"
#include "bake/world_tiles.h"
#include "core/file_bytes.h"
#include "world/bake/assemble.h"

namespace terrabake {
namespace {

Progress never_empty(const Progress& progress) {
    return progress ? progress : [](std::string_view /*activity*/, double /*fraction*/) {};
}

world::WriteBytes writer_to(std::ostream& out) {
    return [&out](std::span<const std::byte> bytes) {
        out.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    };
}

Terrain write_world_files(std::deque<world::Journal>& journals, const WriteOptions& options, const WorldTarget& target,
                          BakeReport& report, const Progress& progress) {
    Stopwatch clock;
    world::Assembled assembled;
    const auto write = [&](OutputFiles& files, const std::filesystem::path& path) {
        const std::string activity = "Writing " + path_text(path.filename());
        return files.write(path, [&](std::ostream& out) {
            assembled = world::assemble(journals, writer_to(out), [&](double done) { progress(activity, done); });
        });
    };
    std::vector<Output> others;
    for (const Output& output : target.outputs) {
        if (output.format == Format::tbk) {
            report.outputs.push_back({path_text(output.path), write(target.files, output.path)});
        } else {
            others.push_back(output);
        }
    }
    // An output has no name until all are published, so the others are made from a copy.
    if (!others.empty() || target.outputs.empty()) {
        OutputFiles copy({target.folder.world()}, {});
        write(copy, target.folder.world());
        copy.publish();
    }
    report.seconds.write += clock.lap();
    if (!others.empty()) {
        write_world_outputs(World(target.folder.world()), others, std::nullopt, options, target.files, report,
                            progress);
    }
    report.figures = measure_world_parts(assembled.root, assembled.summary, assembled.levels, assembled.tiles);
    return std::move(assembled.root);
}

}  // namespace

Terrain bake_world_files(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe,
                         MaterialCache& materials, const WorldTarget& target, BakeReport& report,
                         const Progress& progress) {
    std::deque<world::Journal> journals;
    bake_tiles(inputs, recipe, {}, materials, target.folder, journals, report, never_empty(progress));
    return write_world_files(journals, recipe.write, target, report, never_empty(progress));
}

void bake_world_part(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, const Shard& shard,
                     MaterialCache& materials, const WorldTarget& target, BakeReport& report,
                     const Progress& progress) {
    std::deque<world::Journal> journals;
    bake_tiles(inputs, recipe, shard, materials, target.folder, journals, report, never_empty(progress));
    Stopwatch clock;
    const std::filesystem::path& path = target.outputs.front().path;
    const std::uint64_t bytes =
        target.files.write(path, [&](std::ostream& out) { journals.front().write_part(writer_to(out)); });
    report.outputs.push_back({path_text(path), bytes});
    report.seconds.write += clock.lap();
}

void merge_world(const std::vector<std::filesystem::path>& parts, const WriteOptions& options,
                 const WorldTarget& target, BakeReport& report, const Progress& progress) {
    report.input = path_text(parts.front());
    std::ranges::transform(parts, std::back_inserter(report.inputs), path_text);
    const Progress show = never_empty(progress);
    Stopwatch clock;
    std::deque<world::Journal> journals;
    for (const std::filesystem::path& part : parts) {
        show("Checking the parts", static_cast<double>(journals.size()) / static_cast<double>(parts.size()));
        journals.emplace_back(part);
    }
    world::check_parts(journals);
    report.seconds.read += clock.lap();
    write_world_files(journals, options, target, report, show);
}

}  // namespace terrabake
