// The flags that `terrabake preview` and the viewer share, so that the same words give the same picture.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "core/units.h"
#include "core/view.h"
#include "terrabake/error.h"

namespace terrabake {

inline constexpr int max_picture_side = 8192;

struct ViewFlag {
    std::string_view name;   ///< Without its dashes.
    std::string_view value;  ///< Empty for a switch, whose text is "true" or "false".
    std::string_view help;
    void (*apply)(ViewOptions& options, std::string_view text);
};

namespace view_flag_values {

inline float number(std::string_view text, double low, double high) {
    return static_cast<float>(parse_number(text, low, high));
}

/// Zero needs no unit. The limit keeps a camera's sums well inside a float.
inline float coordinate(std::string_view text) {
    const double metres = text == "0" ? 0 : parse_length(text);
    if (metres < -1e9 || metres > 1e9) throw Error("a camera stays within 1,000,000 km", Error::Kind::usage);
    return static_cast<float>(metres);
}

inline void set_mode(ViewOptions& options, std::string_view text) {
    if (text == "color") text = "colour";
    options.mode =
        static_cast<ViewMode>(parse_choice(text, {"shaded", "hillshade", "wireframe", "normals", "weights", "colour"}));
    if (options.mode == ViewMode::hillshade) {
        // Lit from anywhere but the top left, a map's hills read as hollows.
        options.sun_azimuth = 315;
        options.sun_elevation = 45;
    }
}

inline void set_size(ViewOptions& options, std::string_view text) {
    const auto [width, height] = split_pair(text, 'x', "1600x1000");
    options.width = static_cast<int>(parse_count(width, 1, max_picture_side));
    options.height = static_cast<int>(parse_count(height, 1, max_picture_side));
}

inline void set_distance(ViewOptions& options, std::string_view text) {
    parse_positive_length(text);
    options.distance = coordinate(text);
}

inline void set_target(ViewOptions& options, std::string_view text) {
    const std::size_t first = text.find(',');
    const std::size_t last = text.rfind(',');
    if (first == last) throw Error("give three lengths, such as 10cm,5cm,-20cm", Error::Kind::usage);
    options.target = glm::vec3(coordinate(text.substr(0, first)), coordinate(text.substr(first + 1, last - first - 1)),
                               coordinate(text.substr(last + 1)));
}

}  // namespace view_flag_values

/// In the order in which they apply.
inline constexpr std::array<ViewFlag, 14> view_flags{{
    {"mode", "shaded|hillshade|wireframe|normals|weights|colour", "What to show. Default: shaded.",
     view_flag_values::set_mode},
    {"size", "WxH", "The picture's size in pixels. Default: 1600x1000.", view_flag_values::set_size},
    {"azimuth", "DEG", "The eye's bearing from the target: 0 is the image's top, 90 its right. Default: 152.",
     [](ViewOptions& options, std::string_view text) { options.azimuth = view_flag_values::number(text, -360, 360); }},
    {"elevation", "DEG", "The eye's angle above the horizon. Default: 34.",
     [](ViewOptions& options, std::string_view text) { options.elevation = view_flag_values::number(text, -90, 90); }},
    {"fov", "DEG", "The vertical field of view. Default: 28.",
     [](ViewOptions& options, std::string_view text) {
         options.field_of_view = view_flag_values::number(text, 1, 150);
     }},
    {"distance", "LEN", "From the eye to the target. Default: the terrain fills the picture.",
     view_flag_values::set_distance},
    {"target", "X,Y,Z", "The point to look at, such as 10cm,5cm,-20cm. Default: the terrain's middle.",
     view_flag_values::set_target},
    {"sun-azimuth", "DEG", "The sun's bearing. Default: 238, or 315 for hillshade.",
     [](ViewOptions& options, std::string_view text) {
         options.sun_azimuth = view_flag_values::number(text, -360, 360);
     }},
    {"sun-elevation", "DEG", "The sun's angle above the horizon. Default: 28, or 45 for hillshade.",
     [](ViewOptions& options, std::string_view text) {
         options.sun_elevation = view_flag_values::number(text, 0, 90);
     }},
    {"time", "SECONDS", "The moment of the animation. Default: 0.",
     [](ViewOptions& options, std::string_view text) { options.time = view_flag_values::number(text, 0, 86400); }},
    {"no-grass", "", "Leave the grass out.",
     [](ViewOptions& options, std::string_view text) { options.grass = text != "true"; }},
    {"no-plinth", "", "Show a terrain that has no base as the open sheet that it is.",
     [](ViewOptions& options, std::string_view text) { options.plinth = text != "true"; }},
    {"max-triangles", "N", "For a world: the most triangles to draw, plants included. Default: 2,000,000.",
     [](ViewOptions& options, std::string_view text) {
         options.max_triangles = static_cast<std::size_t>(parse_count(text, 1, 100'000'000));
     }},
    {"memory", "BYTES", "For a world: the most memory that its tiles may take. Default: 1GB.",
     [](ViewOptions& options, std::string_view text) { options.memory = static_cast<std::size_t>(parse_bytes(text)); }},
}};

/// From the text given for each flag, by name. Other names are ignored. A bad value is a usage Error.
inline ViewOptions parse_view_flags(const std::map<std::string, std::string>& given) {
    ViewOptions options;
    for (const ViewFlag& flag : view_flags) {
        const auto found = given.find(std::string(flag.name));
        if (found == given.end()) continue;
        try {
            flag.apply(options, found->second);
        } catch (const Error& error) {
            throw Error("--" + found->first + ": " + error.what(), Error::Kind::usage);
        }
    }
    return options;
}

}  // namespace terrabake
