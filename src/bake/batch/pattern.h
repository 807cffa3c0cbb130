#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace terrabake {

/// The files that `pattern` names from `folder`, sorted. `*`, `?` and `[a-z]` match within a name, and `**` any depth
/// of folders. An extension matches in any letter case. No wildcard matches a hidden name or enters `excluded`.
std::vector<std::filesystem::path> match_files(const std::filesystem::path& folder, const std::string& pattern,
                                               const std::filesystem::path& excluded);

}  // namespace terrabake
