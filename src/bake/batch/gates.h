// Limits that fail a build. They judge a bake and do not steer it, so changing one redoes nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bake/options.h"
#include "bake/recipe.h"
#include "bake/report.h"

namespace terrabake {

struct Gates {
    std::optional<std::uint64_t> bytes;      ///< Of the first output, which is the .tbk where there is one.
    std::optional<std::uint64_t> triangles;  ///< All that are drawn: terrain, grass, water and markings.
    std::optional<ErrorBound> error;
};

std::vector<std::string_view> gate_names();

/// Takes the gates' keys out of `settings`.
Gates take_gates(Settings& settings);

/// What each gate that is not met has to say, with its remedy.
std::vector<std::string> unmet_gates(const Gates& gates, const BakeReport& report);

}  // namespace terrabake
