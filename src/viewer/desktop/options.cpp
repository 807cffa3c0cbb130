#include "viewer/desktop/options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <map>

#include "core/file_bytes.h"
#include "viewer/view_flags.h"

namespace terrabake::viewer {
namespace {

constexpr const char* controls = R"(Controls:
  Left drag        Orbit, or look around on foot
  Right drag       Pan
  Wheel            Zoom
  W A S D          Walk and sidestep; with Shift, run
  Arrow keys       Turn and tilt
  Tab              Change between orbiting and walking
  F, N, M, H, C    Wireframe, normals, weights, hillshade, colour; again for shaded
  G                Grass on or off
  P                Pause the animation
  R                Reset the camera and the mode
  Esc              Quit

The file is loaded anew whenever it is baked again.)";

template <class Apply>
CLI::Option* add_value(CLI::App& app, const std::string& name, const char* value, const char* help, Apply apply) {
    const auto named = [=](const std::string& text) {
        try {
            apply(text);
        } catch (const Error& error) {
            throw Error(name + ": " + error.what(), Error::Kind::usage);
        }
    };
    return app.add_option_function<std::string>(name, named, help)->type_name(value);
}

std::filesystem::path utf8_path(const std::string& text) {
    if (text.empty()) throw Error("the name is empty", Error::Kind::usage);
    return std::u8string(text.begin(), text.end());
}

float body_length(const std::string& text) {
    const double metres = parse_positive_length(text);
    if (metres < 1e-6 || metres > 1e6) throw Error("give a length from 0.001mm to 1000km", Error::Kind::usage);
    return static_cast<float>(metres);
}

void add_viewer_flags(CLI::App& app, Options& options) {
    using Text = const std::string&;
    add_value(app, "FILE", ".tbk", "The terrain. Default: sample.tbk beside the program.", [&](Text text) {
        options.file = utf8_path(text);
    })->multi_option_policy(CLI::MultiOptionPolicy::Throw);
    app.add_flag("--paused", options.paused, "Start with the animation stopped at --time.");
    app.add_flag("--walk", options.walk, "Start on foot, at the target, facing the way that the camera does.");
    add_value(app, "--eye-height", "LEN", "On foot. Default: 3.5% of the terrain's longest side.",
              [&](Text text) { options.eye_height = body_length(text); });
    CLI::Option* samples =
        add_value(app, "--samples", "N", "The most samples a pixel, against jagged edges. Default: 4.",
                  [&](Text text) { options.samples = static_cast<int>(parse_count(text, 1, 16)); });
    CLI::Option* capture =
        add_value(app, "--capture", "OUT.png", "Draw one frame into a file, and exit.", [&](Text text) {
            options.capture = utf8_path(text);
            if (lower_case(path_text(options.capture.extension())) != ".png") {
                throw Error("'" + text + "' must end in .png", Error::Kind::usage);
            }
        });
    CLI::Option* stereo = app.add_flag("--stereo", options.stereo, "Capture two eyes side by side, each of --size.")
                              ->needs(capture)
                              ->excludes(samples);
    add_value(app, "--eye-distance", "LEN", "Between the eyes. Default: 64mm.", [&](Text text) {
        options.eye_distance = body_length(text);
    })->needs(stereo);
    app.add_flag("--pass-per-eye", options.pass_per_eye, "Draw each eye by itself, as older graphics cards must.")
        ->needs(stereo);
}

void add_view_flags(CLI::App& app, std::map<std::string, std::string>& given) {
    for (const ViewFlag& flag : view_flags) {
        const std::string name(flag.name);
        const std::string help(flag.help);
        const auto keep = [&given, name](const std::string& text) { given[name] = text; };
        CLI::Option* option =
            flag.value.empty()
                ? app.add_flag_callback(
                      "--" + name, [keep] { keep("true"); }, help)
                : app.add_option_function<std::string>("--" + name, keep, help)->type_name(std::string(flag.value));
        option->group("The picture, as in terrabake preview");
    }
}

/// They exclude every other flag: in a headset, the wearer is the camera.
void add_headset_flags(CLI::App& app, Options& options) {
    const CLI::Option* remote = add_value(
        app, "--remote", "HOST[:PORT]",
        "Show it on a HoloLens, through the Holographic Remoting Player at this address. FILE is as for --xr.",
        [&](const std::string& text) { options.remote = xr::parse_player_address(text); });
    const CLI::Option* local = app.add_flag("--xr", options.xr,
                                            "Show it in an OpenXR headset. FILE may then be a folder, whose newest "
                                            "terrain is shown; by default, the current one.");
    app.callback([&app, remote, local] {
        const CLI::Option* headset = *remote ? remote : local;
        for (const CLI::Option* other : app.get_options()) {
            if (*headset && *other && other != remote && other != local && other->nonpositional()) {
                throw CLI::ExcludesError(headset->get_name(), other->get_name());
            }
        }
    });
}

}  // namespace

std::optional<Options> parse_options(std::vector<std::string> arguments) {
    CLI::App app("Draws a baked terrain with Direct3D 11.", "terrabake-viewer");
    // Under Wine, /home/me/hill.tbk is a path.
    app.allow_windows_style_options(false);
    app.set_version_flag("--version", "terrabake-viewer " TERRABAKE_VERSION);
    app.footer(controls);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);

    Options options;
    std::map<std::string, std::string> given;
    add_viewer_flags(app, options);
    add_view_flags(app, given);
    add_headset_flags(app, options);
    try {
        std::ranges::reverse(arguments);  // CLI11 takes them from the back.
        app.parse(arguments);
    } catch (const CLI::Success& answer) {
        app.exit(answer);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw Error(std::string(error.what()) + "; see --help", Error::Kind::usage);
    }
    options.view = parse_view_flags(given);
    return options;
}

}  // namespace terrabake::viewer
