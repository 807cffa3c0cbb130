#include <algorithm>
#include <iterator>

#include "bake/outputs.h"
#include "bake/recipe.h"
#include "bake/stopwatch.h"
#include "bake/threads.h"
#include "bake/world_outputs.h"
#include "command.h"
#include "console.h"
#include "core/units.h"
#include "shared_flags.h"
#include "summary.h"

namespace terrabake::cli {
namespace {

int run_export(const Arguments& arguments) {
    std::vector<Output> outputs;
    for (const Flag& flag : output_flags()) {
        for (const std::string& path : arguments.values(flag.name)) outputs.push_back(output_from(flag.name, {path}));
    }
    if (outputs.empty()) throw Error("export needs an output, as in -o terrain.glb", Error::Kind::usage);

    arguments.parsed("water", [](const std::string& text) { return parse_choice(text, {"auto", "off"}); });
    const WriteOptions options = recipe_from_flags(arguments).write;
    check_split(outputs, options);
    const auto level = arguments.parsed(
        "level", [](const std::string& text) { return static_cast<std::uint32_t>(parse_count(text, 0, 1000)); });

    std::shared_mutex& interrupts = defer_interrupts();
    BakeReport report{.input = arguments.operand, .inputs = {arguments.operand}};
    with_threads(arguments.parsed("threads", parse_thread_count), [&] {
        ProgressLine line(!arguments.is_on("quiet"));
        OutputFiles files({}, {arguments.operand});
        add_outputs(outputs, files);
        Stopwatch clock;
        const World world{std::filesystem::path(arguments.operand)};
        report.figures.file = world.summary();
        report.seconds.read = clock.lap();
        write_world_outputs(
            world, outputs, level, options, files, report,
            [&](std::string_view activity, double fraction) { line.show(activity, fraction); },
            arguments.is_on("json"));
        files.publish(&interrupts);
    });

    print_warnings(report.remarks.warnings);
    if (arguments.is_on("json")) {
        print_result(to_json_text(report));
    } else if (!arguments.is_on("quiet")) {
        print_result(printable(report.input) + "\n" + summarise(report.remarks) + summarise(report.outputs));
    }
    return 0;
}

}  // namespace

Command export_command() {
    std::vector<Flag> flags = output_flags();
    std::ranges::move(recipe_flags(output_group), std::back_inserter(flags));
    flags.push_back({"water", "auto|off",
                     "With auto, an STL has the water's level surface. Default: off, the ground under it.", "Output"});
    flags.push_back({"level", "N",
                     "The level of a world to write as one mesh, from 0 for the coarsest; of 3D Tiles, the last. "
                     "Default: the finest within 2M triangles and maps of 4096; of 3D Tiles, all.",
                     "Output"});
    flags.insert(flags.end(), {threads_flag(), json_flag(), quiet_flag()});
    return {
        "export",
        "FILE.tbk",
        "Writes a baked file as GLB, 3D Tiles, OBJ, STL, CSV or PNG",
        "Writes a baked terrain in other tools' formats, byte for byte as bake would have, but that a bundle's "
        "heights come from the mesh.",
        std::move(flags),
        {{"For Blender, three.js or a game engine", "export mountain.tbk -o mountain.glb"},
         {"The mesh, the grass table and the normal map",
          "export mountain.tbk -o mountain.obj -o grass.csv --normal-map normals.png"},
         {"One level of a world", "export alps.tbk --level 3 -o alps.glb"},
         {"All of it, for Cesium", "export alps.tbk -o alps/tileset.json"}},
        run_export,
    };
}

}  // namespace terrabake::cli
