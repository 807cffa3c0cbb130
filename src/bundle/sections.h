// Each adds its files, and its keys of the manifest.
#pragma once

#include "bundle/contents.h"
#include "bundle/heights.h"
#include "terrabake/terrain.h"

namespace terrabake::bundle {

/// The ground, the water and the markings.
void add_meshes(Contents& contents, const Terrain& terrain);

/// With the numbers for Unity's and Unreal's importers.
void add_heightmaps(Contents& contents, const Terrain& terrain, const Heights& heights, Remarks& remarks);

/// The pictures from above. It needs the heightmaps' keys.
void add_maps(Contents& contents, const Terrain& terrain);

void add_layers(Contents& contents, const Terrain& terrain);

Species grass_as_species(const Terrain& terrain);

/// `grass` is the terrain's own, as a species.
void add_plants(Contents& contents, const Terrain& terrain, const Species& grass);

/// The shaders, their constants and baked shadows, and the code for three.js and Unity.
void add_shading(Contents& contents, const Terrain& terrain);

}  // namespace terrabake::bundle
