#include "bake/meshing.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/budget.h"
#include "core/units.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

void warn_of_tile_seams(const Recipe& recipe, const MeshOptions& options, Remarks& remarks) {
    if (!recipe.shape.range) return;
    if (recipe.mesh == MeshKind::adaptive && options.max_triangles) {
        remarks.warnings.push_back(fmt::format(
            "neighbouring tiles may not match at their edges under {} triangle cap; give them one --max-error "
            "and no --max-triangles",
            recipe.max_triangles ? "a" : "the default"));
    }
    if (options.outline != nullptr) {
        remarks.warnings.emplace_back(
            "neighbouring tiles may not match at their edges inside an outline; bake them as one mosaic, and use "
            "--split");
    }
    if (recipe.shape.blur > 0) {
        remarks.warnings.emplace_back(
            "neighbouring tiles may not match at their edges with --blur; blur the whole map before cutting it");
    }
}

}  // namespace

MeshResult mesh_field(const ShapedField& shaped, const Outline* outline, const Recipe& recipe,
                      std::optional<std::size_t> cap, Remarks& remarks, const Progress& progress) {
    MeshOptions options;
    if (recipe.max_error) options.max_error = recipe.max_error->metres(shaped.height);
    options.max_triangles = cap;
    options.with_base = recipe.base.has_value();
    options.shared_rim = recipe.shape.range.has_value();
    options.effort = recipe.effort;
    options.outline = outline;
    if (progress) options.progress = [&](double fraction) { progress("Meshing", fraction); };
    warn_of_tile_seams(recipe, options, remarks);

    MeshResult mesh = recipe.mesh == MeshKind::grid ? mesh_grid(shaped.field, shaped.height, options)
                                                    : mesh_adaptive(shaped.field, shaped.height, options);
    if (recipe.emboss && has_default_cap(recipe) && !recipe.write.glb_plain && mesh.max_error > *recipe.emboss / 5) {
        // A printer has no budget of triangles, and lettering needs its edges.
        options.max_triangles.reset();
        options.max_error = *recipe.emboss / 5;
        remarks.inferences.push_back({"max_error", format_number(*options.max_error, 6),
                                      fmt::format("the error is held to {} with no cap, to keep what is embossed",
                                                  format_length(*options.max_error)),
                                      "--max-triangles"});
        return mesh_adaptive(shaped.field, shaped.height, options);
    }
    if (const double bound = options.max_error.value_or(0); bound > 0 && mesh.max_error > bound) {
        throw Error(fmt::format(
            "--max-error {} is finer than heights are stored; give {} or more, or 0mm for the finest there is",
            length_argument(bound), length_argument(mesh.max_error, Rounding::up)));
    }
    const Heightfield& field = shaped.field;
    if (mesh.outline_error > std::max(field.cell_width(), std::max(field.width, field.depth) / 500)) {
        remarks.warnings.push_back(
            fmt::format("the outline is simplified by up to {} to fit the triangle cap, and smaller parts are gone; "
                        "raise --max-triangles",
                        format_length(mesh.outline_error)));
    }
    return mesh;
}

}  // namespace terrabake
