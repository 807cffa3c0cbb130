#include <fmt/format.h>

#include <algorithm>

#include "core/geometry.h"
#include "core/triangle_budget.h"
#include "core/units.h"
#include "terrabake/error.h"
#include "write/exports.h"
#include "write/glb/parts.h"
#include "write/glb/tile.h"
#include "write/plain_meshes.h"

namespace terrabake {
namespace {

// Of each species, backs included. A viewer draws dozens of tiles at once.
constexpr std::size_t species_triangles = 5'000'000;
constexpr std::size_t tile_species_triangles = 200'000;

bool is_open_sheet(const Terrain& terrain) {
    return std::ranges::none_of(terrain.geometry.chunks, &Chunk::is_base);
}

// A GLB's length is a 32-bit number. This is checked before any memory is taken, with room left for the textures.
void check_glb_size(const Terrain& terrain, bool plain) {
    constexpr std::uint64_t limit = 4'000'000'000;
    const Grass& grass = terrain.grass;
    const std::uint64_t instance_bytes = plain ? 88 * grass.vertices.size() + 8 * grass.indices.size() : 52;
    const std::uint64_t bytes = 48 * terrain.geometry.vertices.size() + 6 * triangle_count(terrain.geometry) +
                                instance_bytes * grass.instances.size();
    if (bytes <= limit) return;
    throw Error(
        fmt::format("the GLB would be {}, past the format's limit of {}; bake with lower --max-triangles or --grass",
                    format_bytes(bytes), format_bytes(limit)));
}

void warn_past_plain_limit(const Terrain& terrain, std::size_t triangles, Remarks& remarks) {
    const char* remedy = "--glb-plain and no --max-error, --max-triangles or --grass";
    if (terrain.mesh_kind == MeshKind::grid) remedy = "--glb-plain and --mesh adaptive";
    if (terrain.mesh_kind == MeshKind::keep) remedy = "--glb-plain and --max-triangles 8k";
    remarks.warnings.push_back(
        fmt::format("the plain GLB has {} triangles, past the {} that HoloLens's 3D Viewer opens; bake with {}",
                    format_count(triangles), format_count(plain_triangle_limit), remedy));
}

/// Plants give way to water and markings, and grass has back faces as far as the limit allows.
void add_plain_plants(GltfBuilder& gltf, const Terrain& terrain, Remarks& remarks) {
    const std::size_t overlays = overlay_triangles(terrain) + label_back_triangles(terrain.markings);
    const std::size_t tufts = tufts_within(plain_triangle_limit, terrain, overlays);
    const std::size_t each = terrain.grass.indices.size() / 3;
    const std::size_t triangles = triangle_count(terrain.geometry) + overlays + tufts * each;
    if (triangles > plain_triangle_limit) {
        // It is for some other viewer, then, which may as well have much more.
        constexpr std::size_t ample_room = 1'000'000;
        const std::size_t all = terrain.grass.instances.size();
        add_merged_grass(gltf, terrain, all, all);
        const std::size_t species = ample_room - add_merged_species(gltf, terrain, ample_room, remarks);
        warn_past_plain_limit(terrain, triangles + (2 * all - tufts) * each + species, remarks);
        return;
    }
    const std::size_t room = add_merged_species(gltf, terrain, plain_triangle_limit - triangles, remarks);
    if (each > 0) add_merged_grass(gltf, terrain, tufts, std::min(tufts, room / each));
}

void add_all_parts(GltfBuilder& gltf, const Terrain& terrain, const SurfaceOptions& options, bool is_double_sided,
                   std::size_t most_species_triangles) {
    if (!terrain.geometry.chunks.empty()) add_ground(gltf, terrain, options, is_double_sided);
    if (!options.paints_contours) add_contour_lines(gltf, terrain);
    add_instanced_grass(gltf, terrain);
    add_instanced_species(gltf, terrain, most_species_triangles);
    add_water_faces(gltf, terrain);
    add_marking_faces(gltf, terrain, false, options.stretch.x / options.stretch.y);
}

void remark_on_losses(const Terrain& terrain, int longest_side, Remarks& remarks) {
    remark_on_grown_plants(terrain, remarks);
    const Texture& map = terrain.maps.normal;
    const glm::uvec2 size = surface_texture_size(terrain, longest_side);
    if (std::max(size.x, size.y) >= std::max(map.width, map.height)) return;
    remarks.inferences.push_back(
        {"glb_textures", fmt::format("{}x{}", size.x, size.y),
         fmt::format("the GLB's textures are {} x {}, from maps of {} x {}", size.x, size.y, map.width, map.height)});
}

void write_full_glb(std::ostream& out, const Terrain& terrain, bool is_compact, Remarks& remarks) {
    check_glb_size(terrain, false);
    remark_on_losses(terrain, most_texture_side, remarks);
    GltfBuilder gltf(is_compact);
    add_all_parts(gltf, terrain, {most_texture_side, !contours_fit_as_lines(terrain)}, is_open_sheet(terrain),
                  species_triangles);
    gltf.write(out);
}

}  // namespace

void remark_on_grown_plants(const Terrain& terrain, Remarks& remarks) {
    const auto is_grown = [](const Species& species) { return !species.cover.growth.density.levels.empty(); };
    if (terrain.grass_cover.density.levels.empty() && std::ranges::none_of(terrain.scatter, is_grown)) return;
    remarks.inferences.push_back(
        {"plants", "listed", "glTF has the plants that the file lists, and not all those that a viewer grows"});
}

void write_glb(std::ostream& out, const Terrain& terrain, bool plain, Remarks& remarks) {
    if (!plain) return write_full_glb(out, terrain, false, remarks);
    check_glb_size(terrain, true);
    remark_on_losses(terrain, plain_texture_limit, remarks);
    GltfBuilder gltf;
    // The 3D Viewer draws nothing but triangles.
    add_ground(gltf, terrain, {.longest_side = plain_texture_limit, .paints_contours = true}, false);
    add_plain_plants(gltf, terrain, remarks);
    add_water_faces(gltf, terrain);
    add_marking_faces(gltf, terrain, true);
    gltf.write(out);
}

void write_small_glb(std::ostream& out, const Terrain& terrain, Remarks& remarks) {
    write_full_glb(out, terrain, true, remarks);
}

void write_glb_tile(std::ostream& out, const Terrain& terrain, const GltfSite& site, const GlbTileOptions& options) {
    check_glb_size(terrain, false);
    GltfBuilder gltf(options.is_compact, &site);
    const bool is_alone = options.root == nullptr;
    const bool paints_contours = !is_alone || !contours_fit_as_lines(terrain);
    add_all_parts(gltf, terrain, {most_texture_side, paints_contours, options.stretch, options.root},
                  is_alone && is_open_sheet(terrain), is_alone ? species_triangles : tile_species_triangles);
    gltf.write(out);
}

void write_tuft_glb(std::ostream& out, const Grass& grass) {
    GltfBuilder gltf;
    add_one_tuft(gltf, grass);
    gltf.write(out);
}

void write_plant_glb(std::ostream& out, const Species& species, std::size_t level) {
    GltfBuilder gltf;
    add_one_plant(gltf, species, level);
    gltf.write(out);
}

void write_plain_meshes(std::ostream& out, const std::vector<PlainMesh>& meshes) {
    GltfBuilder gltf;
    for (const PlainMesh& mesh : meshes) gltf.add_plain(mesh);
    gltf.write(out);
}

}  // namespace terrabake
