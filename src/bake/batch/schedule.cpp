#include "bake/batch/schedule.h"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "bake/budget.h"
#include "bake/world_memory.h"
#include "core/limits.h"
#include "platform/process.h"

namespace terrabake {
namespace {

/// No thread ever waits for room, since a waiting thread could not help the bake that it waits for.
class Dispatcher {
public:
    Dispatcher(const std::vector<std::uint64_t>& needs, std::uint64_t budget,
               const std::function<void(std::size_t)>& work)
        : work_(work), budget_(budget), room_(budget), free_threads_(tbb::this_task_arena::max_concurrency()) {
        for (std::size_t i = 0; i < needs.size(); ++i) waiting_.emplace(needs[i], i);
    }

    void run() {
        start_what_fits();
        tasks_.wait();
    }

private:
    void start_what_fits() {
        const std::lock_guard lock(mutex_);
        while (free_threads_ > 0) {
            const auto next = room_ == budget_ ? waiting_.begin() : waiting_.lower_bound(room_);
            if (next == waiting_.end()) return;
            const std::uint64_t share = std::min(next->first, room_);
            tasks_.run([this, share, index = next->second] { run_one(index, share); });
            waiting_.erase(next);
            room_ -= share;
            --free_threads_;
        }
    }

    void run_one(std::size_t index, std::uint64_t share) {
        // Without isolation, a thread that waits within one bake could start another on top of it.
        tbb::this_task_arena::isolate([&] { work_(index); });
        {
            const std::lock_guard lock(mutex_);
            room_ += share;
            ++free_threads_;
        }
        start_what_fits();
    }

    const std::function<void(std::size_t)>& work_;
    const std::uint64_t budget_;
    std::mutex mutex_;
    std::multimap<std::uint64_t, std::size_t, std::greater<>> waiting_;
    std::uint64_t room_;
    int free_threads_;
    tbb::task_group tasks_;
};

double grid_samples_of(const ShapeOptions& shape, double source_samples) {
    if (!shape.resolution) return source_samples;
    const auto most = static_cast<double>(limits::grid_samples);
    if (shape.size.kind == SizeOption::Kind::source || shape.scale) return most;
    const double depth = shape.size.kind == SizeOption::Kind::width_by_depth ? shape.size.depth : shape.size.width;
    const double per_metre = *shape.resolution * 100;
    return std::min((shape.size.width * per_metre + 1) * (depth * per_metre + 1), most);
}

double samples_read(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe) {
    double samples = 0;
    for (const auto& input : list_inputs(inputs)) samples += static_cast<double>(estimate_samples(input, recipe.read));
    // A larger source can only be cropped, or refused.
    return std::min(samples, static_cast<double>(limits::grid_samples));
}

}  // namespace

std::uint64_t estimate_memory(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe) {
    if (recipe.lod) return world_memory(recipe);
    constexpr double fixed_bytes = 64e6;
    constexpr double bytes_a_sample = 12;
    constexpr double bytes_a_triangle = 100;
    constexpr double bytes_a_texel = 32;
    constexpr double bytes_a_tuft = 100;
    constexpr double bytes_a_drape_pixel = 24;

    const double source_samples = samples_read(inputs, recipe);
    const double samples = grid_samples_of(recipe.shape, source_samples);
    // An error bound alone may need any number; rough ground at 0.1% takes about one for every two samples.
    const double uncapped = samples * (recipe.mesh == MeshKind::adaptive ? 0.5 : 2);
    const auto cap = recipe.mesh == MeshKind::adaptive ? triangle_cap(recipe, 1, 0) : std::nullopt;
    const double triangles = cap ? std::min(static_cast<double>(*cap), 2 * samples) : uncapped;
    const double map_side = recipe.dress.maps ? recipe.dress.map_size.value_or(1024) : 0;
    const auto drape_pixels = static_cast<double>(recipe.drape ? estimate_samples(*recipe.drape, {}) : 0);
    return static_cast<std::uint64_t>(fixed_bytes + bytes_a_drape_pixel * drape_pixels +
                                      bytes_a_sample * std::max(samples, source_samples) +
                                      bytes_a_triangle * triangles + bytes_a_texel * map_side * map_side +
                                      bytes_a_tuft * static_cast<double>(recipe.grass.count));
}

std::uint64_t default_memory_budget() {
    return platform::physical_memory() / 2;
}

void run_within_budget(const std::vector<std::uint64_t>& needs, std::uint64_t budget,
                       const std::function<void(std::size_t)>& work) {
    Dispatcher(needs, std::max<std::uint64_t>(budget, 1), work).run();
}

}  // namespace terrabake
