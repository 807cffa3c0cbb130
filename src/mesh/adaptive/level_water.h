// Lakes and seas: wide, exactly level ground with higher ground around it. The eye forgives an error on a slope but not
// a tilt in water, so a sparse grid of samples away from the shore is pinned to the water's level.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"

namespace terrabake::adaptive {

class LevelWater {
public:
    /// Samples between pins, and the side of the blocks in which water is found.
    static constexpr int spacing = 8;

    explicit LevelWater(const Samples& samples);

    /// Of all samples, which finding water has to know anyway.
    const Interval& range() const { return range_; }

    bool exists() const { return exists_; }
    bool covers(const Point& p) const {
        return exists_ && blocks_[block_at(p.x / spacing, p.z / spacing)] != Block::land;
    }

    /// Whether a box meets a block of water.
    bool reaches(const Box& box) const {
        if (!exists_) return false;
        const auto before = [&](int column, int row) { return wet_before_[block_at(column, row) + row]; };
        const int right = box.right / spacing + 1;
        const int bottom = box.bottom / spacing + 1;
        return before(right, bottom) + before(box.left / spacing, box.top / spacing) !=
               before(right, box.top / spacing) + before(box.left / spacing, bottom);
    }

    bool is_open(int x, int z) const { return blocks_[block_at(x / spacing, z / spacing)] == Block::open_water; }
    bool is_pin(int x, int z) const { return x == pin_of(x / spacing) && z == pin_of(z / spacing) && is_open(x, z); }

    /// Calls `visit(x, z, weight_a, weight_b, weight_c)` for each pin on or inside a triangle.
    template <class Visit>
    void for_each_pin(const Point& a, const Point& b, const Point& c, Visit visit) const {
        const auto first = [](int coordinate) { return (coordinate + spacing / 2 - 1) / spacing; };
        const int right = std::max({a.x, b.x, c.x});
        const int bottom = std::max({a.z, b.z, c.z});
        for (int row = first(std::min({a.z, b.z, c.z})); pin_of(row) <= bottom; ++row) {
            for (int column = first(std::min({a.x, b.x, c.x})); pin_of(column) <= right; ++column) {
                if (blocks_[block_at(column, row)] != Block::open_water) continue;
                const Point pin{pin_of(column), pin_of(row), 0};
                const std::int32_t weights[] = {doubled_area(b, c, pin), doubled_area(c, a, pin),
                                                doubled_area(a, b, pin)};
                if ((weights[0] | weights[1] | weights[2]) < 0) continue;
                const double area = doubled_area(a, b, c);
                visit(pin.x, pin.z, weights[0] / area, weights[1] / area, weights[2] / area);
            }
        }
    }

private:
    enum class Block : std::uint8_t { land, shallows, open_water };

    static int pin_of(int block) { return block * spacing + spacing / 2; }
    std::size_t block_at(int column, int row) const { return static_cast<std::size_t>(row) * columns_ + column; }
    template <class Visit>
    void for_each_neighbour(std::size_t block, Visit visit) const;
    std::vector<Interval> block_ranges(const Samples& samples) const;
    void flood(std::size_t start, const std::vector<Interval>& ranges, std::vector<bool>& seen, const Samples& samples);
    void sum_wet_blocks();

    int columns_;
    int rows_;
    std::vector<Block> blocks_;
    std::vector<std::uint32_t> wet_before_;  ///< A summed-area table of the blocks that are not land.
    Interval range_;
    bool exists_ = false;
};

}  // namespace terrabake::adaptive
