// Surveys of an imagined land, whose true heights and coordinates a test can work out without GDAL.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <string>
#include <vector>

#include "core/placement.h"
#include "place/earth.h"
#include "place/region.h"
#include "read/sample_files.h"
#include "support/remarks.h"
#include "support/scratch_folder.h"

namespace terrabake::test {

constexpr int in_degrees = 4326;
constexpr int in_mercator = 3857;

inline glm::dvec2 mercator_of(const glm::dvec2& degrees) {
    return 6378137.0 * glm::dvec2(glm::radians(degrees.x), std::asinh(std::tan(glm::radians(degrees.y))));
}

/// Smooth, with no symmetry, and the same in every turn of longitude. Its hills are a fifth of a degree apart.
inline double land_at(const glm::dvec2& degrees) {
    const glm::dvec2 angle = glm::radians(degrees) * 1800.0;
    return 1000 + 300 * std::sin(angle.x + 1) + 200 * std::cos(angle.y + angle.x);
}

/// A north-up raster, by its outer corner.
struct SurveyGrid {
    int epsg = in_degrees;
    glm::dvec2 corner{7, 60.5};
    double cell = 0.01;
    int columns = 50;
    int rows = 40;

    /// For a point that counts in samples from the first.
    glm::dvec2 degrees_at(double column, double row) const {
        const glm::dvec2 point = corner + cell * glm::dvec2(column + 0.5, -row - 0.5);
        if (epsg != in_mercator) return point;
        return glm::degrees(glm::dvec2(point.x / 6378137, std::atan(std::sinh(point.y / 6378137))));
    }

    SurveyGrid part(int left, int top, int width, int height) const {
        return {epsg, corner + cell * glm::dvec2(left, -top), cell, width, height};
    }

    TiffFile tiff() const {
        return {.width = columns, .height = rows, .transform = {corner.x, cell, corner.y, -cell}, .epsg = epsg};
    }
};

class PlaceTest : public ::testing::Test {
protected:
    template <class Height = decltype(&land_at)>
    std::filesystem::path survey(const std::string& name, const SurveyGrid& grid, Height height = land_at) {
        std::vector<float> heights;
        for (int i = 0; i < grid.columns * grid.rows; ++i) {
            const int row = i / grid.columns;
            // In 16ths, so that the last bit of a coordinate makes no difference.
            heights.push_back(static_cast<float>(std::round(16 * height(grid.degrees_at(i % grid.columns, row))) / 16));
        }
        TiffFile file = grid.tiff();
        file.pixels = float_bytes(heights);
        return folder.write(name, file.bytes());
    }

    std::filesystem::path image(int columns, int rows) {
        PngFile file{columns, rows};
        for (int i = 0; i < columns * rows; ++i) file.values.push_back(i % 251);
        return folder.write("image.png", file.bytes());
    }

    Source read(const std::vector<std::filesystem::path>& files, const RegionOptions& options = {}) {
        remarks = {};
        return read_region(files, {}, options, remarks);
    }

    ShapedField shaped(const std::vector<std::filesystem::path>& files, const RegionOptions& region = {},
                       const ShapeOptions& shape = {}) {
        return shape_on_earth(read(files, region), shape, remarks);
    }

    /// The most by which a model's elevations differ from the land's at the coordinates that it gives them.
    static double worst_miss(const ShapedField& model, int margin = 0) {
        const Heightfield& field = model.field;
        double worst = 0;
        for (int row = margin; row < field.rows - margin; ++row) {
            for (int column = margin; column < field.columns - margin; ++column) {
                if (!model.voids.empty() && model.voids[field.index(column, row)] != 0) continue;
                const glm::dvec2 uv(column / (field.columns - 1.0), row / (field.rows - 1.0));
                const double elevation = elevation_at(*model.place, field.at(column, row));
                worst = std::max(worst, std::abs(elevation - land_at(coordinates_at(*model.place, uv))));
            }
        }
        return worst;
    }

    ScratchFolder folder;
    Remarks remarks;
};

}  // namespace terrabake::test
