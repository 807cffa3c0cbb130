// The parts of a GLB. Each is a node of its own, or nothing if the terrain has none.
#pragma once

#include <cstddef>

#include "core/remarks.h"
#include "terrabake/terrain.h"
#include "write/glb/gltf_builder.h"
#include "write/glb/surface_bake.h"

namespace terrabake {

/// What HoloLens's 3D Viewer opens.
inline constexpr std::size_t plain_triangle_limit = 10'000;
inline constexpr int plain_texture_limit = 4096;

inline constexpr float water_roughness = 0.22F;

/// The mesh, with its base.
void add_ground(GltfBuilder& gltf, const Terrain& terrain, const SurfaceOptions& options, bool is_double_sided);

void add_one_tuft(GltfBuilder& gltf, const Grass& grass);
void add_one_plant(GltfBuilder& gltf, const Species& species, std::size_t level);

void add_instanced_grass(GltfBuilder& gltf, const Terrain& terrain);

/// Each at the finest level of detail that keeps all its instances within `most_triangles`.
void add_instanced_species(GltfBuilder& gltf, const Terrain& terrain, std::size_t most_triangles);

/// The leading `tufts`, as one single-sided mesh whose faces look up. The leading `backed` have back faces too.
void add_merged_grass(GltfBuilder& gltf, const Terrain& terrain, std::size_t tufts, std::size_t backed);

/// The same share of every species, as far as `room` triangles go, with a warning of the rest. Returns the room left.
std::size_t add_merged_species(GltfBuilder& gltf, const Terrain& terrain, std::size_t room, Remarks& remarks);

void add_water_faces(GltfBuilder& gltf, const Terrain& terrain);

/// False where they would be too many to be worth their bytes.
bool contours_fit_as_lines(const Terrain& terrain);
void add_contour_lines(GltfBuilder& gltf, const Terrain& terrain);

/// Labels are made `tall` times as high, for a site that will flatten them by as much.
void add_marking_faces(GltfBuilder& gltf, const Terrain& terrain, bool plain, float tall = 1);

/// How many more triangles than it has itself: a label gets a back that reads the right way round.
std::size_t label_back_triangles(const Markings& markings);

}  // namespace terrabake
