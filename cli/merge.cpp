#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>

#include "bake/outputs.h"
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

int run_merge(const Arguments& arguments) {
    if (arguments.operands.empty()) throw missing_operand("merge", "PART");
    std::vector<Output> outputs;
    for (const Flag& flag : output_flags()) {
        for (const std::string& path : arguments.values(flag.name)) outputs.push_back(output_from(flag.name, {path}));
    }
    if (outputs.empty()) throw Error("merge needs an output, as in -o world.tbk", Error::Kind::usage);
    const std::vector<std::filesystem::path> parts(arguments.operands.begin(), arguments.operands.end());

    const WriteOptions options = recipe_from_flags(arguments).write;

    std::shared_mutex& interrupts = defer_interrupts();
    BakeReport report;
    with_threads(arguments.parsed("threads", parse_thread_count), [&] {
        OutputFiles files({}, parts);
        add_outputs(outputs, files);
        WorkFolder folder(outputs);
        LongProgress progress(!arguments.is_on("quiet"));
        merge_world(parts, options, {outputs, files, folder}, report, std::ref(progress));
        files.publish(&interrupts);
    });

    print_warnings(report.remarks.warnings);
    if (arguments.is_on("json")) {
        print_result(to_json_text(report));
    } else if (!arguments.is_on("quiet")) {
        print_result(fmt::format("{} part{}\n", parts.size(), parts.size() == 1 ? "" : "s") +
                     summarise(report.figures) + summarise(report.remarks) + summarise(report.outputs));
    }
    return 0;
}

}  // namespace

Command merge_command() {
    std::vector<Flag> flags = output_flags();
    std::ranges::copy_if(recipe_flags(output_group), std::back_inserter(flags),
                         [](const Flag& flag) { return flag.name != "format" && flag.name != "split"; });
    flags.insert(flags.end(), {threads_flag(), json_flag(), quiet_flag()});
    return {
        "merge",
        "PART...",
        "Joins the shards of a world",
        "Joins the parts that bake --lod --shard wrote, in any order, into the same bytes as one bake would have. It "
        "needs neither the source nor the options, and refuses parts that are missing, doubled, damaged or of another "
        "bake.",
        std::move(flags),
        {{"A world that eight machines baked", "merge alps.*.part -o alps.tbk"}},
        run_merge,
    };
}

}  // namespace terrabake::cli
