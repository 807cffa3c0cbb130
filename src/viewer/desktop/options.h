#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/view.h"
#include "viewer/xr/player.h"

namespace terrabake::viewer {

struct Options {
    std::filesystem::path file;     ///< Empty if none was named.
    std::filesystem::path capture;  ///< Empty for a window.
    ViewOptions view;
    bool xr = false;
    std::optional<xr::PlayerAddress> remote;
    bool paused = false;
    bool walk = false;
    std::optional<float> eye_height;
    int samples = 4;
    bool stereo = false;
    float eye_distance = 0.064F;
    bool pass_per_eye = false;
};

/// From UTF-8 arguments, without the program's name. Nothing once --help or --version has been answered.
/// Throws a usage Error.
std::optional<Options> parse_options(std::vector<std::string> arguments);

}  // namespace terrabake::viewer
