// A baked terrain in other tools' formats. The caller opens the stream and checks it.
#pragma once

#include <cstddef>
#include <ostream>

#include "core/image.h"
#include "core/remarks.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The terrain alone, as triangles with normals.
void write_obj(std::ostream& out, const Terrain& terrain);

/// The grass table.
void write_csv(std::ostream& out, const Terrain& terrain);

/// Binary, Z up, in millimetres.
void write_stl(std::ostream& out, const Terrain& terrain);

/// Everything. A `plain` file has no extensions and its grass merged in, for HoloLens's built-in 3D Viewer.
void write_glb(std::ostream& out, const Terrain& terrain, bool plain, Remarks& remarks);

/// Says so, if a GLB of the terrain lacks plants that a viewer grows from a density.
void remark_on_grown_plants(const Terrain& terrain, Remarks& remarks);

/// One plant at the origin, at scale 1 and white, for an instance's colour to multiply.
void write_tuft_glb(std::ostream& out, const Grass& grass);
void write_plant_glb(std::ostream& out, const Species& species, std::size_t level);

/// A GLB of everything, with its meshes quantised and compressed. The terrain's points do not move.
void write_small_glb(std::ostream& out, const Terrain& terrain, Remarks& remarks);

void write_png(std::ostream& out, const Image& image);

/// The baked maps as ordinary pictures. Throws Error if the terrain has none.
Image normal_map_image(const Terrain& terrain);
Image weight_map_image(const Terrain& terrain);
/// The weights of layers 5 to 8, which with those of `weight_map_image` sum to 255.
Image upper_weight_map_image(const Terrain& terrain);

}  // namespace terrabake
