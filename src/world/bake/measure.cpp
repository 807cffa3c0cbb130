#include "world/bake/measure.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

namespace terrabake::world {
namespace {

constexpr float not_covered = -1;
constexpr std::size_t error_lanes = 8;

/// In cells. It keeps rounding from losing a sample that lies on an edge.
constexpr double edge_slack = 1e-7;

// Of a place that is not negative. These are quicker than std::ceil and std::floor where those are library calls.
int first_sample_from(double place) {
    return static_cast<int>(place + (1 - edge_slack));
}
int last_sample_to(double place) {
    return static_cast<int>(place + edge_slack);
}

/// In lanes, so that it is vector code and still sums in one order everywhere.
Errors sum_errors(std::span<const float> errors) {
    constexpr std::size_t run = 1024;  // Few enough to sum in single precision.
    Errors total;
    for (std::size_t start = 0; start < errors.size(); start += run) {
        std::array<float, error_lanes> largest{};
        std::array<float, error_lanes> squares{};
        std::array<std::uint32_t, error_lanes> covered{};
        for (std::size_t i = start; i < std::min(start + run, errors.size()); i += error_lanes) {
            for (std::size_t lane = 0; lane < error_lanes; ++lane) {
                const float error = errors[i + lane] > 0 ? errors[i + lane] : 0;
                largest[lane] = error > largest[lane] ? error : largest[lane];
                squares[lane] += error * error;
                covered[lane] += errors[i + lane] >= 0 ? 1 : 0;
            }
        }
        for (std::size_t lane = 0; lane < error_lanes; ++lane) total.add({largest[lane], squares[lane], covered[lane]});
    }
    // Single precision may have rounded it down.
    total.largest *= 1 + 0x1p-23;
    return total;
}

}  // namespace

Gauge::Gauge(const Mesh& mesh, const SampleBox& box) : box_(box), triangles_(mesh.triangles) {
    const Lattice& lattice = mesh.lattice;
    const auto place = [&](const std::array<std::int32_t, 3>& point, int axis) {
        const std::size_t along = axis == 0 ? 0 : 2;
        const double steps_across = std::round(-2 * lattice.origin[along] / lattice.step[along]);
        return box.first[axis] + 1.0 * point[along] * box.cells()[axis] / steps_across;
    };
    points_.reserve(mesh.points.size());
    for (const auto& point : mesh.points) {
        points_.emplace_back(place(point, 0), lattice.origin[1] + lattice.step[1] * point[1], place(point, 1));
    }
}

void Gauge::draw(const Triangle& triangle, const LevelWindow& samples, const SampleBox& piece, float* errors) const {
    std::array corners{points_[triangle[0]], points_[triangle[1]], points_[triangle[2]]};
    auto& [a, b, c] = corners;
    if (std::max({a.x, b.x, c.x}) < piece.first.x - 1 || std::min({a.x, b.x, c.x}) > piece.last.x + 1) return;
    if (a.z > b.z) std::swap(a, b);
    if (b.z > c.z) std::swap(b, c);
    if (a.z > b.z) std::swap(a, b);
    const int top = std::max(first_sample_from(a.z), piece.first.y);
    const int bottom = std::min(last_sample_to(c.z), piece.last.y);
    const glm::dvec3 ab = b - a;
    const glm::dvec3 ac = c - a;
    const double area = ab.x * ac.z - ab.z * ac.x;
    if (top > bottom || area == 0) return;

    const double rise_x = (ab.y * ac.z - ab.z * ac.y) / area;
    const double rise_z = (ab.x * ac.y - ab.y * ac.x) / area;
    const double long_drift = ac.x / ac.z;
    const double upper_drift = ab.z > 0 ? ab.x / ab.z : 0;
    const double lower_drift = c.z > b.z ? (c.x - b.x) / (c.z - b.z) : 0;
    for (int row = top; row <= bottom; ++row) {
        const double z = std::clamp<double>(row, a.z, c.z);
        const double one_side = a.x + (z - a.z) * long_drift;
        const double other_side = b.x + (z - b.z) * (z < b.z ? upper_drift : lower_drift);
        const int first = std::max(first_sample_from(std::min(one_side, other_side)), piece.first.x);
        const int count = std::min(last_sample_to(std::max(one_side, other_side)), piece.last.x) - first + 1;
        if (count <= 0) continue;
        const double start = a.y + (row - a.z) * rise_z + (first - a.x) * rise_x;
        const float* heights =
            &samples.heights[static_cast<std::size_t>(row - samples.top) * samples.columns + (first - samples.left)];
        float* out = errors + std::ptrdiff_t{row - piece.first.y} * piece.samples().x + (first - piece.first.x);
        for (int i = 0; i < count; ++i) out[i] = static_cast<float>(std::abs(start + i * rise_x - heights[i]));
    }
}

Errors Gauge::measure(const LevelWindow& samples, const SampleBox& part) const {
    constexpr int piece_side = 520;  // Over a power of two, so that the last row and column need no piece of their own.
    glm::ivec2 last = part.last;
    for (int axis = 0; axis < 2; ++axis) last[axis] -= last[axis] == box_.last[axis] ? 0 : 1;
    Errors total;
    std::vector<float> errors;
    for (int top = part.first.y; top <= last.y; top += piece_side) {
        for (int left = part.first.x; left <= last.x; left += piece_side) {
            const SampleBox piece{{left, top}, glm::min(glm::ivec2(left, top) + (piece_side - 1), last)};
            const std::size_t count = static_cast<std::size_t>(piece.samples().x) * piece.samples().y;
            errors.assign((count + error_lanes - 1) / error_lanes * error_lanes, not_covered);
            for (const Triangle& triangle : triangles_) draw(triangle, samples, piece, errors.data());
            total.add(sum_errors(errors));
        }
    }
    return total;
}

}  // namespace terrabake::world
