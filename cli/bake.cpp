#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "bake/depfile.h"
#include "bake/files_read.h"
#include "bake/outputs.h"
#include "bake/pipeline.h"
#include "bake/threads.h"
#include "bake/world_pipeline.h"
#include "command.h"
#include "console.h"
#include "long_progress.h"
#include "parse.h"
#include "shared_flags.h"
#include "summary.h"

namespace terrabake::cli {
namespace {

struct BakeRequest {
    std::vector<std::filesystem::path> inputs;
    Recipe recipe;
    std::vector<Output> outputs;
    std::optional<std::filesystem::path> config;
    std::optional<std::filesystem::path> depfile;
    std::optional<Shard> shard;
    std::optional<int> threads;
    bool json = false;
    bool quiet = false;
};

/// The flags over the --config file's keys.
SettingsTable gather_settings(const Arguments& arguments) {
    SettingsSchema schema = recipe_schema();
    const std::vector<Flag> outputs = output_flags();
    schema.lists.emplace_back("input");
    for (const Flag& flag : outputs) schema.lists.emplace_back(flag.name);
    schema.settings.insert(schema.settings.end(), {"shard", "depfile", "threads", "json", "quiet"});
    SettingsTable table = settings_from_flags(arguments, schema);
    for (const std::string& operand : arguments.operands) table.lists["input"].push_back({operand});
    if (const auto config = arguments.value("config")) inherit_settings(table, read_settings_file(*config, schema));
    return table;
}

/// A part is no terrain yet, so its name may end in anything.
Output part_output(const BakeRequest& request, SettingsTable& table) {
    if (!request.recipe.lod) throw Error("--shard shares out the bake of a world; add --lod", Error::Kind::usage);
    const std::vector<Setting>& given = table.lists["output"];
    std::size_t count = 0;
    for (const Flag& flag : output_flags()) count += table.lists[flag.name].size();
    if (count == 0) {
        return {default_name(request.inputs.front()) +=
                fmt::format(".{}-of-{}.part", request.shard->index, request.shard->count)};
    }
    const Output part{
        given.empty() ? "" : parse_setting("output", given[0], [&](std::string_view) { return given[0].path(); })};
    if (count > 1 || given.empty()) {
        throw Error("--shard writes one part, as in -o world.1.part; ask terrabake merge for the other outputs",
                    Error::Kind::usage);
    }
    return part;
}

Shard parse_world_shard(std::string_view text) {
    const Shard shard = parse_shard(text);
    if (shard.count > 100'000) throw Error("a world has at most 100,000 shards; give fewer", Error::Kind::usage);
    return shard;
}

BakeRequest read_bake_request(const Arguments& arguments) {
    SettingsTable table = gather_settings(arguments);
    BakeRequest request{.config = arguments.value("config")};
    for (const Setting& input : table.lists["input"]) {
        request.inputs.push_back(parse_setting("input", input, [&](std::string_view) { return input.path(); }));
    }
    if (request.inputs.empty()) throw missing_operand("bake", "INPUT");
    request.threads = take_setting(table.settings, "threads", parse_thread_count);
    request.json = take_setting(table.settings, "json", parse_switch).value_or(false);
    request.quiet = take_setting(table.settings, "quiet", parse_switch).value_or(false);
    if (const auto entry = table.settings.extract("depfile")) request.depfile = entry.mapped().path();
    request.shard = take_setting(table.settings, "shard", parse_world_shard);
    request.recipe = make_recipe(table);
    if (request.shard) {
        request.outputs = {part_output(request, table)};
        return request;
    }

    if (!table.lists.contains("output")) request.outputs.push_back({default_name(request.inputs.front()) += ".tbk"});
    for (const Flag& flag : output_flags()) {
        for (const Setting& setting : table.lists[flag.name])
            request.outputs.push_back(output_from(flag.name, setting));
    }
    check_split(request.outputs, request.recipe.write);
    check_outputs(request.outputs, request.recipe);
    return request;
}

/// A folder changes when a file is added to it, which Make must see. It also does when an output is written there.
std::vector<std::filesystem::path> folders_to_watch(const BakeRequest& request) {
    std::vector<std::filesystem::path> folders;
    for (const std::filesystem::path& input : request.inputs) {
        std::error_code ignored;
        const auto holds = [&](const std::filesystem::path& file) {
            return equivalent(input, resolved_path(file).parent_path(), ignored);
        };
        if (!is_directory(input, ignored) || holds(request.depfile.value_or(""))) continue;
        if (std::ranges::none_of(request.outputs, holds, &Output::path)) folders.push_back(input / ".");
    }
    return folders;
}

void bake_flat_outputs(const BakeRequest& request, OutputFiles& files, BakeReport& report) {
    Recipe recipe = request.recipe;
    recipe.dress.draws_maps = draws_maps(request.outputs, recipe.write);
    ProgressLine line(!request.quiet);
    const Progress progress = [&](std::string_view activity, double fraction) { line.show(activity, fraction); };
    MaterialCache materials;
    // JSON always has the figures of a whole .tbk, even where only the mesh is written.
    const Stages stages = request.json ? Stages::all : stages_for(request.outputs, recipe.write);
    Heightfield samples;
    const Terrain terrain = bake_terrain(request.inputs, recipe, stages, materials, report, progress, &samples);
    warn_of_unseen_overlays(request.outputs, recipe, report.remarks);
    write_outputs(terrain, request.outputs, recipe.write, files, report, progress, &samples);
    if (request.json || !request.quiet) add_figures(terrain, report);
    if (request.json) add_tbk_sizes(terrain, recipe.write, report);
}

void bake_world_outputs(const BakeRequest& request, const WorldTarget& target, BakeReport& report) {
    LongProgress progress(!request.quiet);
    MaterialCache materials;
    if (request.shard) {
        bake_world_part(request.inputs, request.recipe, *request.shard, materials, target, report, std::ref(progress));
        return;
    }
    bake_world_files(request.inputs, request.recipe, materials, target, report, std::ref(progress));
    warn_of_unseen_overlays(request.outputs, request.recipe, report.remarks);
}

BakeReport bake_and_publish(const BakeRequest& request, std::shared_mutex& interrupts) {
    const Recipe& recipe = request.recipe;
    std::vector<std::filesystem::path> files_read = files_read_by(request.inputs, recipe, material_files_of(recipe));
    if (request.config) files_read.push_back(*request.config);
    OutputFiles files({}, files_read);
    add_outputs(request.outputs, files);
    if (request.depfile) {
        files.add(*request.depfile);
        std::ranges::copy(folders_to_watch(request), std::back_inserter(files_read));
        depfile_text(paths_of(request.outputs), files_read);  // Refuses a name before the long work.
    }

    BakeReport report;
    std::optional<WorkFolder> folder;
    if (recipe.lod) {
        bake_world_outputs(request, {request.outputs, files, folder.emplace(request.outputs)}, report);
    } else {
        bake_flat_outputs(request, files, report);
    }
    if (request.depfile)
        files.write(*request.depfile, depfile_text(files_written(request.outputs, report.pieces), files_read));
    files.publish(&interrupts);
    if (folder) folder->discard();
    return report;
}

std::string inputs_line(const BakeReport& report) {
    const std::string mosaic =
        report.inputs.size() > 1 ? fmt::format(" (a mosaic of {} files)", report.inputs.size()) : "";
    return printable(report.input) + mosaic + "\n";
}

int run_bake(const Arguments& arguments) {
    const BakeRequest request = read_bake_request(arguments);
    std::shared_mutex& interrupts = defer_interrupts();
    BakeReport report;
    with_threads(request.threads, [&] { report = bake_and_publish(request, interrupts); });

    print_warnings(report.remarks.warnings);
    if (request.json) {
        std::ranges::copy(arguments.warnings, std::back_inserter(report.remarks.warnings));
        print_result(to_json_text(report));
    } else if (!request.quiet) {
        const std::string time =
            fmt::format("{:.2f} s, {:.2f} s of it meshing", report.seconds.total(), report.seconds.mesh);
        const std::string figures = request.shard
                                        ? summary_line("shard", fmt::format("{} of {}; terrabake merge joins the parts",
                                                                            request.shard->index, request.shard->count))
                                        : summarise(report.figures);
        print_result(inputs_line(report) + figures + summarise(report.remarks) + summarise(report.outputs) +
                     summary_line("time", time));
    }
    return 0;
}

}  // namespace

Command bake_command() {
    std::vector<Flag> flags = output_flags();
    flags.push_back({"depfile", "FILE", "Lists every file that the bake read, for Make and Ninja.", "Output"});
    std::ranges::move(recipe_flags(), std::back_inserter(flags));
    flags.insert(
        std::ranges::find(flags, "memory", &Flag::name) + 1,
        {"shard", "I/N",
         "Bakes the Ith of N parts of a world, for terrabake merge. The default output is NAME.I-of-N.part.", "World"});
    flags.insert(flags.end(), {{"config", "FILE.toml", "Takes these same names as keys, and input. Flags win."},
                               threads_flag(),
                               json_flag(),
                               quiet_flag()});
    return {
        "bake",
        "INPUT...",
        "Bakes a heightmap, surveys or an OBJ",
        "Bakes a heightmap (PNG, JPEG, BMP, TGA, PGM, EXR, raw), a survey (GeoTIFF, HGT, ASC, XYZ, netCDF and others, "
        "also zipped) or an OBJ "
        "into a mesh with normals, materials and grass. Several surveys, or a folder of them, make one mosaic, in "
        "which the later one wins. With no -o it writes the first INPUT's name with .tbk in the current folder. A "
        "length carries its unit: 1m, 60cm, 0.2mm, 2km, 12in. Counts take 80k and 2M.",
        std::move(flags),
        {{"A one-metre model for HoloLens, with a picture of it", "bake mountain.png -o mountain.tbk -o look.png"},
         {"The fewest triangles within 0.1% of the height", "bake mountain.png --max-error 0.1% -o mountain.obj"},
         {"A full grid of 401 x 241 vertices", "bake mountain.png --size 100x60cm --resolution 4 --mesh grid"},
         {"A park for a visitor centre",
          "bake dem.tif --drape photo.tif --outline park.geojson --scale 1:50000 --base 1cm --legend Zion"},
         {"A round model of a summit, from a folder of tiles",
          "bake tiles/ --around 35.36,138.73 --radius 12km --outline circle --contours auto"},
         {"A world with all of a large survey's detail", "bake alps/ --lod --size source -o alps.tbk"},
         {"A solid for a 3D printer", "bake N57E011.hgt --size 15cm --base 3mm -o fjord.stl"},
         {"A scan as it is, overhangs and all", "bake cave.obj --mesh keep --size source --materials desert"}},
        run_bake,
    };
}

}  // namespace terrabake::cli
