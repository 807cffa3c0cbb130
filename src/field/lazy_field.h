// Grids that are too large to hold. Each filter wraps the one before it, and works out only the window that is read.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "core/heightfield.h"
#include "core/window.h"
#include "field/summary.h"

namespace terrabake {

/// What a pass over a whole field may use.
struct Workspace {
    std::uint64_t memory = 0;
    std::filesystem::path folder;  ///< Empty is the system's temporary folder.
    std::function<void(std::string_view activity, double fraction)> progress;
};

struct LazyField {
    int columns = 0;
    int rows = 0;
    double width = 1;
    double depth = 1;

    /// Of a window within the field, from any thread. A sample is the same through every window.
    std::function<Heightfield(const Window&)> read;
    Workspace workspace;
    std::optional<HeightSummary> summary;  ///< Where it is known without a pass.

    Window whole() const { return {0, 0, columns, rows}; }
};

/// A pass takes pieces of this side in turn and spreads each over the threads, so its memory is the same for any count.
inline constexpr int piece_side = 1024;

/// Up to so many samples, a filter that looks at all of a field holds it whole.
inline constexpr std::int64_t most_held_samples = std::int64_t{2049} * 2049;

/// `field` must outlive it.
LazyField lazy_view(const Heightfield& field);

/// Makes `field` read from these heights, of its own size.
void hold_heights(LazyField& field, Heightfield heights);

void for_each_piece(const LazyField& field, std::string_view activity, const std::function<void(const Window&)>& visit);

/// With each window changed as it is read.
LazyField edited(LazyField field, std::function<void(Heightfield&, const Window&)> edit);

/// A grid on the same ground, whose window `to` is computed from the window `from` of `input`: what `reach(to)` has
/// within it. A window that would need much of the input is worked out in parts.
LazyField derived(LazyField input, int columns, int rows, std::function<Window(const Window& to)> reach,
                  std::function<Heightfield(Heightfield input, const Window& from, const Window& to)> compute);

/// With cells of the same size.
LazyField cropped(LazyField field, const Window& window);

/// Copies those samples of a field's windows that lie in some columns and rows, both in rising order.
struct SamplePicker {
    SamplePicker(std::vector<int> wanted_columns, std::vector<int> wanted_rows);

    void take_from(const Heightfield& heights, const Window& window);
    void take_from(const LazyField& field, std::string_view activity);

    std::vector<int> columns;
    std::vector<int> rows;
    Heightfield picked;
};

HeightSummary summarise_heights(const LazyField& field);

}  // namespace terrabake
