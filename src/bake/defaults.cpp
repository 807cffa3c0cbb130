#include "bake/defaults.h"

#include <algorithm>

#include "core/units.h"
#include "overlay/emboss.h"

namespace terrabake {

ShapeOptions choose_shape(const Recipe& recipe, const Source& source, Remarks& remarks) {
    ShapeOptions shape = recipe.shape;
    if (!recipe.emboss || shape.resolution || source.mesh) return shape;
    const Heightfield& field = source.field;
    double side = shape.size.width;
    if (shape.size.kind == SizeOption::Kind::width_by_depth) side = std::max(side, shape.size.depth);
    if (shape.scale || shape.size.kind == SizeOption::Kind::source) {
        side = std::max(field.width, field.depth) / shape.scale.value_or(1);
    }
    // Past this the user should choose the cost, and embossing says what to give.
    constexpr double most_cells = 4096;
    const double needed = std::min(emboss_resolution(side, recipe.letter_height), most_cells / (100 * side));
    if (needed * 100 * side <= std::max(field.columns, field.rows)) return shape;
    shape.resolution = needed;
    const std::string value = format_number(needed, 3);
    remarks.inferences.push_back({"resolution", value,
                                  "the grid has " + value + " vertices a centimetre, to show what is embossed",
                                  "--resolution"});
    return shape;
}

Look choose_look(const Recipe& recipe, const Terrain& terrain, Remarks& remarks) {
    constexpr double least_life_side = 20;
    if (recipe.look || std::max(terrain.size[0], terrain.size[2]) < least_life_side)
        return recipe.look.value_or(Look::model);
    if (recipe.write.tbk_version == 1) {
        remarks.inferences.push_back(
            {"look", "model", "format 1 has no life-size look, so it is a model", "--format 2"});
        return Look::model;
    }
    remarks.inferences.push_back({"look", "life", "from 20 m a side it is a place to walk in", "--look model"});
    return Look::life;
}

WaterOptions choose_water(const Recipe& recipe, const Terrain& terrain, Remarks& remarks) {
    if (recipe.write.tbk_version > 1 || !terrain.place || recipe.water.kind != WaterOptions::Kind::automatic)
        return recipe.water;
    remarks.inferences.push_back({"water", "off", "format 1 holds no water, so none is looked for", "--format 2"});
    return {WaterOptions::Kind::off};
}

std::string choose_materials(const Recipe& recipe, const ShapedField& shaped) {
    return recipe.materials.value_or(default_material_set(shaped.has_true_elevations ? shaped.place : std::nullopt));
}

}  // namespace terrabake
