#pragma once

#include <array>
#include <string_view>

namespace terrabake {

/// The built-in meshes of species.
enum class PlantKind { conifer, broadleaf, bush, boulder, pine, birch, palm, fern, flowers };

inline constexpr std::array<std::string_view, 9> plant_kind_names{"conifer", "broadleaf", "bush", "boulder", "pine",
                                                                  "birch",   "palm",      "fern", "flowers"};

}  // namespace terrabake
