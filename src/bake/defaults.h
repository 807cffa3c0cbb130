// What a recipe leaves open, settled by the source. Each choice that a user might not expect is reported.
#pragma once

#include <string>

#include "bake/recipe.h"

namespace terrabake {

/// The recipe's shape, on a finer grid if the source's is too coarse for --emboss and no --resolution is given.
ShapeOptions choose_shape(const Recipe& recipe, const Source& source, Remarks& remarks);

// These are for a terrain that has its size and place.
Look choose_look(const Recipe& recipe, const Terrain& terrain, Remarks& remarks);
WaterOptions choose_water(const Recipe& recipe, const Terrain& terrain, Remarks& remarks);

/// A built-in name or a path.
std::string choose_materials(const Recipe& recipe, const ShapedField& shaped);

}  // namespace terrabake
