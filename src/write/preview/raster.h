// After Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates" (1997): a triangle that passes
// behind the eye is drawn as it is, and the near plane cuts it sample by sample.
#pragma once

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <utility>

namespace terrabake {

inline constexpr int pixel_samples = 8;

/// From a pixel's centre. No two share a row or a column.
inline constexpr std::array<glm::dvec2, pixel_samples> sample_offsets{{{0.0625, -0.1875},
                                                                       {-0.0625, 0.1875},
                                                                       {0.3125, 0.0625},
                                                                       {-0.1875, -0.3125},
                                                                       {-0.3125, 0.3125},
                                                                       {-0.4375, -0.0625},
                                                                       {0.1875, 0.4375},
                                                                       {0.4375, -0.4375}}};

/// From `first` up to but not including `end`.
struct PixelBox {
    glm::ivec2 first;
    glm::ivec2 end;

    bool empty() const { return first.x >= end.x || first.y >= end.y; }
};

/// Corners in clip space, scaled so that x / w and y / w are pixels from the top left.
using ClipTriangle = std::array<glm::vec4, 3>;

/// The pixels of `limit` that the part of a triangle beyond the near plane may touch.
inline PixelBox box_around(const ClipTriangle& corners, const PixelBox& limit) {
    glm::vec2 low = limit.end;
    glm::vec2 high = limit.first;
    const auto include = [&](const glm::vec4& point) {
        low = glm::min(low, glm::vec2(point) / point.w);
        high = glm::max(high, glm::vec2(point) / point.w);
    };
    for (int i = 0; i < 3; ++i) {
        const glm::vec4& from = corners[i];
        const glm::vec4& to = corners[(i + 1) % 3];
        if (from.z >= 0) include(from);
        if ((from.z >= 0) != (to.z >= 0)) include(glm::mix(from, to, from.z / (from.z - to.z)));
    }
    return {glm::max(low, glm::vec2(limit.first)), glm::min(high + 1.0F, glm::vec2(limit.end))};
}

class ScreenTriangle {
public:
    explicit ScreenTriangle(const ClipTriangle& corners) {
        const auto flat = [&](int i) { return glm::dvec3(corners[i % 3].x, corners[i % 3].y, corners[i % 3].w); };
        // A shared edge gets exactly opposite values from its two triangles, so no sample falls between them.
        edges_ = glm::transpose(
            glm::dmat3(glm::cross(flat(1), flat(2)), glm::cross(flat(2), flat(0)), glm::cross(flat(0), flat(1))));
        volume_ = (edges_ * flat(0)).x;
        if (volume_ < 0) edges_ = -edges_;
        depths_ = glm::dvec3(corners[0].z, corners[1].z, corners[2].z) / std::abs(volume_);
    }

    bool has_area() const { return volume_ != 0; }
    bool faces_front() const { return volume_ < 0; }

    /// The corners' shares at a point, corrected for perspective, then their changes to the right and downward.
    glm::mat3 shares_at(const glm::dvec2& point) const {
        const glm::dvec3 values = edges_ * glm::dvec3(point, 1);
        const double scale = 1 / sum(values);
        const glm::dvec3 shares = values * scale;
        return glm::dmat3(shares, (edges_[0] - shares * sum(edges_[0])) * scale,
                          (edges_[1] - shares * sum(edges_[1])) * scale);
    }

    /// In pixels.
    double distance_to_edge(const glm::dvec2& point) const {
        const glm::dvec3 distances =
            edges_ * glm::dvec3(point, 1) / glm::sqrt(edges_[0] * edges_[0] + edges_[1] * edges_[1]);
        return std::min({distances.x, distances.y, distances.z});
    }

    /// The columns of `box` that the triangle may touch, from the first up to but not including the second.
    std::pair<int, int> columns_within(const PixelBox& box) const {
        double left = box.first.x;
        double right = box.end.x;
        for (int i = 0; i < 3; ++i) {
            const double best = edges_[2][i] + edges_[1][i] * (edges_[1][i] > 0 ? box.end.y : box.first.y);
            if (edges_[0][i] > 0) left = std::max(left, -best / edges_[0][i]);
            if (edges_[0][i] < 0) right = std::min(right, -best / edges_[0][i] + 1);
        }
        return left < right ? std::pair(static_cast<int>(left), static_cast<int>(right)) : std::pair(0, 0);
    }

    /// Takes (x, y, 1) to the depth there.
    glm::dvec3 depth_plane() const { return depths_ * edges_; }

    /// Takes (x, y, 1) to the corners' shares, times a factor that is positive on this side of the horizon.
    const glm::dmat3& share_planes() const { return edges_; }

    /// Calls `visit(x, y, sample, depth)` for each sample of `box` that the triangle covers beyond the near plane.
    template <class Visit>
    void scan(const PixelBox& box, Visit&& visit) const {
        if (volume_ == 0) return;
        std::array<glm::dvec3, pixel_samples> to_sample;
        for (int i = 0; i < pixel_samples; ++i) to_sample[i] = edges_ * glm::dvec3(sample_offsets[i], 0);
        const glm::dvec3 to_corner = (glm::abs(edges_[0]) + glm::abs(edges_[1])) / 2.0;
        for (int y = box.first.y; y < box.end.y; ++y) {
            const glm::dvec3 on_row = edges_[1] * (y + 0.5) + edges_[2];
            for (int x = box.first.x; x < box.end.x; ++x) {
                const glm::dvec3 centre = on_row + edges_[0] * (x + 0.5);
                if (!inside(centre + to_corner)) continue;
                for (int i = 0; i < pixel_samples; ++i) {
                    const glm::dvec3 values = centre + to_sample[i];
                    if (!inside(values)) continue;
                    const auto depth = static_cast<float>(glm::dot(values, depths_));
                    if (depth >= 0) visit(x, y, i, depth);
                }
            }
        }
    }

private:
    static double sum(const glm::dvec3& values) { return values.x + values.y + values.z; }
    static bool inside(const glm::dvec3& values) { return std::min(values.x, std::min(values.y, values.z)) >= 0; }

    glm::dmat3 edges_;  ///< Takes (x, y, 1) to three values that are all positive inside.
    glm::dvec3 depths_;
    double volume_;
};

}  // namespace terrabake
