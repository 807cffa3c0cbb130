// A strip crosses a band of cells, and the next lies beside it. Bands of 8 or 9 cells are the best: narrower ones take
// more than 1.2 indices a triangle, and wider ones never settle into a 16-entry first-in, first-out vertex cache.
#include "mesh/grid_patches.h"

#include <algorithm>

namespace terrabake {
namespace {

constexpr std::size_t narrowest_band = 8;
constexpr std::size_t fewest_lines_to_prime = 16;
constexpr std::size_t bands_per_patch = 12;

std::size_t parts_of(std::size_t whole, std::size_t largest_part) {
    return (whole + largest_part - 1) / largest_part;
}

// A strip has 3 more indices than triangles along X, and 4 along Z. Either way they may be a fifth at most.
std::size_t band_count(std::size_t cells, bool along_z) {
    return std::max<std::size_t>(std::min(parts_of(cells, narrowest_band + 1), cells / (along_z ? 10 : narrowest_band)),
                                 1);
}

}  // namespace

std::optional<GridPatches> GridPatches::of(const Mesh& mesh, std::size_t target) {
    const std::uint32_t columns = mesh.triangles.empty() ? 0 : mesh.triangles[0][1];
    if (columns < 2) return std::nullopt;
    const auto rows = static_cast<std::uint32_t>(mesh.points.size() / columns);
    if (mesh.triangles.size() != 2 * std::size_t{columns - 1} * (rows - 1)) return std::nullopt;
    const Triangle* cell = mesh.triangles.data();
    for (std::uint32_t row = 0; row + 1 < rows; ++row) {
        for (std::uint32_t back = row * columns; back + 1 < (row + 1) * columns; ++back, cell += 2) {
            const std::uint32_t front = back + columns;
            const bool as_expected = cell[0][0] == back && cell[0][1] == front && cell[0][2] == back + 1 &&
                                     cell[1][0] == back + 1 && cell[1][1] == front && cell[1][2] == front + 1;
            if (!as_expected) return std::nullopt;
        }
    }
    return GridPatches(columns, rows, target);
}

GridPatches::GridPatches(std::size_t columns, std::size_t rows, std::size_t target)
    : columns_(columns),
      along_z_(columns <= narrowest_band && rows > columns + 2),
      cells_along_((along_z_ ? rows : columns) - 1),
      cells_across_((along_z_ ? columns : rows) - 1),
      bands_(band_count(cells_along_, along_z_)) {
    const std::size_t bands_at_full_depth = target / (2 * cells_across_ * parts_of(cells_along_, bands_));
    patches_along_ = parts_of(bands_, std::max(bands_per_patch, bands_at_full_depth));
    patches_across_ = parts_of(2 * cells_across_ * (cells_along_ / patches_along_), target);
}

StripPatch GridPatches::patch(std::size_t number) const {
    const std::size_t first_band = number % patches_along_ * bands_ / patches_along_;
    const std::size_t end_band = (number % patches_along_ + 1) * bands_ / patches_along_;
    const std::size_t first_line = number / patches_along_ * cells_across_ / patches_across_;
    const std::size_t last_line = (number / patches_along_ + 1) * cells_across_ / patches_across_;
    const auto start_of = [&](std::size_t band) { return band * cells_along_ / bands_; };
    const std::size_t first_place = start_of(first_band);
    const std::size_t places = start_of(end_band) - first_place + 1;

    StripPatch patch;
    patch.triangle_count = 2 * (places - 1) * (last_line - first_line);
    for (std::size_t line = first_line; line <= last_line; ++line) {
        for (std::size_t place = first_place; place < first_place + places; ++place) {
            patch.points.push_back(
                static_cast<std::uint32_t>(along_z_ ? place * columns_ + line : line * columns_ + place));
        }
    }
    const auto draw = [&](std::size_t line, std::size_t place) {
        patch.strips.push_back(static_cast<std::uint16_t>((line - first_line) * places + place - first_place));
    };
    const auto add_strip = [&](std::size_t line, std::size_t start, std::size_t end) {
        if (!patch.strips.empty()) patch.strips.push_back(strip_restart);
        for (std::size_t place = start; place <= end; ++place) {
            draw(line, place);
            if (along_z_ && place == start) draw(line, place + 1);  // One turn puts the winding right.
            draw(line + 1, place);
        }
    };
    for (std::size_t band = first_band; band < end_band; ++band) {
        const std::size_t start = start_of(band);
        const std::size_t end = start_of(band + 1);
        // Backwards, so that the strip before lies on the right hand, as the file's coder expects.
        std::size_t line = last_line;
        if (!along_z_ && last_line - first_line >= fewest_lines_to_prime && end - start >= narrowest_band) {
            // A whole first strip would load both of its sides and overflow the cache, and then so would every other.
            const std::size_t middle = (start + end + 1) / 2;
            add_strip(--line, middle, end);
            add_strip(line, start, middle);
        }
        while (line > first_line) add_strip(--line, start, end);
    }
    return patch;
}

}  // namespace terrabake
