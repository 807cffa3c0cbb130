#include "bake/outline_choice.h"

#include <numbers>
#include <utility>
#include <vector>

#include "mesh/outlines.h"
#include "place/vectors.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

std::optional<Outline> given_outline(const Recipe& recipe, const ShapedField& shaped, Remarks& remarks) {
    const Heightfield& field = shaped.field;
    if (recipe.outline == OutlineKind::circle) return circle_outline(field.width, field.depth);
    if (recipe.outline == OutlineKind::hexagon) return hexagon_outline(field.width, field.depth);
    if (!recipe.region.outline) return std::nullopt;
    std::vector<std::vector<OutlineRing>> polygons;
    for (Features::Polygon& polygon : read_outline(*recipe.region.outline, shaped.frame, remarks)) {
        polygons.push_back(std::move(polygon.rings));
    }
    return polygon_outline(polygons, field.width, field.depth);
}

}  // namespace

RegionOptions region_to_read(const Recipe& recipe) {
    RegionOptions region = recipe.region;
    region.keeps_mesh = recipe.mesh == MeshKind::keep;
    if (recipe.shape.size.kind == SizeOption::Kind::width_by_depth) return region;
    if (recipe.outline == OutlineKind::circle) region.aspect = 1;
    if (recipe.outline == OutlineKind::hexagon) region.aspect = 2 / std::numbers::sqrt3;
    return region;
}

std::optional<Outline> choose_outline(const Recipe& recipe, const ShapedField& shaped, const std::string& source_name,
                                      Remarks& remarks, const std::function<Outline()>& trace_data) {
    const Heightfield& field = shaped.field;
    std::optional<Outline> outline = given_outline(recipe, shaped, remarks);
    if (recipe.region.trims_voids && !shaped.voids.empty()) {
        const Outline data = trace_data ? trace_data() : data_outline(field, shaped.voids);
        outline = outline ? intersect_outlines(*outline, data, field.width, field.depth) : data;
    }
    if (outline && outline->rings.empty()) {
        throw Error(source_name +
                    ": none of its data lies inside the outline; check --outline, or leave out --voids cut");
    }
    if (recipe.outline != OutlineKind::none && recipe.shape.border > 0) {
        remarks.warnings.emplace_back(
            "--border is a margin round the rectangle, and does not follow --outline; leave it out");
    }
    return outline;
}

}  // namespace terrabake
