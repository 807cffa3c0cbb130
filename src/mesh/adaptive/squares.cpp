#include "mesh/adaptive/squares.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

#include "core/radix_sort.h"

namespace terrabake::adaptive {
namespace {

// Puts a zero bit between each two of sixteen.
std::uint32_t spread(std::uint32_t bits) {
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

}  // namespace

Phase::Phase(const Samples& samples, int side, int shift_number) {
    const bool whole = side >= samples.longest_side();
    if (whole) side = 1 << 16;
    side_bits_ = std::countr_zero(static_cast<unsigned>(side));
    // Steps of about 0.38 of a side keep each phase's lines far from those of the phases before it.
    shift_ = whole ? 0 : side / 8 * (shift_number * 3 + 1) % side;
    columns_ = (samples.last_x() + shift_) / side + 1;
    for (int top = -shift_; top <= samples.last_z(); top += side) {
        for (int column = 0; column < columns_; ++column) tasks_.push_back({{column * side - shift_, top, side}});
    }
}

std::vector<Task> Phase::take_tasks(std::int64_t allowance) {
    std::erase_if(tasks_, [](const Task& task) { return task.work.empty(); });
    if (allowance < unlimited) {
        std::int64_t work = 0;
        for (const Task& task : tasks_) work += std::ssize(task.work);
        for (Task& task : tasks_) {
            task.allowance = allowance * std::ssize(task.work) / work;
            allowance -= task.allowance;
            work -= std::ssize(task.work);
        }
    }
    return std::move(tasks_);
}

void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& run) {
    tbb::parallel_for(std::size_t{0}, count, run, tbb::simple_partitioner());
}

std::vector<std::size_t> largest_first(const std::vector<Task>& tasks) {
    std::vector<std::size_t> order(tasks.size());
    std::iota(order.begin(), order.end(), 0);
    // By octaves, so that most tasks still follow their neighbours through memory.
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t i) { return std::bit_width(tasks[i].work.size()); });
    return order;
}

void run_in_order(const std::vector<std::size_t>& order, const std::function<void(std::size_t)>& run) {
    std::atomic<std::size_t> started = 0;
    run_in_parallel(order.size(), [&](std::size_t) { run(order[started++]); });
}

// Along the Morton curve.
void sort_by_place(const Triangulation& mesh, Task& task) {
    std::vector<std::uint64_t> keyed(task.work.size());
    for (std::size_t i = 0; i < keyed.size(); ++i) {
        const Node& node = mesh.node(task.work[i]);
        const std::uint32_t key = spread(node.x - task.square.left) | spread(node.z - task.square.top) << 1;
        keyed[i] = std::uint64_t{key} << 32 | task.work[i];
    }
    radix_sort(keyed, [](std::uint64_t entry) { return static_cast<std::uint32_t>(entry >> 32); });
    std::ranges::transform(keyed, task.work.begin(), [](std::uint64_t entry) { return static_cast<NodeId>(entry); });
}

}  // namespace terrabake::adaptive
