#pragma once

#include <cstdint>
#include <vector>

#include "core/heightfield.h"

namespace terrabake {

/// A rectangle of a grid's samples. In a raster, north is up.
struct Window {
    std::int64_t left = 0;
    std::int64_t top = 0;
    std::int64_t columns = 0;
    std::int64_t rows = 0;

    std::int64_t samples() const { return columns * rows; }
    Window grown(std::int64_t margin) const {
        return {left - margin, top - margin, columns + 2 * margin, rows + 2 * margin};
    }
    Window moved(std::int64_t right, std::int64_t down) const { return {left + right, top + down, columns, rows}; }

    /// Counted from the first sample of `outer`.
    Window within(const Window& outer) const { return moved(-outer.left, -outer.top); }

    bool operator==(const Window&) const = default;
};

/// All zero where they do not meet.
Window overlap_of(const Window& first, const Window& second);

/// A window cut at the multiples of `columns` and of `rows`, row by row. It must not begin before (0, 0).
std::vector<Window> pieces_of(const Window& window, std::int64_t columns, std::int64_t rows);

Window window_of(const Heightfield& field);

/// A field as large as a window, of any size.
Heightfield field_for(const Window& window, float height = 0);

Heightfield copy_window(const Heightfield& field, const Window& window);

/// Copies the samples that two windows of one grid share.
void copy_shared(const Heightfield& from, const Window& from_window, Heightfield& to, const Window& to_window);

}  // namespace terrabake
