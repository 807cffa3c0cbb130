#pragma once

#include <filesystem>
#include <glm/vec2.hpp>

#include "core/image.h"
#include "core/model_frame.h"
#include "core/remarks.h"
#include "place/picture_file.h"
#include "place/projections.h"
#include "place/warp.h"

namespace terrabake {

/// A picture that is registered to a model, and read by the part. One thread may use it at a time. Errors leave the
/// file's name to the caller.
class DrapeSource {
public:
    /// Some of the picture's pixels, in means of `block` by `block`.
    struct Part {
        Image pixels;
        glm::dvec2 corner{0};  ///< In the picture's own pixels.
        glm::dvec2 extent{0};
        int block = 1;

        /// Clear where it has no data, and outside the pixels from `first` up to `end`.
        Image warped(const Warp& warp, const glm::ivec2& size, const glm::ivec2& first, const glm::ivec2& end) const;
    };

    /// Throws Error if the picture misses the model.
    DrapeSource(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks);

    /// The model's width and depth in the picture's pixels.
    const glm::dvec2& pixels_across() const { return pixels_across_; }

    /// From a grid on the model's map to the picture.
    Warp warp_onto(const MapGrid& grid, const glm::ivec2& size);

    /// All that a warp of the whole model needs, which should be about `side` pixels across or less. It settles the
    /// exposure. After `take_all` nothing more can be read.
    Part read_all(const Warp& warp, int block, int side, Remarks& remarks);
    Part take_all(const Warp& warp, int block, int side, Remarks& remarks);

    /// What a warp of a tile needs, after `read_all`. Its blocks lie as those of every other tile do.
    Part read_tile(const Warp& warp, int block);

    /// Throws Error if a picture of the whole model is clear all over.
    void check_has_data(const Image& drape);

private:
    Window window_for_all(const MapBox& reach, int block, int side, Remarks& remarks);
    Part part_of_pixels(Image pixels, const MapBox& reach, const Window& window, int block) const;
    [[noreturn]] void refuse_miss(const char* fault);

    ModelFrame frame_;
    Projections projections_;
    PictureFile file_;
    MapExtent picture_;
    double turn_ = 0;
    glm::dvec2 pixels_across_{0};
};

}  // namespace terrabake
