#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace terrabake::tbk {

/// One number a pixel, row by row.
template <class Value>
struct PlaneOf {
    int width = 0;
    int height = 0;
    std::vector<Value> values;

    PlaneOf() = default;
    PlaneOf(int columns, int rows) : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows) {}

    Value* row(int y) { return values.data() + static_cast<std::size_t>(y) * width; }
    const Value* row(int y) const { return values.data() + static_cast<std::size_t>(y) * width; }
};

using Plane = PlaneOf<std::int32_t>;
using BytePlane = PlaneOf<std::uint8_t>;

}  // namespace terrabake::tbk
