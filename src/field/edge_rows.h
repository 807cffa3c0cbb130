#pragma once

#include <array>

#include "field/lazy_field.h"

namespace terrabake {

/// The four sides of the rim, each as a field of one row. A filter that is run on these gives neighbouring tiles the
/// same result along the side that they share.
class EdgeRows {
public:
    explicit EdgeRows(const LazyField& field);

    void write_to(Heightfield& field) const { write_to(field, window_of(field)); }
    void write_to(LazyField& field) const;

    std::array<Heightfield, 4> sides;

private:
    void write_to(Heightfield& field, const Window& window) const;

    std::array<Window, 4> places_;
};

}  // namespace terrabake
