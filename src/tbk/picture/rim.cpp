#include "tbk/picture/rim.h"

#include "tbk/decode/symbol_reader.h"

namespace terrabake::tbk {

void read_rim(ByteReader& in, Plane& plane) {
    RimShape shape;
    in(shape.width, shape.step_bits);
    require(shape.width > 0 && shape.step_bits <= 16, "a picture's rim is out of range");
    ByteReader coded(in.take_list());
    SymbolReader symbols(coded, rim_contexts);
    walk_rim(plane, shape.width, [&](std::size_t context, std::size_t index) {
        const std::uint32_t number = symbols.number(context);
        plane.values[index] = shape.value_of(shape.steps_in(plane.values[index]) + unfold_sign(number));
        return number;
    });
    symbols.finish();
}

}  // namespace terrabake::tbk
