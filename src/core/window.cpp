#include "core/window.h"

#include <algorithm>

namespace terrabake {

Window overlap_of(const Window& first, const Window& second) {
    const std::int64_t left = std::max(first.left, second.left);
    const std::int64_t top = std::max(first.top, second.top);
    const std::int64_t columns = std::min(first.left + first.columns, second.left + second.columns) - left;
    const std::int64_t rows = std::min(first.top + first.rows, second.top + second.rows) - top;
    return columns > 0 && rows > 0 ? Window{left, top, columns, rows} : Window{};
}

std::vector<Window> pieces_of(const Window& window, std::int64_t columns, std::int64_t rows) {
    std::vector<Window> pieces;
    for (std::int64_t top = window.top / rows * rows; top < window.top + window.rows; top += rows) {
        for (std::int64_t left = window.left / columns * columns; left < window.left + window.columns; left += columns)
            pieces.push_back(overlap_of({left, top, columns, rows}, window));
    }
    return pieces;
}

Window window_of(const Heightfield& field) {
    return {0, 0, field.columns, field.rows};
}

Heightfield field_for(const Window& window, float height) {
    return {.columns = static_cast<int>(window.columns),
            .rows = static_cast<int>(window.rows),
            .heights = std::vector<float>(static_cast<std::size_t>(window.samples()), height)};
}

Heightfield copy_window(const Heightfield& field, const Window& window) {
    Heightfield part = field_for(window);
    copy_shared(field, window_of(field), part, window);
    return part;
}

void copy_shared(const Heightfield& from, const Window& from_window, Heightfield& to, const Window& to_window) {
    const Window shared = overlap_of(from_window, to_window);
    const Window in = shared.within(from_window);
    const Window out = shared.within(to_window);
    for (int row = 0; row < shared.rows; ++row) {
        std::copy_n(&from.heights[from.index(static_cast<int>(in.left), static_cast<int>(in.top) + row)],
                    shared.columns, &to.at(static_cast<int>(out.left), static_cast<int>(out.top) + row));
    }
}

}  // namespace terrabake
