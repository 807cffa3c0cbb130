#pragma once

#include <optional>
#include <string>
#include <vector>

namespace terrabake::platform {

/// The root certificates that this user trusts, each as DER. Nothing where libcurl finds them by itself.
std::optional<std::vector<std::string>> trusted_certificates();

}  // namespace terrabake::platform
