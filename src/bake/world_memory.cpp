#include "bake/world_memory.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "core/units.h"
#include "platform/process.h"
#include "terrabake/error.h"
#include "world/bake/plan.h"

namespace terrabake {

std::uint64_t world_memory(const Recipe& recipe) {
    constexpr std::uint64_t for_two_threads = 600'000'000;
    constexpr std::uint64_t for_each_further = 50'000'000;
    const auto further = static_cast<std::uint64_t>(std::max(tbb::this_task_arena::max_concurrency() - 2, 0));
    return recipe.memory.value_or(std::max(
        for_two_threads, std::min(for_two_threads + further * for_each_further, platform::physical_memory() / 2)));
}

WorldMemory share_memory(const Recipe& recipe, const ShapedSource& source) {
    constexpr double program_bytes = 50e6;
    constexpr double bytes_a_thread = 15e6;
    constexpr double bytes_an_overview_sample = 30;
    constexpr double bytes_a_block_sample = 8;
    constexpr double bytes_a_tile = 600;
    constexpr double not_the_sources = 7.0 / 8;

    const int side = world::block_side(source, 256);
    const double with_apron = side * 1.15 + 160;
    const double block = bytes_a_block_sample * std::min<double>(with_apron, source.columns()) *
                         std::min<double>(with_apron, source.rows());
    const double fixed = program_bytes +
                         bytes_an_overview_sample * static_cast<double>(source.overview().field.heights.size()) +
                         bytes_a_tile * source.columns() * source.rows() / (128 * 128);
    const double room = not_the_sources * static_cast<double>(world_memory(recipe)) - fixed;
    if (recipe.memory && room < block + bytes_a_thread) {
        const double needed = (fixed + block + bytes_a_thread) / not_the_sources;
        throw Error(fmt::format("--memory {} is too little for a world of {} x {}; give {:.0f}MB or more",
                                format_bytes(*recipe.memory), source.columns(), source.rows(),
                                10 * std::ceil(needed / 1e7)));
    }
    // Threads come first, since several can share one block.
    const double most_threads = tbb::this_task_arena::max_concurrency();
    const double threads = std::clamp(std::floor((room - block) / bytes_a_thread),
                                      recipe.memory ? 1 : std::min(most_threads, 8.0), most_threads);
    const double blocks = std::clamp((room - threads * bytes_a_thread) / block, 1.0, threads);
    return {static_cast<int>(threads), static_cast<std::size_t>(blocks)};
}

}  // namespace terrabake
