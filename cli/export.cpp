#include "bake/outputs.h"
#include "bake/recipe.h"
#include "bake/stopwatch.h"
#include "bake/threads.h"
#include "command.h"
#include "console.h"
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

    const WriteOptions options = recipe_from_flags(arguments).write;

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
    flags.insert(flags.end(),
                 {{"glb-plain", "",
                   "Writes a .glb with no extensions and its grass merged in, for HoloLens's 3D Viewer.", "Output"},
                  threads_flag(),
                  json_flag(),
                  quiet_flag()});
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
