// The colours that vector files give their features, each format in its own way.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "core/features.h"

namespace terrabake {

/// From "#rrggbb", "#rgb", a common name, or a GPX extension that holds one of those.
Features::Colour colour_named(std::string_view text);

using NamedColours = std::map<std::string, Features::Colour>;

/// Of a KML file's placemarks, by name, since GDAL's driver drops styles. Call it inside a GdalSession.
NamedColours kml_colours(const std::filesystem::path& path);

}  // namespace terrabake
