// From a source to the terrain's true size in metres.
#pragma once

#include <optional>
#include <utility>

#include "core/heightfield.h"
#include "core/remarks.h"
#include "core/source.h"

namespace terrabake {

struct SizeOption {
    enum class Kind { longest_side, width_by_depth, source };

    Kind kind = Kind::longest_side;
    double width = 1;  ///< Or the longest side.
    double depth = 1;
};

enum class Voids { fill, floor };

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
};

struct ShapedField {
    Heightfield field;  ///< In metres, with no voids.
    double height = 0;  ///< The y of the highest sample, or of the top of `range`. Zero for a flat source.
};

/// Fills voids, filters, resamples and scales. Takes the source by value so that its memory is reused.
ShapedField shape_field(Source source, const ShapeOptions& options, Remarks& remarks);

/// A mesh source scaled to metres by the same rules, centred in X and Z, for `--mesh keep`.
SourceMesh shape_mesh(Source source, const ShapeOptions& options, Remarks& remarks);

}  // namespace terrabake
