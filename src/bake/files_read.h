// What a bake reads, for depfiles, a batch's records, and keeping outputs off inputs.
#pragma once

#include <filesystem>
#include <vector>

#include "bake/recipe.h"

namespace terrabake {

/// Those of the recipe's own set, if it has one.
std::vector<std::filesystem::path> material_files_of(const Recipe& recipe);

/// Every file, the first input first. A folder stands for the surveys in it.
std::vector<std::filesystem::path> files_read_by(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe,
                                                 const std::vector<std::filesystem::path>& material_files);

}  // namespace terrabake
