#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace terrabake {

/// A rule for Make and Ninja, as `cc -MD -MP` writes it. Throws Error for a name that the syntax cannot hold.
std::string depfile_text(const std::vector<std::filesystem::path>& outputs,
                         const std::vector<std::filesystem::path>& inputs);

}  // namespace terrabake
