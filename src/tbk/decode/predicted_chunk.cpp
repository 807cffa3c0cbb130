#include "tbk/decode/predicted_chunk.h"

#include "tbk/decode/symbol_reader.h"
#include "tbk/surface/prediction.h"
#include "tbk/surface/twins.h"

namespace terrabake::tbk {
namespace {

constexpr const char* no_such_point = "a strip names a point that is not there";
constexpr const char* too_many_indices = "a chunk has more indices than it says";

class WalkReader {
public:
    WalkReader(SymbolReader& symbols, Walk& walk, std::span<std::uint16_t> strips)
        : symbols_(symbols), walk_(walk), strips_(strips) {}

    void read() {
        while (true) {
            read_strip();
            if (filled_ == strips_.size()) break;
            put(strip_restart);
        }
        require(walk_.fresh() == walk_.none(), "a chunk has points that no strip uses");
    }

private:
    void put(std::uint16_t index) {
        require(filled_ < strips_.size(), too_many_indices);
        strips_[filled_++] = index;
    }

    // A fresh point is the caller's to add.
    Point read_name(std::size_t name_context, Point from, Point (Walk::*neighbour)(Point) const) {
        const unsigned name = symbols_.symbol(name_context);
        if (name == name_fresh) return walk_.fresh();
        if (name == name_by_age) {
            const std::uint32_t age = symbols_.number(context::age);
            require(age < walk_.fresh(), no_such_point);
            return static_cast<Point>(walk_.fresh() - 1 - age);
        }
        require(name <= most_front_steps, no_such_point);
        for (unsigned step = 0; step < name; ++step) from = (walk_.*neighbour)(from);
        return from;
    }

    Point take_gate_end(Point point, Point near) {
        require(point != walk_.none(), no_such_point);
        if (point == walk_.fresh()) walk_.add_lone_point(near);
        put(point);
        return point;
    }

    void read_strip() {
        const Point left =
            take_gate_end(read_name(context::first_left, walk_.anchor(), &Walk::left_of), walk_.newest());
        const Point right = take_gate_end(read_name(context::first_right, left, &Walk::right_of), left);
        walk_.begin_strip(left, right);
        for (last_exit_ = Exit::left; last_exit_ != Exit::end;) {
            with_step(symbols_.symbol(context::step + walk_.situation()), [this](auto step) { this->read_step(step); });
        }
    }

    template <class Step>
    void read_step(Step) {
        Point tip = walk_.fresh();
        if constexpr (Step::tip == Tip::right) tip = walk_.right_of(walk_.right());
        if constexpr (Step::tip == Tip::left) tip = walk_.left_of(walk_.left());
        if constexpr (Step::tip == Tip::other) {
            tip = read_name(context::other_tip, walk_.right(), &Walk::right_of);
            require(tip != walk_.fresh(), no_such_point);
        }
        require(tip != walk_.none(), no_such_point);

        // A strip leaves its triangles by left and right in turn. To go the same way twice it repeats an index.
        const std::size_t tip_place = filled_ + (Step::exit == last_exit_ ? 1 : 0);
        require(tip_place < strips_.size(), too_many_indices);
        strips_[filled_] = Step::exit == Exit::right ? walk_.right() : walk_.left();
        strips_[tip_place] = tip;
        filled_ = tip_place + 1;
        last_exit_ = Step::exit;
        walk_.step<Step>(tip);
    }

    SymbolReader& symbols_;
    Walk& walk_;
    std::span<std::uint16_t> strips_;
    std::size_t filled_ = 0;
    Exit last_exit_ = Exit::end;
};

std::uint16_t read_twin(SymbolReader& symbols, Twins& twins, Point point) {
    std::uint16_t vertex = twins.newest(point);
    const unsigned symbol = vertex == Twins::none ? 0 : symbols.symbol(context::twin + twins.situation());
    if (symbol == 0) {
        require(twins.points().size() < max_chunk_vertices, "a chunk has too many vertices");
        return twins.add_vertex(point);
    }
    for (unsigned step = 1; step < symbol; ++step) {
        vertex = twins.older_than(vertex);
        require(vertex != Twins::none, no_such_point);
    }
    twins.reuse_vertex();
    return vertex;
}

// Turns the strips' points into vertices, and returns the point of each vertex.
std::vector<Point> read_twins(SymbolReader& symbols, std::size_t point_count, std::span<std::uint16_t> strips) {
    Twins twins(point_count);
    std::size_t strip_start = 0;
    for (std::size_t i = 0; i < strips.size(); ++i) {
        if (strips[i] == strip_restart) {
            twins.begin_strip();
            strip_start = i + 1;
        } else if (i >= strip_start + 2 && twins.points()[strips[i - 2]] == strips[i]) {
            strips[i] = strips[i - 2];
        } else {
            strips[i] = read_twin(symbols, twins, strips[i]);
        }
    }
    return twins.points();
}

std::vector<CodedPoint> read_points(SymbolReader& symbols, std::span<const Stencil> stencils) {
    Predictors predictors;
    for_each_weight(predictors,
                    [&](std::int64_t& weight) { weight = std::int64_t{symbols.bits(weight_bits)} - weight_bias; });
    std::vector<CodedPoint> points(stencils.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Prediction guess = predict(predictors, points, stencils[i]);
        const std::uint32_t x = guess.x + unfold_sign(symbols.number(guess.plan_context));
        const std::uint32_t z = guess.z + unfold_sign(symbols.number(guess.plan_context));
        const std::uint32_t height_miss = symbols.number(guess.height_context);
        const CodedPoint& right = points[stencils[i].right];
        points[i] = {right.plan + pack_plan(x, z), right.y + guess.y + unfold_sign(height_miss), height_miss};
    }
    return points;
}

}  // namespace

void read_predicted_chunk(ByteReader& in, std::span<Vertex> vertices, std::span<std::uint16_t> strips) {
    const auto point_count = in.next<Point>();
    require(point_count <= vertices.size(), "a chunk has more points than vertices");
    SymbolReader symbols(in, context::count);

    Walk walk(point_count);
    WalkReader(symbols, walk, strips).read();
    std::vector<Point> point_of;
    if (point_count < vertices.size()) {
        point_of = read_twins(symbols, point_count, strips);
        require(point_of.size() == vertices.size(), "a chunk's vertex count is wrong");
    }

    std::array<std::uint32_t, 3> shifts{};
    for (std::uint32_t& shift : shifts) shift = symbols.bits(shift_bits);
    const std::vector<CodedPoint> points = read_points(symbols, walk.stencils());
    symbols.finish();
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        const CodedPoint& point = points[point_of.empty() ? i : point_of[i]];
        vertices[i].position = {static_cast<std::int32_t>(x_of(point.plan) << shifts[0]),
                                static_cast<std::int32_t>(point.y << shifts[1]),
                                static_cast<std::int32_t>(z_of(point.plan) << shifts[2])};
    }
}

}  // namespace terrabake::tbk
