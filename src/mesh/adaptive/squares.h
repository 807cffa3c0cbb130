// How work is shared among threads without a seam.
//
// A phase cuts the grid into squares. The task of a square changes only faces that lie wholly inside it and puts off
// the rest. The next phase shifts the squares and later ones enlarge them, so everything is reached in the end. The
// squares never depend on the thread count, and so neither does the mesh.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "mesh/adaptive/samples.h"
#include "mesh/adaptive/triangulation.h"

namespace terrabake::adaptive {

inline constexpr std::int64_t unlimited = std::numeric_limits<std::int32_t>::max();

struct Square {
    int left;
    int top;
    int side;

    bool holds(const Node& node) const {
        return (static_cast<unsigned>(node.x - left) | static_cast<unsigned>(node.z - top)) <
               static_cast<unsigned>(side);
    }
    bool holds(const Box& box) const {
        return static_cast<unsigned>((box.left - left) | (box.top - top) | (box.right - left) | (box.bottom - top)) <
               static_cast<unsigned>(side);
    }
};

/// A square's share of a phase.
struct Task {
    Square square;
    std::vector<std::uint32_t> work;     ///< Faces or nodes. What is left here at the end goes on to the next phase.
    std::int64_t allowance = unlimited;  ///< Triangles that it may still add or remove.
};

class Phase {
public:
    /// `side` is a power of two. Squares as large as the grid are one square, whatever the shift.
    Phase(const Samples& samples, int side, int shift_number);

    bool is_whole() const { return tasks_.size() == 1; }
    void add(const Node& at, std::uint32_t work) {
        tasks_[static_cast<std::size_t>((at.z + shift_) >> side_bits_) * columns_ + ((at.x + shift_) >> side_bits_)]
            .work.push_back(work);
    }

    /// Drops the squares with no work, and divides `allowance` among the others by their work.
    std::vector<Task> take_tasks(std::int64_t allowance);

private:
    int side_bits_;
    int shift_;
    int columns_;
    std::vector<Task> tasks_;
};

/// Calls `run(index)` for each index under `count`, in parallel.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& run);

/// The tasks' indices in the order that leaves the threads least to wait for at the end.
std::vector<std::size_t> largest_first(const std::vector<Task>& tasks);

/// Starts `run(index)` for each index in turn, on whichever thread is free.
void run_in_order(const std::vector<std::size_t>& order, const std::function<void(std::size_t)>& run);

/// Puts a task's nodes in an order that depends on their places alone and keeps neighbours close.
void sort_by_place(const Triangulation& mesh, Task& task);

}  // namespace terrabake::adaptive
