#pragma once

#include <string>
#include <vector>

namespace terrabake::cli {

/// The files that a word with `*` or `?` stands for on Windows, where letter case does not count and brackets are
/// only themselves. Any other word, and one that matches nothing, stays as it is.
std::vector<std::string> expand_wildcards(const std::string& word);

}  // namespace terrabake::cli
