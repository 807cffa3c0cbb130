#include "field/shape.h"

#include <tbb/parallel_for.h>

#include "field/layout.h"
#include "field/resample.h"
#include "field/summary.h"
#include "terrabake/error.h"

namespace terrabake {

ShapedField shape_field(Source source, const ShapeOptions& options, Remarks& remarks) {
    check_shape_options(source, options);
    Heightfield field = std::move(source.field);
    const HeightSummary summary = summarise_heights(field);
    const auto range = options.range.value_or(std::pair<double, double>(summary.lowest, summary.highest));
    const double span = range.second - range.first;
    const Layout layout = lay_out(source, field, span, options, remarks);
    const double scale = span > 0 ? layout.height / span : 0;
    tbb::parallel_for(0, field.rows, [&](int row) {
        float* heights = &field.at(0, row);
        for (int i = 0; i < field.columns; ++i) heights[i] = static_cast<float>((heights[i] - range.first) * scale);
    });
    field = resample(std::move(field), layout.x.cells + 1, layout.z.cells + 1);
    field.width = layout.x.length;
    field.depth = layout.z.length;
    return {std::move(field), layout.height};
}

SourceMesh shape_mesh(Source source, const ShapeOptions&, Remarks&) {
    throw Error(source.name + ": --mesh keep needs an OBJ; use --mesh adaptive or grid", Error::Kind::usage);
}

}  // namespace terrabake
