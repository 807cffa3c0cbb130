#include "shared_flags.h"

#include "core/units.h"

namespace terrabake::cli {

std::vector<Flag> recipe_flags(std::optional<std::string_view> group) {
    std::vector<Flag> flags;
    for (const Option& option : recipe_options()) {
        if (group && option.group != *group) continue;
        flags.push_back(
            {std::string(option.name), std::string(option.value), std::string(option.help), std::string(option.group)});
    }
    return flags;
}

Settings recipe_settings(const Arguments& arguments) {
    Settings settings;
    for (const Option& option : recipe_options()) {
        const std::string name(option.name);
        if (const std::optional<std::string> text = arguments.value(name)) settings[name].text = *text;
    }
    return settings;
}

std::vector<Flag> output_flags() {
    return {
        {"output", "FILE",
         "Its extension picks the format: .tbk, .glb (everything), .obj or .stl (the mesh), .csv (the grass) or .png "
         "(a picture). May be repeated.",
         "Output", 'o'},
        {"normal-map", "FILE.png", "The baked normal map, as a picture.", "Output"},
        {"weight-map", "FILE.png", "The baked weights of the layers, as a picture.", "Output"},
    };
}

Output output_from(const std::string& flag, const Setting& setting) {
    return parse_setting(flag, setting, [&](const std::string& text) -> Output {
        if (flag == "output") return {setting.path(), format_of(setting.path())};
        if (!lower_case(text).ends_with(".png")) throw Error("\"" + text + "\" is not a PNG's name; end it in .png");
        return {setting.path(), flag == "normal-map" ? Format::normal_map : Format::weight_map};
    });
}

Flag threads_flag() {
    return {"threads", "N", "The most threads to use; the bytes do not depend on it. Default: one for each core."};
}

Flag json_flag() {
    return {"json", "", "Prints the report as JSON, with lengths in metres."};
}

Flag quiet_flag() {
    return {"quiet", "", "Prints no progress or summary. Warnings and errors still appear.", "Options", 'q'};
}

}  // namespace terrabake::cli
