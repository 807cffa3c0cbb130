#include "field/lazy_field.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace terrabake {
namespace {

constexpr std::int64_t most_input_samples = 1 << 21;

struct Derivation {
    LazyField input;
    std::function<Window(const Window&)> reach;
    std::function<Heightfield(Heightfield, const Window&, const Window&)> compute;

    void split(const Window& to, std::vector<Window>& parts) const {
        const Window from = overlap_of(reach(to), input.whole());
        if (from.samples() <= most_input_samples || to.samples() == 1) return parts.push_back(to);
        const bool splits_rows = to.columns == 1 || (to.rows > 1 && from.rows >= from.columns);
        const std::int64_t right = splits_rows ? 0 : to.columns / 2;
        const std::int64_t down = splits_rows ? to.rows / 2 : 0;
        split({to.left, to.top, splits_rows ? to.columns : right, splits_rows ? down : to.rows}, parts);
        split({to.left + right, to.top + down, to.columns - right, to.rows - down}, parts);
    }

    Heightfield read_part(const Window& to) const {
        const Window from = overlap_of(reach(to), input.whole());
        return compute(input.read(from), from, to);
    }

    Heightfield read(const Window& to) const {
        std::vector<Window> parts;
        split(to, parts);
        if (parts.size() == 1) return read_part(to);
        Heightfield field = field_for(to);
        for (const Window& part : parts) copy_shared(read_part(part), part, field, to);
        return field;
    }
};

}  // namespace

LazyField lazy_view(const Heightfield& field) {
    return {field.columns, field.rows, field.width, field.depth,
            [&field](const Window& window) { return copy_window(field, window); }};
}

void hold_heights(LazyField& field, Heightfield heights) {
    field.summary.reset();
    field.read = [held = std::make_shared<const Heightfield>(std::move(heights))](const Window& window) {
        return copy_window(*held, window);
    };
}

void for_each_piece(const LazyField& field, std::string_view activity,
                    const std::function<void(const Window&)>& visit) {
    const std::vector<Window> pieces = pieces_of(field.whole(), piece_side, piece_side);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (field.workspace.progress)
            field.workspace.progress(activity, static_cast<double>(i) / static_cast<double>(pieces.size()));
        visit(pieces[i]);
    }
}

LazyField edited(LazyField field, std::function<void(Heightfield&, const Window&)> edit) {
    field.summary.reset();
    field.read = [read = std::move(field.read), edit = std::move(edit)](const Window& window) {
        Heightfield heights = read(window);
        edit(heights, window);
        return heights;
    };
    return field;
}

LazyField derived(LazyField input, int columns, int rows, std::function<Window(const Window&)> reach,
                  std::function<Heightfield(Heightfield, const Window&, const Window&)> compute) {
    LazyField field{columns, rows, input.width, input.depth, {}, input.workspace};
    field.read = [derivation = Derivation{std::move(input), std::move(reach), std::move(compute)}](
                     const Window& window) { return derivation.read(window); };
    return field;
}

LazyField cropped(LazyField field, const Window& window) {
    if (window == field.whole()) return field;
    return {static_cast<int>(window.columns),
            static_cast<int>(window.rows),
            field.width / (field.columns - 1) * static_cast<double>(window.columns - 1),
            field.depth / (field.rows - 1) * static_cast<double>(window.rows - 1),
            [read = std::move(field.read), window](const Window& part) {
                return read(part.moved(window.left, window.top));
            },
            std::move(field.workspace)};
}

SamplePicker::SamplePicker(std::vector<int> wanted_columns, std::vector<int> wanted_rows)
    : columns(std::move(wanted_columns)),
      rows(std::move(wanted_rows)),
      picked(field_for({0, 0, std::ssize(columns), std::ssize(rows)})) {}

void SamplePicker::take_from(const Heightfield& heights, const Window& window) {
    const auto first_from = [](const std::vector<int>& wanted, std::int64_t sample) {
        return static_cast<int>(std::ranges::lower_bound(wanted, sample) - wanted.begin());
    };
    const int left = first_from(columns, window.left);
    const int right = first_from(columns, window.left + window.columns);
    const int bottom = first_from(rows, window.top + window.rows);
    for (int y = first_from(rows, window.top); y < bottom; ++y) {
        for (int x = left; x < right; ++x) {
            picked.at(x, y) =
                heights.at(static_cast<int>(columns[x] - window.left), static_cast<int>(rows[y] - window.top));
        }
    }
}

void SamplePicker::take_from(const LazyField& field, std::string_view activity) {
    for_each_piece(field, activity, [&](const Window& piece) { take_from(field.read(piece), piece); });
}

HeightSummary summarise_heights(const LazyField& field) {
    if (field.summary) return *field.summary;
    HeightSummary summary = empty_summary;
    for_each_piece(field, "Measuring",
                   [&](const Window& piece) { summary = merged(summary, summarise_heights(field.read(piece))); });
    return summary;
}

}  // namespace terrabake
