#pragma once

#include <string>
#include <string_view>

namespace terrabake {

/// RFC 4648, with padding. libcurl does not export its own.
std::string base64(std::string_view bytes);

}  // namespace terrabake
