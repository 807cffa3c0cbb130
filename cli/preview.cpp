#include "write/preview/preview.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "bake/output_files.h"
#include "bake/threads.h"
#include "command.h"
#include "console.h"
#include "core/file_bytes.h"
#include "shared_flags.h"
#include "terrabake/world.h"
#include "viewer/camera/navigator.h"
#include "viewer/view_flags.h"
#include "write/exports.h"

namespace terrabake::cli {
namespace {

std::filesystem::path picture_path(const Arguments& arguments) {
    const std::vector<std::string> given = arguments.values("output");
    if (given.size() != 1 || lower_case(path_text(std::filesystem::path(given[0]).extension())) != ".png") {
        throw Error("preview draws one PNG, as in -o picture.png", Error::Kind::usage);
    }
    return given[0];
}

ViewOptions view_options(const Arguments& arguments) {
    std::map<std::string, std::string> given;
    for (const auto& [name, values] : arguments.flags) given[name] = values.back();
    return parse_view_flags(given);
}

/// Gives the picture the terrain's own proportions, so that it lies over the heightmap from edge to edge.
void fit_picture_to_map(ViewOptions& options, const Terrain& terrain) {
    const double pixels_per_metre = options.width / std::max({terrain.size[0], terrain.size[2], 1e-9});
    options.width = std::max(1, static_cast<int>(std::lround(terrain.size[0] * pixels_per_metre)));
    options.height = std::max(1, static_cast<int>(std::lround(terrain.size[2] * pixels_per_metre)));
}

View choose_view(const Arguments& arguments, const World& world, const ViewOptions& options) {
    const Terrain& terrain = world.root();
    const viewer::HeightQuery finest = viewer::finest_heights(world);
    const std::optional<float> eye_height = arguments.parsed("eye-height", [](const std::string& text) {
        parse_positive_length(text);
        return view_flag_values::coordinate(text);
    });
    if (arguments.is_on("walk")) {
        viewer::Navigator navigator(terrain, options, eye_height, finest);
        navigator.toggle_walking();
        return navigator.view(static_cast<float>(options.width) / static_cast<float>(options.height));
    }
    if (eye_height) throw Error("--eye-height is for a view on foot; add --walk", Error::Kind::usage);
    const View view = frame_view(terrain, options);
    const glm::dvec3 eye = view.eye();
    const viewer::HeightQuery ground = finest ? finest : viewer::heights_of(terrain.geometry);
    // Ground below the eye means a cave or a room.
    if (const auto above = ground(eye.x, eye.z, HUGE_VAL); above && !ground(eye.x, eye.z, eye.y)) {
        print_warning(fmt::format("the eye is {} under the ground; raise --target or --elevation, or use --walk",
                                  format_length(*above - eye.y)));
    }
    return view;
}

int run_preview(const Arguments& arguments) {
    const std::filesystem::path output = picture_path(arguments);
    ViewOptions options = view_options(arguments);
    std::shared_mutex& interrupts = defer_interrupts();
    with_threads(arguments.parsed("threads", parse_thread_count), [&] {
        OutputFiles files({output}, {arguments.operand});
        const World world(arguments.operand);
        if (is_map(options.mode) && !arguments.value("size")) fit_picture_to_map(options, world.root());
        std::vector<std::string> problems;
        const Image picture = render_preview(world, options, choose_view(arguments, world, options), &problems);
        for (const std::string& problem : problems) print_warning(problem);
        files.write(output, [&](std::ostream& out) { write_png(out, picture); });
        files.publish(&interrupts);
    });
    if (!arguments.is_on("quiet")) {
        print_result(fmt::format("{}: {} x {} pixels\n", printable(path_text(output)), options.width, options.height));
    }
    return 0;
}

}  // namespace

Command preview_command() {
    std::vector<Flag> flags{{"output", "FILE.png", "The picture to write.", "Output", 'o', true}};
    for (const ViewFlag& flag : view_flags) {
        flags.push_back({std::string(flag.name), std::string(flag.value), std::string(flag.help), "View"});
    }
    flags.push_back({"walk", "", "Stand on the ground at the target, facing the way that the camera does.", "View"});
    flags.push_back(
        {"eye-height", "LEN", "On foot. Default: 1.7m at life size, or else 3.5% of the longest side.", "View"});
    flags.insert(flags.end(), {threads_flag(), quiet_flag()});
    return {
        "preview",
        "FILE.tbk",
        "Draws a baked file as a picture, with no GPU",
        "Draws a baked terrain in the viewer's shading: triplanar layers, maps, sun, sky light and grass. A terrain "
        "with "
        "no base is shown on a plinth, which is not in the file.",
        std::move(flags),
        {{"A three-quarter view", "preview mountain.tbk -o look.png"},
         {"Close up, in evening light",
          "preview mountain.tbk -o close.png --target 0,5cm,10cm --distance 40cm --sun-elevation 15"},
         {"Shaded relief from above", "preview mountain.tbk -o relief.png --mode hillshade"},
         {"A map in the surface's own colours", "preview mountain.tbk -o map.png --mode colour"}},
        run_preview,
    };
}

}  // namespace terrabake::cli
