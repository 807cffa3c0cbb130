// How a world's bake keeps within --memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "bake/recipe.h"
#include "place/shaped_source.h"

namespace terrabake {

/// --memory, or its default.
std::uint64_t world_memory(const Recipe& recipe);

/// How many may work at once.
struct WorldMemory {
    int threads = 1;
    std::size_t blocks = 1;
};

/// Throws an Error that says how much is needed, if not even one block fits.
WorldMemory share_memory(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe,
                         const ShapedSource& source);

}  // namespace terrabake
