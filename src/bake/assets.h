// The files of a recipe other than its source.
#pragma once

#include "bake/recipe.h"
#include "core/model_frame.h"
#include "overlay/markings.h"

namespace terrabake {

GrassAssets read_grass_assets(const Recipe& recipe);

/// With the fonts, but not yet the features, which need to know where the model lies.
Overlays prepare_overlays(const Recipe& recipe);
void add_features(Overlays& overlays, const Recipe& recipe, const ModelFrame& frame, Remarks& remarks);

}  // namespace terrabake
