// From --outline and --voids cut to where the model ends.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "bake/recipe.h"
#include "core/outline.h"

namespace terrabake {

/// The recipe's region, narrowed to the box round a circle or a hexagon so that its size is the model's.
RegionOptions region_to_read(const Recipe& recipe);

/// Nothing where the model is the whole rectangle. Throws Error where none of it is left.
/// `trace_data` gives the edge of the data where `shaped` is only an overview of it.
std::optional<Outline> choose_outline(const Recipe& recipe, const ShapedField& shaped, const std::string& source_name,
                                      Remarks& remarks, const std::function<Outline()>& trace_data = {});

}  // namespace terrabake
