// Forecasts the count of triangles at a bound from an eighth of the field.
#pragma once

#include <deque>

#include "core/heightfield.h"
#include "mesh/adaptive/tolerance.h"

namespace terrabake::adaptive {

class CountEstimator {
public:
    /// False where the tiles would be too small, or hold too few triangles, to stand for the whole.
    static bool suits(const Input& input, double triangles);

    explicit CountEstimator(const Input& input);

    struct Counts {
        double refined = 0;
        double collapsed = 0;  ///< After the first collapse.
    };

    /// Counts up to about `most`.
    Counts triangles_at(double bound, double most) const;

private:
    std::deque<Heightfield> tiles_;
    std::deque<Input> inputs_;
    double scale_ = 1;
};

}  // namespace terrabake::adaptive
