// The membrane over a field that is not held. Voids first take their heights from a coarser field, filled likewise.
// Each piece beside known ground is then solved with an apron, whose edge is pinned to the heights so far: one sweep of
// Schwarz's alternating method, so pieces leave no seam. Far from all known ground nothing is solved or stored.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "field/block_means.h"
#include "field/field_store.h"
#include "field/tile_packing.h"
#include "field/voids.h"

namespace terrabake {
namespace {

constexpr int void_block = piece_side / packed_tile_side;
constexpr int void_apron = packed_tile_side;

bool has_any_void(const Heightfield& field) {
    return summarise_heights(field).voids > 0;
}

// The two blocks whose middles a sample lies between.
struct BlocksBeside {
    BlocksBeside(std::int64_t sample, int blocks) {
        const double position = std::clamp((static_cast<double>(sample) + 0.5) / void_block - 0.5, 0.0, blocks - 1.0);
        first = static_cast<int>(position);
        second = std::min(first + 1, blocks - 1);
        share = static_cast<float>(position - first);
    }

    int first;
    int second;
    float share;
};

void fill_from_blocks(Heightfield& field, const Window& window, const LazyField& coarse) {
    std::vector<BlocksBeside> across;
    across.reserve(field.columns);
    for (int column = 0; column < field.columns; ++column) across.emplace_back(window.left + column, coarse.columns);
    const int left = across.front().first;
    const int top = BlocksBeside(window.top, coarse.rows).first;
    const int bottom = BlocksBeside(window.top + window.rows - 1, coarse.rows).second;
    const Heightfield blocks = coarse.read({left, top, across.back().second - left + 1, bottom - top + 1});
    tbb::parallel_for(0, field.rows, [&](int row) {
        const BlocksBeside down(window.top + row, coarse.rows);
        for (int column = 0; column < field.columns; ++column) {
            if (!std::isnan(field.at(column, row))) continue;
            const auto along = [&, x = across[column]](int y) {
                const float first = blocks.at(x.first - left, y - top);
                return first + x.share * (blocks.at(x.second - left, y - top) - first);
            };
            const float upper = along(down.first);
            field.at(column, row) = upper + down.share * (along(down.second) - upper);
        }
    });
}

// Heights for the voids of a piece and its apron, and NaN where it has its own.
void solve_piece(const LazyField& raw, const LazyField& so_far, const Window& piece, FieldStore& patches) {
    const Window window = overlap_of(piece.grown(void_apron), raw.whole());
    const Heightfield known = raw.read(window);
    if (summarise_heights(known).voids == known.heights.size()) return;
    Heightfield solved = so_far.read(window);
    const Window free = overlap_of(piece.grown(void_apron - 1), raw.whole());
    copy_shared(copy_window(known, free.within(window)), free, solved, window);
    fill_voids(solved);
    for (std::size_t i = 0; i < known.heights.size(); ++i) {
        if (!std::isnan(known.heights[i])) solved.heights[i] = NAN;
    }
    patches.lay(solved, window);
}

}  // namespace

void fill_voids(LazyField& field) {
    if (field.whole().samples() <= most_held_samples) {
        Heightfield whole = field.read(field.whole());
        fill_voids(whole);
        return hold_heights(field, std::move(whole));
    }
    const auto means = std::make_shared<FieldStore>((field.columns - 1) / void_block + 1,
                                                    (field.rows - 1) / void_block + 1, field.workspace);
    std::vector<bool> holed;
    for_each_piece(field, "Finding voids", [&](const Window& piece) {
        const Heightfield heights = field.read(piece);
        holed.push_back(has_any_void(heights));
        const Heightfield blocks = block_means(heights, void_block, void_block, 0);
        means->lay(blocks, window_of(blocks).moved(piece.left / void_block, piece.top / void_block));
    });
    LazyField coarse = field_of(means);
    if (coarse.summary->voids > 0) fill_voids(coarse);

    const auto patches = std::make_shared<FieldStore>(field.columns, field.rows, field.workspace);
    LazyField filled = edited(field, [patches, coarse](Heightfield& heights, const Window& window) {
        if (!has_any_void(heights)) return;
        fill_from(heights, patches->read(window));
        if (has_any_void(heights)) fill_from_blocks(heights, window, coarse);
    });
    std::size_t number = 0;
    for_each_piece(field, "Filling voids", [&](const Window& piece) {
        if (holed[number++]) solve_piece(field, filled, piece, *patches);
    });
    field = std::move(filled);
}

}  // namespace terrabake
