// Measures a mesh against its field in double precision, with no code in common with the mesher.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "mesh/mesher.h"

namespace terrabake::test {

struct Audit {
    double max_error = 0;
    double rms_error = 0;
    double thin_share = 0;   ///< Of triangles, with an angle under 5 degrees seen from above.
    double stray_share = 0;  ///< Of midpoints between samples, missed by over 1.26 times the largest error.
    std::size_t rim_edges = 0;
    std::vector<double> surface;  ///< The mesh's height at every sample and halfway between.
    int surface_columns = 0;

    double height_at(int column, int row) const { return surface[2 * row * surface_columns + 2 * column]; }
};

inline void expect_closed_up_to_the_rim(const Mesh& mesh, const Heightfield& field, Audit& audit) {
    std::vector<std::uint64_t> edges;
    for (const Triangle& t : mesh.triangles) {
        for (int i = 0; i < 3; ++i) edges.push_back(std::uint64_t{t[i]} << 32 | t[(i + 1) % 3]);
    }
    std::sort(edges.begin(), edges.end());
    EXPECT_EQ(std::adjacent_find(edges.begin(), edges.end()), edges.end()) << "an edge is used twice the same way";
    int cracks = 0;
    for (const std::uint64_t edge : edges) {
        if (std::binary_search(edges.begin(), edges.end(), edge << 32 | edge >> 32)) continue;
        const auto& a = mesh.points[edge >> 32];
        const auto& b = mesh.points[edge & 0xFFFFFFFF];
        const bool on_rim =
            (a[0] == b[0] && a[0] % (field.columns - 1) == 0) || (a[2] == b[2] && a[2] % (field.rows - 1) == 0);
        cracks += on_rim ? 0 : 1;
        ++audit.rim_edges;
    }
    EXPECT_EQ(cracks, 0);
    EXPECT_EQ(mesh.triangles.size(), 2 * mesh.points.size() - audit.rim_edges - 2) << "Euler's formula for a disc";
}

inline void draw_surface(const Mesh& mesh, const Heightfield& field, Audit& audit) {
    audit.surface_columns = 2 * field.columns - 1;
    audit.surface.assign(static_cast<std::size_t>(audit.surface_columns) * (2 * field.rows - 1), NAN);
    double* surface = audit.surface.data();
    int downward = 0;
    for (const Triangle& t : mesh.triangles) {
        double x[3], y[3], z[3], sides[3];
        for (int i = 0; i < 3; ++i) {
            x[i] = 2.0 * mesh.points[t[i]][0];
            y[i] = mesh.points[t[i]][1] * mesh.lattice.step[1];
            z[i] = 2.0 * mesh.points[t[i]][2];
        }
        const double area = (z[1] - z[0]) * (x[2] - x[0]) - (x[1] - x[0]) * (z[2] - z[0]);
        downward += area > 0 ? 0 : 1;
        for (int i = 0; i < 3; ++i) {
            sides[i] =
                std::hypot((x[i] - x[(i + 1) % 3]) * field.cell_width(), (z[i] - z[(i + 1) % 3]) * field.cell_depth());
        }
        std::sort(sides, sides + 3);
        const double least_sine = area * field.cell_width() * field.cell_depth() / (sides[1] * sides[2]);
        if (least_sine < std::sin(5 * std::numbers::pi / 180)) audit.thin_share += 1.0 / mesh.triangles.size();

        const int left = static_cast<int>(std::min({x[0], x[1], x[2]}));
        const int right = static_cast<int>(std::max({x[0], x[1], x[2]}));
        const int bottom = static_cast<int>(std::max({z[0], z[1], z[2]}));
        for (int row = static_cast<int>(std::min({z[0], z[1], z[2]})); row <= bottom; ++row) {
            for (int column = left; column <= right; ++column) {
                const double b = (row - z[0]) * (x[2] - x[0]) - (column - x[0]) * (z[2] - z[0]);
                const double c = (z[1] - z[0]) * (column - x[0]) - (x[1] - x[0]) * (row - z[0]);
                if (b < 0 || c < 0 || b + c > area) continue;
                surface[row * audit.surface_columns + column] = y[0] + (b * (y[1] - y[0]) + c * (y[2] - y[0])) / area;
            }
        }
    }
    EXPECT_EQ(downward, 0);
    EXPECT_TRUE(std::none_of(audit.surface.begin(), audit.surface.end(), [](double y) { return std::isnan(y); }))
        << "a hole";
}

/// Also expects a sound surface, heights on the stated step, and reported errors that are the true ones.
inline Audit audit(const MeshResult& result, const Heightfield& field) {
    Audit audit;
    expect_closed_up_to_the_rim(result.mesh, field, audit);
    draw_surface(result.mesh, field, audit);
    double reach = 0;
    for (int row = 0; row < field.rows; ++row) {
        for (int column = 0; column < field.columns; ++column) {
            const double error = std::abs(audit.height_at(column, row) - field.at(column, row));
            audit.max_error = std::max(audit.max_error, error);
            audit.rms_error += error * error;
            reach = std::max<double>(reach, std::abs(field.at(column, row)));
        }
    }
    audit.rms_error = std::sqrt(audit.rms_error / field.heights.size());
    for (int row = 0; row + 1 < field.rows; ++row) {
        for (int column = 0; column + 1 < field.columns; ++column) {
            const double* y = &audit.surface[2 * row * audit.surface_columns + 2 * column];
            const double across = y[1] - (field.at(column, row) + field.at(column + 1, row)) / 2;
            const double down = y[audit.surface_columns] - (field.at(column, row) + field.at(column, row + 1)) / 2;
            for (const double error : {across, down}) {
                if (std::abs(error) > 1.26 * audit.max_error) audit.stray_share += 0.5 / field.heights.size();
            }
        }
    }
    const double single_precision = reach * 0x1p-21;
    EXPECT_NEAR(result.max_error, audit.max_error, single_precision);
    EXPECT_NEAR(result.rms_error, audit.rms_error, single_precision + 1e-4 * audit.rms_error);
    const auto units = static_cast<int>(std::lround(result.height_step / result.mesh.lattice.step[1]));
    EXPECT_TRUE(std::ranges::all_of(result.mesh.points, [&](const auto& point) { return point[1] % units == 0; }));
    return audit;
}

}  // namespace terrabake::test
