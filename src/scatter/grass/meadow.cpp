#include "scatter/grass/meadow.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <iterator>
#include <numeric>

#include "core/geometry.h"
#include "core/ground.h"
#include "core/maths.h"
#include "core/random.h"

namespace terrabake {
namespace {

// A soft-edged rule never quite reaches zero, and its long tail would leave lone tufts on rock and snow.
constexpr float least_suitability = 0.02F;

// Where grass is rare, the search stops growing at about this many samples of the rule.
constexpr double most_probes = 1 << 20;

struct Fineness {
    double longest_edge;  ///< A face is cut until its plots are no longer than this.
    double least_area;    ///< Of faces smaller than this, one stands for all that add up to it.
};

glm::vec3 to_vector(const std::array<float, 3>& point) {
    return {point[0], point[1], point[2]};
}

// Calls `visit(face, corners, area)` for each face that looks up and is not too steep.
template <class Visit>
void for_each_gentle_face(const Habitat& habitat, const Chunk& chunk, Visit visit) {
    if (chunk.is_base) return;
    const Geometry& geometry = habitat.geometry;
    const double least_up = habitat.least_up();
    for_each_triangle(geometry, chunk, [&](const Triangle& face) {
        const std::array<glm::dvec3, 3> corners = corners_in_metres(geometry, face);
        const glm::dvec3 across = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        const double twice_area = glm::length(across);
        if (across.y > 0 && across.y >= least_up * twice_area) visit(face, corners, twice_area / 2);
    });
}

double gentle_area_of(const Habitat& habitat) {
    const std::vector<Chunk>& chunks = habitat.geometry.chunks;
    std::vector<double> areas(chunks.size());
    tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t i) {
        double sum = 0;
        for_each_gentle_face(habitat, chunks[i], [&](const Triangle&, const auto&, double area) { sum += area; });
        areas[i] = sum;
    });
    return std::accumulate(areas.begin(), areas.end(), 0.0);
}

class ChunkSurvey {
public:
    std::vector<Plot> plots;
    std::size_t probes = 0;
    Meadow::Reached reached = Meadow::Reached::gentle_face;

    ChunkSurvey(const Habitat& habitat, const Fineness& fineness)
        : habitat_(habitat), fineness_(fineness), least_up_(habitat.least_up()) {}

    void add(const Chunk& chunk) {
        double passed_over = fineness_.least_area * random_unit(chunk.first_vertex);
        for_each_gentle_face(habitat_, chunk, [&](const Triangle& face, const auto& corners, double area) {
            if (area < fineness_.least_area) {
                passed_over += area;
                if (passed_over < fineness_.least_area) return;
                area = fineness_.least_area;
                passed_over -= area;
            }
            cut({{corners[0], corners[1], corners[2]}, face, 0, static_cast<float>(area)});
        });
        probe_waiting();
    }

private:
    // Halves the longest edge until it is short enough, leaving out at once whatever the mask has bare.
    void cut(Plot plot) {
        auto& [a, b, c] = plot.corners;
        if (habitat_.mask && habitat_.mask->is_bare(glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c)))) return;

        const std::array edges{glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)};
        const auto* longest = std::ranges::max_element(edges);
        // The test of area keeps a sliver from being cut without end.
        if (*longest <= fineness_.longest_edge || plot.area * 32 < fineness_.longest_edge * fineness_.longest_edge) {
            waiting_.push_back(plot);
            if (waiting_.size() == plots_in_a_batch) probe_waiting();
            return;
        }
        std::rotate(plot.corners.begin(), plot.corners.begin() + (longest - edges.begin()), plot.corners.end());
        const glm::vec3 middle = (a + b) / 2.0F;
        cut({{a, middle, c}, plot.face, 0, plot.area / 2});
        cut({{middle, b, c}, plot.face, 0, plot.area / 2});
    }

    // Sets the plot's density. Returns whether it is gentle and the mask lets grass grow there.
    bool probe(Plot& plot) const {
        const glm::vec3 centre = plot.centre();
        const auto point = point_on_face(habitat_.geometry, plot.face, centre.x, centre.z, 0);
        if (!point || point->normal.y < least_up_) return false;
        plot.density = habitat_.density(centre, *point);
        return !habitat_.mask || habitat_.mask->at(centre) > 0;
    }

    // In parallel, since most of the gentle ground may lie in one chunk.
    void probe_waiting() {
        std::vector<std::uint8_t> painted(waiting_.size());
        tbb::parallel_for(std::size_t{0}, waiting_.size(), [&](std::size_t i) { painted[i] = probe(waiting_[i]); });
        if (std::ranges::count(painted, 1) > 0) reached = Meadow::Reached::paint;
        std::ranges::copy_if(waiting_, std::back_inserter(plots), [](const Plot& plot) { return plot.density > 0; });
        probes += waiting_.size();
        waiting_.clear();
    }

    static constexpr std::size_t plots_in_a_batch = 4096;

    std::vector<Plot> waiting_;
    const Habitat& habitat_;
    Fineness fineness_;
    double least_up_;
};

// Returns how many times the rule was sampled.
std::size_t survey_chunks(const Habitat& habitat, const Fineness& fineness, Meadow& meadow) {
    const std::vector<Chunk>& chunks = habitat.geometry.chunks;
    std::vector<ChunkSurvey> surveys(chunks.size(), ChunkSurvey(habitat, fineness));
    tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t i) { surveys[i].add(chunks[i]); });

    std::size_t probes = 0;
    meadow = {};
    for (const ChunkSurvey& survey : surveys) {
        meadow.plots.insert(meadow.plots.end(), survey.plots.begin(), survey.plots.end());
        meadow.reached = std::max(meadow.reached, survey.reached);
        probes += survey.probes;
    }
    for (const Plot& plot : meadow.plots) meadow.area += plot.area;
    return probes;
}

Bounds bounds_of_plots(const std::vector<Plot>& plots) {
    glm::vec3 low = plots.front().corners[0];
    glm::vec3 high = low;
    for (const Plot& plot : plots) {
        for (const glm::vec3& corner : plot.corners) {
            low = glm::min(low, corner);
            high = glm::max(high, corner);
        }
    }
    return {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
}

// How far along a Hilbert curve through 65536 x 65536 cells this cell is.
std::uint32_t hilbert_distance(std::uint32_t x, std::uint32_t y) {
    std::uint32_t distance = 0;
    for (int bit = 15; bit >= 0; --bit) {
        const std::uint32_t right = (x >> bit) & 1;
        const std::uint32_t upper = (y >> bit) & 1;
        distance = distance * 4 + ((right * 3) ^ upper);
        // The lower quadrants are transposed, and the lower right one is mirrored as well.
        const std::uint32_t transpose = (x ^ y) & (upper - 1);
        const std::uint32_t mirror = (0 - right) & (upper - 1);
        x ^= transpose ^ mirror;
        y ^= transpose ^ mirror;
    }
    return distance;
}

void sort_along_curve(Meadow& meadow) {
    const glm::vec3 low = to_vector(meadow.bounds.low);
    const glm::vec3 extent = to_vector(meadow.bounds.high) - low;
    const float side = std::max(extent.x, extent.z);
    std::vector<std::uint64_t> keys(meadow.plots.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const glm::uvec3 cell = glm::clamp((meadow.plots[i].centre() - low) / side, 0.0F, 1.0F) * 65535.0F;
        keys[i] = std::uint64_t{hilbert_distance(cell.x, cell.z)} << 32 | i;
    }
    tbb::parallel_sort(keys);
    std::vector<Plot> sorted;
    sorted.reserve(keys.size());
    for (const std::uint64_t key : keys) sorted.push_back(meadow.plots[static_cast<std::uint32_t>(key)]);
    meadow.plots = std::move(sorted);
}

}  // namespace

double Habitat::least_up() const {
    return maths::cos(glm::radians(max_slope));
}

float Habitat::density(const glm::vec3& position, const Ground::Point& ground) const {
    const float paint = mask ? mask->at(position) : 1;
    if (paint == 0) return 0;
    const float rule = suitability(position, ground);
    if (!(rule >= least_suitability)) return 0;
    // Not zero, since the rim may be the only room that there is.
    const bool overhangs = std::abs(position.x) > inland.x || std::abs(position.z) > inland.y;
    return paint * rule * (overhangs ? 1e-4F : 1);
}

Meadow survey_meadow(const Habitat& habitat, std::size_t tufts) {
    const double gentle_area = gentle_area_of(habitat);
    Meadow meadow;
    if (!(gentle_area > 0)) return meadow;

    // Several tufts can share a plot of a large face, but each needs a choice of small faces.
    const double wanted_plots = std::clamp(8.0 * tufts, 32768.0, 131072.0);
    const double wanted_faces = std::max(wanted_plots, 4.0 * tufts);
    const double smallest_area = gentle_area * 1e-6;
    for (double expected_area = gentle_area / 2;;) {
        const Fineness fineness{3 * std::sqrt(expected_area / wanted_plots), expected_area / wanted_faces};
        const auto probes = static_cast<double>(survey_chunks(habitat, fineness, meadow));
        const double closer = std::min({expected_area / std::max(meadow.area, smallest_area),
                                        std::max(most_probes, 4 * wanted_faces) / (probes + 1), 1024.0});
        if (closer < 2) break;
        expected_area /= closer;
    }
    if (meadow.plots.empty()) return meadow;
    meadow.bounds = bounds_of_plots(meadow.plots);
    sort_along_curve(meadow);
    return meadow;
}

}  // namespace terrabake
