#include <fmt/format.h>

#include <fstream>

#include "bake/report.h"
#include "command.h"
#include "console.h"
#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "core/units.h"
#include "info_source.h"
#include "shared_flags.h"
#include "summary.h"
#include "tbk/format.h"
#include "tbk/world_check.h"

namespace terrabake::cli {
namespace {

// By its name, so that a damaged one is reported as such, or else by its first bytes.
bool is_baked(const std::filesystem::path& path) {
    if (lower_case(path_text(path.extension())) == ".tbk") return true;
    std::error_code ignored;
    std::array<std::uint8_t, tbk::magic.size()> start{};
    if (std::filesystem::is_regular_file(path, ignored)) {
        std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(start.data()), start.size());
    }
    return start == tbk::magic;
}

int run_info(const Arguments& arguments) {
    if (!is_baked(arguments.operand)) {
        describe_source(arguments);
        return 0;
    }
    const World world{std::filesystem::path(arguments.operand)};
    naming_file(arguments.operand, [&] { verify_world(world); });
    const Figures figures = measure_world(world);
    if (arguments.is_on("json")) {
        print_result(to_json_text(figures));
    } else if (!arguments.is_on("quiet")) {
        print_result(
            fmt::format("{}\n{}{}", printable(arguments.operand), summarise(figures),
                        summary_line("verified", fmt::format("all of it; format {}", world.summary().format_version))));
    }
    return 0;
}

}  // namespace

Command info_command() {
    std::vector<Flag> flags = recipe_flags(reading_group);
    for (Flag& flag : recipe_flags(place_group)) {
        if (flag.name != "outline") flags.push_back(std::move(flag));
    }
    flags.insert(flags.begin(), {json_flag(), quiet_flag()});
    return {
        "info",
        "FILE",
        "Describes and verifies a .tbk, or describes a source",
        "Describes a .tbk and verifies every byte of it; any damage gives exit status 1. Given a heightmap, an OBJ or "
        "a folder of surveys, "
        "it says how bake would understand it.",
        std::move(flags),
        {{"Check a baked file and see its figures", "info mountain.tbk"},
         {"See a source's grid, range, place and voids", "info N57E011.hgt --json"}},
        run_info,
    };
}

}  // namespace terrabake::cli
