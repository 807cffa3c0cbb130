#include "bake/world_memory.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/file_bytes.h"
#include "core/units.h"
#include "platform/process.h"
#include "terrabake/error.h"
#include "world/bake/plan.h"

namespace terrabake {
namespace {

bool may_load_gdal(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe) {
    constexpr std::string_view read_without[] = {".png", ".pgm", ".raw", ".r16", ".r32"};
    const bool is_plain = inputs.size() == 1 && companion_files(inputs[0]).empty() &&
                          std::ranges::count(read_without, lower_case(path_text(inputs[0].extension()))) != 0;
    return !is_plain || recipe.drape || recipe.region.outline || !recipe.overlays.empty();
}

}  // namespace

std::uint64_t world_memory(const Recipe& recipe) {
    constexpr std::uint64_t for_two_threads = 600'000'000;
    constexpr std::uint64_t for_each_further = 50'000'000;
    const auto further = static_cast<std::uint64_t>(std::max(tbb::this_task_arena::max_concurrency() - 2, 0));
    return recipe.memory.value_or(std::max(
        for_two_threads, std::min(for_two_threads + further * for_each_further, platform::physical_memory() / 2)));
}

WorldMemory share_memory(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe,
                         const ShapedSource& source) {
    // From the peaks of bakes of 1025 to 16385 samples a side.
    constexpr double program_bytes = 20e6;
    constexpr double gdal_bytes = 55e6;
    constexpr double drape_bytes = 80e6;
    constexpr double bytes_a_thread = 10e6;
    constexpr double bytes_an_overview_sample = 28;
    constexpr double bytes_a_block_sample = 8;
    constexpr double bytes_a_tile = 300;
    constexpr double not_the_sources = 0.9;

    const int side = world::block_side(source, 256);
    const double with_apron = side * 1.15 + 160;
    const double block = bytes_a_block_sample * std::min<double>(with_apron, source.columns()) *
                         std::min<double>(with_apron, source.rows());
    const double fixed = program_bytes + (may_load_gdal(inputs, recipe) ? gdal_bytes : 0) +
                         (recipe.drape ? drape_bytes : 0) +
                         bytes_an_overview_sample * static_cast<double>(source.overview().field.heights.size()) +
                         bytes_a_tile * source.columns() * source.rows() / (128 * 128);
    const double room = not_the_sources * static_cast<double>(world_memory(recipe)) - fixed;
    if (recipe.memory && room < block + bytes_a_thread) {
        const double needed = (fixed + block + bytes_a_thread) / not_the_sources;
        throw Error(fmt::format("--memory {} is too little for a world of {} x {}; give {:.0f}MB or more",
                                format_bytes(*recipe.memory), source.columns(), source.rows(),
                                10 * std::ceil(needed / 1e7)));
    }
    // Threads come first, since several can share one block. Only a --memory that was given takes the last few away.
    const double most_threads = tbb::this_task_arena::max_concurrency();
    const double fewest_threads = recipe.memory ? 1 : std::min(most_threads, 8.0);
    const double threads = std::clamp(std::floor((room - block) / bytes_a_thread), fewest_threads, most_threads);
    const double blocks = std::clamp((room - threads * bytes_a_thread) / block, 1.0, threads);
    return {static_cast<int>(threads), static_cast<std::size_t>(blocks)};
}

}  // namespace terrabake
