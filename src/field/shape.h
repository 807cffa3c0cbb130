// From a source to the terrain's true size in metres.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/heightfield.h"
#include "core/model_frame.h"
#include "core/remarks.h"
#include "core/source.h"
#include "terrabake/terrain.h"

namespace terrabake {

struct SizeOption {
    enum class Kind { longest_side, width_by_depth, source };

    Kind kind = Kind::longest_side;
    double width = 1;  ///< Or the longest side.
    double depth = 1;
};

/// `cut` fills them too, and leaves it to an outline to take them off.
enum class Voids { fill, floor, cut };

/// Lengths are metres.
struct ShapeOptions {
    SizeOption size;
    std::optional<double> height;
    bool true_height = false;
    double exaggeration = 1;
    std::optional<std::pair<double, double>> range;
    std::optional<double> resolution;  ///< Vertices per centimetre.

    Voids voids = Voids::fill;
    bool invert = false;
    double blur = 0;  ///< The Gaussian's sigma, in source samples.
    double gamma = 1;
    double border = 0;
    bool deterrace = false;

    std::optional<double> scale;  ///< The 25000 of 1:25000. It takes the place of `size`, and raises nothing.
    bool natural_height = false;  ///< As much raising as the slopes bear.
};

struct ShapedField {
    Heightfield field;  ///< In metres, with no voids.
    double height = 0;  ///< The y of the highest sample, or of the top of `range`. Zero for a flat source.

    /// Of every survey. Its place on Earth is left to `shape_on_earth`.
    std::optional<Placement> place;
    /// Where only `elevation_at` and `y_of_elevation` matter: `place`, or a stand-in for an image that holds
    /// elevations.
    std::optional<Placement> elevations;
    /// False after `invert` or `gamma`: y = 0 and `height` then stand for the lowest and the highest elevation, but the
    /// ground between is not the source's.
    bool has_true_elevations = true;

    std::vector<std::uint8_t> voids;  ///< As the field's heights: 1 where the source had a void. Empty if it had none.
    ModelFrame frame;
};

/// Fills voids, filters, resamples and scales. Takes the source by value so that its memory is reused.
ShapedField shape_field(Source source, const ShapeOptions& options, Remarks& remarks);

/// A mesh source scaled to metres by the same rules, centred in X and Z, for `--mesh keep`.
/// `frame`, if given, is filled.
SourceMesh shape_mesh(Source source, const ShapeOptions& options, Remarks& remarks, ModelFrame* frame = nullptr);

}  // namespace terrabake
