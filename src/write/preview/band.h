// The picture is drawn in bands of rows, in parallel. This is what the things drawn into a band share.
#pragma once

#include <array>
#include <cstddef>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "write/preview/raster.h"

namespace terrabake {

inline constexpr int band_rows = 16;

struct PixelSamples {
    static constexpr int backdrop = -1;
    static constexpr int cutout = -2;  ///< Grass or a marking, which is shaded as it is drawn.

    std::array<float, pixel_samples> depth;
    std::array<int, pixel_samples> shows;  ///< One of the above, or a face of the band.

    PixelSamples() {
        depth.fill(1);
        shows.fill(backdrop);
    }
};

struct BandBuffer {
    PixelBox box;
    std::vector<PixelSamples> pixels;
    std::vector<std::array<glm::vec3, pixel_samples>> cutout_colours;  ///< Sized by whatever draws a cutout.

    int number() const { return box.first.y / band_rows; }
    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y - box.first.y) * box.end.x + x; }

    void set_cutout(std::size_t pixel, int sample, float depth, const glm::vec3& colour) {
        pixels[pixel].depth[sample] = depth;
        pixels[pixel].shows[sample] = PixelSamples::cutout;
        cutout_colours[pixel][sample] = colour;
    }
};

struct Screen {
    PixelBox picture;
    glm::dmat4 to_pixels;  ///< From terrain space to that of a ClipTriangle.
    glm::dmat4 from_pixels;

    glm::vec4 project(const glm::dvec3& position) const { return to_pixels * glm::dvec4(position, 1); }
    glm::dvec3 unproject(const glm::dvec2& point, double depth) const {
        const glm::dvec4 position = from_pixels * glm::dvec4(point, depth, 1);
        return glm::dvec3(position) / position.w;
    }
    int band_count() const { return (picture.end.y + band_rows - 1) / band_rows; }
};

/// For each band, the items that may touch it.
template <class Item>
class BandLists {
public:
    explicit BandLists(const Screen& screen) : lists_(screen.band_count()) {}

    void add(const PixelBox& box, const Item& item) {
        if (box.empty()) return;
        for (int band = box.first.y / band_rows; band <= (box.end.y - 1) / band_rows; ++band) {
            lists_[band].push_back(item);
        }
    }

    const std::vector<Item>& of(const BandBuffer& buffer) const { return lists_[buffer.number()]; }

private:
    std::vector<std::vector<Item>> lists_;
};

}  // namespace terrabake
