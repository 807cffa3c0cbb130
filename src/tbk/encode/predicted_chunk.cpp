#include "tbk/encode/predicted_chunk.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "tbk/encode/fit.h"
#include "tbk/encode/symbol_writer.h"
#include "tbk/format.h"
#include "tbk/surface/twins.h"

namespace terrabake::tbk {
namespace {

struct WeldedChunk {
    std::vector<Point> point_of;  // For each vertex.
    std::vector<std::array<std::int32_t, 3>> positions;
};

// Only open vertices can be the two sides of a crease, and they are few.
WeldedChunk weld_twins(std::span<const Vertex> vertices, std::span<const std::uint16_t> open) {
    std::vector<std::pair<std::array<std::int32_t, 3>, Point>> by_position;
    by_position.reserve(open.size());
    for (const std::uint16_t vertex : open) by_position.emplace_back(vertices[vertex].position, vertex);
    std::sort(by_position.begin(), by_position.end());

    std::vector<Point> earlier_twin(vertices.size());
    std::iota(earlier_twin.begin(), earlier_twin.end(), 0);
    for (std::size_t i = 1; i < by_position.size(); ++i) {
        if (by_position[i].first == by_position[i - 1].first)
            earlier_twin[by_position[i].second] = by_position[i - 1].second;
    }
    WeldedChunk welded{std::vector<Point>(vertices.size())};
    welded.positions.reserve(vertices.size());
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
        if (earlier_twin[vertex] != vertex) {
            welded.point_of[vertex] = welded.point_of[earlier_twin[vertex]];
            continue;
        }
        welded.point_of[vertex] = static_cast<Point>(welded.positions.size());
        welded.positions.push_back(vertices[vertex].position);
    }
    return welded;
}

// Its functions return false for strips that the coding cannot express.
class WalkWriter {
public:
    WalkWriter(SymbolWriter& symbols, Walk& walk) : symbols_(symbols), walk_(walk) {}

    bool write(std::span<const Point> strips) {
        for (auto first = strips.begin();;) {
            const auto end = std::find(first, strips.end(), strip_restart);
            if (!write_strip({first, end})) return false;
            if (end == strips.end()) return walk_.fresh() == walk_.none();
            first = end + 1;
        }
    }

private:
    void write_name(std::size_t name_context, Point point, Point from, Point (Walk::*neighbour)(Point) const) {
        if (point == walk_.fresh()) return symbols_.symbol(name_context, name_fresh);
        for (unsigned steps = 0; steps <= most_front_steps; ++steps, from = (walk_.*neighbour)(from)) {
            if (from == point) return symbols_.symbol(name_context, steps);
        }
        symbols_.symbol(name_context, name_by_age);
        symbols_.number(context::age, walk_.fresh() - 1 - point);
    }

    bool write_first_gate(Point left, Point right) {
        if (left > walk_.fresh() || left == right) return false;
        write_name(context::first_left, left, walk_.anchor(), &Walk::left_of);
        if (left == walk_.fresh()) walk_.add_lone_point(walk_.newest());
        if (right > walk_.fresh()) return false;
        write_name(context::first_right, right, left, &Walk::right_of);
        if (right == walk_.fresh()) walk_.add_lone_point(left);
        walk_.begin_strip(left, right);
        return true;
    }

    bool write_strip(std::span<const Point> strip) {
        if (strip.size() < 3 || !write_first_gate(strip[0], strip[1])) return false;
        for (std::size_t i = 2; i < strip.size(); ++i) {
            const bool turns = strip[i] == strip[i - 2];
            i += turns ? 1 : 0;
            const bool is_last = i + 1 >= strip.size();
            if (turns && is_last) return false;
            const Point tip = strip[i];
            if (tip > walk_.fresh() || tip == walk_.left() || tip == walk_.right()) return false;

            const Exit exit = is_last ? Exit::end : strip[i - 1] == walk_.right() ? Exit::right : Exit::left;
            const Tip kind = tip == walk_.fresh()                   ? Tip::fresh
                             : tip == walk_.right_of(walk_.right()) ? Tip::right
                             : tip == walk_.left_of(walk_.left())   ? Tip::left
                                                                    : Tip::other;
            const unsigned step = step_symbol(kind, exit);
            symbols_.symbol(context::step + walk_.situation(), step);
            if (kind == Tip::other) write_name(context::other_tip, tip, walk_.right(), &Walk::right_of);
            with_step(step, [&](auto constant) { walk_.step<decltype(constant)>(tip); });
        }
        return true;
    }

    SymbolWriter& symbols_;
    Walk& walk_;
};

bool write_twins(SymbolWriter& symbols, const WeldedChunk& welded, std::span<const std::uint16_t> strips) {
    Twins twins(welded.positions.size());
    std::size_t strip_start = 0;
    for (std::size_t i = 0; i < strips.size(); ++i) {
        const std::uint16_t vertex = strips[i];
        if (vertex == strip_restart) {
            twins.begin_strip();
            strip_start = i + 1;
            continue;
        }
        const Point point = welded.point_of[vertex];
        if (i >= strip_start + 2 && welded.point_of[strips[i - 2]] == point) {
            if (strips[i - 2] != vertex) return false;
        } else if (vertex >= twins.points().size()) {
            if (twins.newest(point) != Twins::none) symbols.symbol(context::twin + twins.situation(), 0);
            if (twins.add_vertex(point) != vertex) return false;
        } else {
            unsigned symbol = 1;
            for (std::uint16_t twin = twins.newest(point); twin != vertex; twin = twins.older_than(twin)) {
                if (++symbol == alphabet_size) return false;
            }
            symbols.symbol(context::twin + twins.situation(), symbol);
            twins.reuse_vertex();
        }
    }
    return twins.points().size() == welded.point_of.size();
}

// Heights are multiples of a large power of two, and its zeros are stored once.
std::vector<CodedPoint> write_shifts(SymbolWriter& symbols, std::span<const std::array<std::int32_t, 3>> positions) {
    std::array<int, 3> shifts{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::uint32_t used_bits = 1U << 31;
        for (const auto& position : positions) used_bits |= static_cast<std::uint32_t>(position[axis]);
        shifts[axis] = std::countr_zero(used_bits);
        symbols.bits(shifts[axis], shift_bits);
    }
    std::vector<CodedPoint> points(positions.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto shifted = [&](std::size_t axis) {
            return static_cast<std::uint32_t>(positions[i][axis] >> shifts[axis]);
        };
        points[i] = {pack_plan(shifted(0), shifted(2)), shifted(1)};
    }
    return points;
}

void write_points(SymbolWriter& symbols, std::vector<CodedPoint> points, std::span<const Stencil> stencils) {
    const Predictors predictors = fit_predictors(points, stencils);
    for_each_weight(predictors, [&](std::int64_t weight) {
        symbols.bits(static_cast<std::uint32_t>(weight + weight_bias), weight_bits);
    });
    for (std::size_t i = 0; i < points.size(); ++i) {
        // The first point's stencil is the point itself, which the reader still has as zero.
        CodedPoint point = std::exchange(points[i], {});
        const Prediction guess = predict(predictors, points, stencils[i]);
        const CodedPoint& right = points[stencils[i].right];
        point.height_miss = fold_sign(point.y - right.y - guess.y);
        symbols.number(guess.plan_context, fold_sign(x_of(point.plan - right.plan) - guess.x));
        symbols.number(guess.plan_context, fold_sign(z_of(point.plan - right.plan) - guess.z));
        symbols.number(guess.height_context, point.height_miss);
        points[i] = point;
    }
}

}  // namespace

std::optional<Bytes> encode_predicted_chunk(std::span<const Vertex> vertices, std::span<const std::uint16_t> strips,
                                            std::span<const std::uint16_t> open) {
    const WeldedChunk welded = weld_twins(vertices, open);
    const bool has_twins = welded.positions.size() < vertices.size();
    std::vector<Point> point_strips;
    if (has_twins) {
        for (const std::uint16_t index : strips)
            point_strips.push_back(index == strip_restart ? index : welded.point_of[index]);
    }

    SymbolWriter symbols(context::count, strips.size() + 3 * vertices.size());
    const auto point_count = static_cast<Point>(welded.positions.size());
    Walk walk(point_count);
    if (!WalkWriter(symbols, walk).write(has_twins ? point_strips : strips)) return std::nullopt;
    if (has_twins && !write_twins(symbols, welded, strips)) return std::nullopt;
    write_points(symbols, write_shifts(symbols, welded.positions), walk.stencils());

    ByteWriter out;
    out(ChunkCoding::predicted, point_count);
    symbols.finish(out);
    return out.finish();
}

}  // namespace terrabake::tbk
