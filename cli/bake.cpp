#include <fmt/format.h>

#include <algorithm>

#include "bake/depfile.h"
#include "bake/pipeline.h"
#include "bake/stopwatch.h"
#include "bake/threads.h"
#include "command.h"
#include "console.h"
#include "shared_flags.h"
#include "summary.h"

namespace terrabake::cli {
namespace {

struct BakeRequest {
    std::filesystem::path input;
    Recipe recipe;
    std::vector<Output> outputs;
    std::optional<std::filesystem::path> config;
    std::optional<std::filesystem::path> depfile;
    std::optional<int> threads;
    bool json = false;
    bool quiet = false;
};

/// The flags over the --config file's keys.
SettingsTable gather_settings(const Arguments& arguments) {
    SettingsSchema schema{recipe_option_names(), {"output", "normal-map", "weight-map"}};
    schema.settings.insert(schema.settings.end(), {"depfile", "threads", "json", "quiet"});
    const std::optional<std::string> config = arguments.value("config");
    SettingsTable table = config ? read_settings_file(*config, schema) : SettingsTable{};
    for (const auto& [name, values] : arguments.flags) {
        if (std::ranges::count(schema.settings, name) != 0) table.settings[name] = {values.back()};
        if (std::ranges::count(schema.lists, name) == 0) continue;
        table.lists[name].clear();
        for (const std::string& value : values) table.lists[name].push_back({value});
    }
    return table;
}

BakeRequest read_bake_request(const Arguments& arguments) {
    SettingsTable table = gather_settings(arguments);
    BakeRequest request{.input = arguments.operand, .config = arguments.value("config")};
    request.threads = take_setting(table.settings, "threads", parse_thread_count);
    request.json = take_setting(table.settings, "json", parse_switch).value_or(false);
    request.quiet = take_setting(table.settings, "quiet", parse_switch).value_or(false);
    if (const auto entry = table.settings.extract("depfile")) request.depfile = entry.mapped().path();
    request.recipe = make_recipe(table.settings);

    if (!table.lists.contains("output")) request.outputs.push_back({request.input.stem() += ".tbk"});
    for (const Flag& flag : output_flags()) {
        for (const Setting& setting : table.lists[flag.name])
            request.outputs.push_back(output_from(flag.name, setting));
    }
    check_outputs(request.outputs, request.recipe);
    return request;
}

BakeReport bake_and_publish(const BakeRequest& request, std::shared_mutex& interrupts) {
    const Recipe& recipe = request.recipe;
    auto inputs = files_read_by(request.input, recipe, material_set_files(recipe.materials));
    if (request.config) inputs.push_back(*request.config);
    std::vector<std::filesystem::path> paths = paths_of(request.outputs);
    if (request.depfile) paths.push_back(*request.depfile);
    OutputFiles files(paths, inputs);
    if (request.depfile) files.write(*request.depfile, depfile_text(paths_of(request.outputs), inputs));

    ProgressLine line(!request.quiet);
    const Progress progress = [&](std::string_view activity, double fraction) { line.show(activity, fraction); };
    BakeReport report;
    // JSON always has the figures of a whole .tbk, even where only the mesh is written.
    std::optional<MaterialSet> materials;
    if (request.json || needs_dressing(request.outputs)) {
        Stopwatch clock;
        materials = load_material_set(recipe.materials);
        report.seconds.materials = clock.lap();
    }
    const Terrain terrain = bake_terrain(request.input, recipe, materials ? &*materials : nullptr, report, progress);
    write_outputs(terrain, request.outputs, recipe.glb_plain, files, report, progress);
    files.publish(&interrupts);
    return report;
}

int run_bake(const Arguments& arguments) {
    const BakeRequest request = read_bake_request(arguments);
    std::shared_mutex& interrupts = defer_interrupts();
    BakeReport report;
    with_threads(request.threads, [&] { report = bake_and_publish(request, interrupts); });

    print_warnings(report.remarks.warnings);
    if (request.json) {
        print_result(to_json_text(report));
    } else if (!request.quiet) {
        const std::string time =
            fmt::format("{:.2f} s, {:.2f} s of it meshing", report.seconds.total(), report.seconds.mesh);
        print_result(printable(report.input) + "\n" + summarise(report.figures) + summarise(report.remarks) +
                     summarise(report.outputs) + summary_line("time", time));
    }
    return 0;
}

}  // namespace

Command bake_command() {
    std::vector<Flag> flags = output_flags();
    flags.push_back({"depfile", "FILE", "Lists every file that the bake read, for Make and Ninja.", "Output"});
    std::ranges::move(recipe_flags(), std::back_inserter(flags));
    flags.insert(flags.end(), {{"config", "FILE.toml", "Takes these same names as keys. Flags win."},
                               threads_flag(),
                               json_flag(),
                               quiet_flag()});
    return {
        "bake",
        "INPUT",
        "Bakes a heightmap or an OBJ",
        "Bakes a heightmap (PNG, JPEG, BMP, TGA, PGM, EXR, raw, GeoTIFF, HGT, ASC) or an OBJ into a mesh with "
        "normals, materials and grass. With no -o it writes INPUT's name with .tbk in the current folder. A length "
        "carries its unit: 1m, 60cm, 0.2mm, 2km, 12in. Counts take 80k and 2M.",
        std::move(flags),
        {{"A one-metre model for HoloLens, with a picture of it", "bake mountain.png -o mountain.tbk -o look.png"},
         {"The fewest triangles within 0.1% of the height", "bake mountain.png --max-error 0.1% -o mountain.obj"},
         {"A full grid of 401 x 241 vertices", "bake mountain.png --size 100x60cm --resolution 4 --mesh grid"},
         {"A solid for a 3D printer", "bake N57E011.hgt --size 15cm --base 3mm -o fjord.stl"},
         {"A scan as it is, overhangs and all", "bake cave.obj --mesh keep --size source --materials desert"}},
        run_bake,
    };
}

}  // namespace terrabake::cli
