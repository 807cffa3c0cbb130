#include <algorithm>
#include <iterator>

#include "bake/outputs.h"
#include "bake/recipe.h"
#include "bake/stopwatch.h"
#include "bake/threads.h"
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

    std::shared_mutex& interrupts = defer_interrupts();
    BakeReport report{.input = arguments.operand, .inputs = {arguments.operand}};
    with_threads(arguments.parsed("threads", parse_thread_count), [&] {
        ProgressLine line(!arguments.is_on("quiet"));
        OutputFiles files(paths_of(outputs), {arguments.operand});
        Stopwatch clock;
        const Terrain terrain = read_tbk(arguments.operand, &report.figures.file);
        report.seconds.read = clock.lap();
        write_outputs(terrain, outputs, options, files, report,
                      [&](std::string_view activity, double fraction) { line.show(activity, fraction); });
        if (arguments.is_on("json")) add_figures(terrain, report);
        files.publish(&interrupts);
    });

    print_warnings(report.remarks.warnings);
    if (arguments.is_on("json")) {
        print_result(to_json_text(report));
    } else if (!arguments.is_on("quiet")) {
        print_result(printable(report.input) + "\n" + summarise(report.outputs));
    }
    return 0;
}

}  // namespace

Command export_command() {
    std::vector<Flag> flags = output_flags();
    std::ranges::move(recipe_flags(output_group), std::back_inserter(flags));
    flags.push_back({"water", "auto|off",
                     "With auto, an STL has the water's level surface. Default: off, the ground under it.", "Output"});
    flags.insert(flags.end(), {threads_flag(), json_flag(), quiet_flag()});
    return {
        "export",
        "FILE.tbk",
        "Writes a baked file as GLB, OBJ, STL, CSV or PNG",
        "Writes a baked terrain in other tools' formats, byte for byte as bake would have.",
        std::move(flags),
        {{"For Blender, three.js or a game engine", "export mountain.tbk -o mountain.glb"},
         {"The mesh, the grass table and the normal map",
          "export mountain.tbk -o mountain.obj -o grass.csv --normal-map normals.png"}},
        run_export,
    };
}

}  // namespace terrabake::cli
