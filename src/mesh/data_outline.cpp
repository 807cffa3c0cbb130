// Marching squares gives a corner halfway between each sample and each void beside it. Every corner then slides between
// its two samples towards the line through its neighbours, so stairs pull straight while no sample changes sides.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <vector>

#include "mesh/cut/clipping.h"
#include "mesh/outlines.h"

namespace terrabake {
namespace {

constexpr int smoothing_rounds = 100;
constexpr int units_per_cell = 128;
constexpr double least_share = 0.02;
constexpr double straightening_in_cells = 0.06;

struct Crossing {
    glm::ivec2 sample;
    glm::ivec2 outward;  // To the void.
    double share;

    glm::dvec2 place() const { return glm::dvec2(sample) + share * glm::dvec2(outward); }
};

class DataEdge {
public:
    DataEdge(const Heightfield& field, std::span<const std::uint8_t> is_void)
        : field_(field), is_void_(is_void), traced_(is_void.size()) {}

    /// Nothing unless a ring that is still to be traced passes between the sample and the one before it in its row.
    std::vector<Crossing> trace_from(const glm::ivec2& start) {
        constexpr glm::ivec2 back(-1, 0);
        std::vector<Crossing> ring;
        if (!has_data(start) || has_data(start + back) || traced_[field_.index(start.x, start.y)]) return ring;
        glm::ivec2 sample = start;
        glm::ivec2 outward = back;
        do {
            ring.push_back({sample, outward, is_on_grid(sample + outward) ? 0.5 : 0});
            if (outward == back) traced_[field_.index(sample.x, sample.y)] = true;
            const glm::ivec2 ahead(-outward.y, outward.x);
            if (!has_data(sample + ahead)) {
                outward = ahead;
            } else if (has_data(sample + ahead + outward)) {
                sample += ahead + outward;
                outward = -ahead;
            } else {
                sample += ahead;
            }
        } while (sample != start || outward != back);
        return ring;
    }

private:
    bool is_on_grid(const glm::ivec2& p) const {
        return p.x >= 0 && p.y >= 0 && p.x < field_.columns && p.y < field_.rows;
    }
    bool has_data(const glm::ivec2& p) const { return is_on_grid(p) && is_void_[field_.index(p.x, p.y)] == 0; }

    const Heightfield& field_;
    std::span<const std::uint8_t> is_void_;
    std::vector<bool> traced_;
};

void pull_straight(std::vector<Crossing>& ring) {
    const auto cross = [](const glm::dvec2& a, const glm::dvec2& b) { return a.x * b.y - a.y * b.x; };
    std::vector<glm::dvec2> places(ring.size() + 2);
    // A speck is as smooth as it gets after a few rounds.
    for (std::size_t round = std::min<std::size_t>(smoothing_rounds, ring.size()); round > 0; --round) {
        std::ranges::transform(ring, places.begin() + 1, &Crossing::place);
        places.front() = ring.back().place();
        places.back() = ring.front().place();
        for (std::size_t i = 0; i < ring.size(); ++i) {
            Crossing& crossing = ring[i];
            const glm::dvec2 chord = places[i + 2] - places[i];
            const double slant = cross(crossing.outward, chord);
            if (crossing.share == 0 || slant <= 0) continue;
            const double on_chord = cross(places[i] - glm::dvec2(crossing.sample), chord) / slant;
            crossing.share = (crossing.share + std::clamp(on_chord, least_share, 1 - least_share)) / 2;
        }
    }
}

}  // namespace

Outline data_outline(const Heightfield& field, std::span<const std::uint8_t> is_void) {
    const cut::Frame frame{{field.width, field.depth},
                           {(field.columns - 1) * units_per_cell, (field.rows - 1) * units_per_cell}};
    DataEdge edge(field, is_void);
    cut::Rings rings;
    for (int row = 0; row < field.rows; ++row) {
        for (int column = 0; column < field.columns; ++column) {
            std::vector<Crossing> crossings = edge.trace_from({column, row});
            if (crossings.empty()) continue;
            pull_straight(crossings);
            cut::Ring ring;
            for (const Crossing& crossing : crossings) {
                const glm::dvec2 place = crossing.place() * double{units_per_cell} + 0.5;
                ring.push_back({static_cast<std::int32_t>(place.x), static_cast<std::int32_t>(place.y)});
            }
            if (std::abs(doubled_area(ring)) >= 2 * units_per_cell * units_per_cell) rings.push_back(std::move(ring));
        }
    }
    return frame.outline_of(untangle_rings(simplify_rings(rings, straightening_in_cells * units_per_cell), 0, frame));
}

}  // namespace terrabake
