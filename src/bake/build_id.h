#pragma once

#include <string_view>

namespace terrabake {

/// A digest of the baker's sources, which tells apart two builds of one version.
std::string_view build_id();

}  // namespace terrabake
