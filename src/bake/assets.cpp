#include "bake/assets.h"

#include "bake/budget.h"
#include "place/vectors.h"

namespace terrabake {

GrassAssets read_grass_assets(const Recipe& recipe) {
    GrassAssets assets;
    if (recipe.grass.count == 0) return assets;
    if (recipe.grass_mask) assets.mask = read_picture(*recipe.grass_mask);
    if (recipe.grass_mesh) assets.tuft = read_tuft(*recipe.grass_mesh);
    if (recipe.grass_texture) assets.texture = read_picture(*recipe.grass_texture);
    return assets;
}

Overlays prepare_overlays(const Recipe& recipe) {
    Overlays overlays{
        .legend = recipe.legend, .letter_height = recipe.letter_height, .max_triangles = marking_allowance(recipe)};
    for (const std::filesystem::path& font : recipe.fonts) overlays.fonts.push_back(read_font(font));
    return overlays;
}

void add_features(Overlays& overlays, const Recipe& recipe, const ModelFrame& frame, Remarks& remarks) {
    for (const std::filesystem::path& file : recipe.overlays) {
        overlays.files.push_back(read_features(file, frame, remarks));
    }
}

}  // namespace terrabake
