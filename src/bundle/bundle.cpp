#include "bundle/bundle.h"

#include <algorithm>
#include <utility>

#include "bundle/collision.h"
#include "bundle/sections.h"
#include "core/file_bytes.h"
#include "core/geometry.h"
#include "terrabake/error.h"
#include "write/exports.h"

namespace terrabake {
namespace bundle {
namespace {

constexpr std::string_view format_name = "terrabake-bundle";
constexpr int format_version = 1;
constexpr std::uint64_t largest_manifest = 64 << 20;

Json description_of(const Terrain& terrain) {
    Json place;
    if (const auto& known = terrain.place) {
        place = {{"crs", known->crs.empty() ? Json() : Json(known->crs)},
                 {"bounds", known->crs.empty() ? Json() : Json(known->bounds)},
                 {"scale", known->scale},
                 {"exaggeration", known->exaggeration},
                 {"floor_elevation", known->floor_elevation}};
    }
    return {{"format", format_name},
            {"version", format_version},
            {"size", terrain.size},
            {"look", terrain.look == Look::life ? "life" : "model"},
            {"place", place}};
}

void add_collision(Contents& contents, const Collider& collider) {
    contents.manifest["collision"] = contents.add_stream(
        "collision.obj", [&](std::ostream& out) { write_obj(out, Terrain{.geometry = collider.geometry}); });
    contents.manifest["collision_triangles"] = triangle_count(collider.geometry);
    contents.manifest["collision_error"] = collider.error;
}

}  // namespace
}  // namespace bundle

void write_bundle(const Terrain& terrain, const BundleOptions& options, const BundleSink& sink, Remarks& remarks) {
    using namespace bundle;
    const Heights heights(terrain, options.samples);
    const Collider collider = make_collider(terrain, heights, options.collision_error);
    const Species grass = grass_as_species(terrain);

    Contents contents;
    contents.manifest = description_of(terrain);
    add_meshes(contents, terrain);
    add_collision(contents, collider);
    add_heightmaps(contents, terrain, heights, remarks);
    add_maps(contents, terrain);
    add_layers(contents, terrain);
    add_plants(contents, terrain, grass);
    add_shading(contents, terrain);
    contents.manifest["files"] = contents.names();

    contents.make_files(sink);
    sink(std::string(bundle_manifest), contents.manifest.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

std::set<std::string> bundle_files(const std::filesystem::path& folder) {
    using namespace bundle;
    std::error_code ignored;
    if (!is_regular_file(folder / bundle_manifest, ignored)) return {};
    try {
        const std::vector<std::byte> bytes = read_file_bytes(folder / bundle_manifest, largest_manifest);
        // Copying a deeply nested value would overflow the stack, and nothing that is needed here lies deep.
        const Json manifest = Json::parse(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()),
                                          [](int depth, Json::parse_event_t, const Json&) { return depth <= 2; });
        if (manifest.at("format") != format_name) return {};
        auto names = manifest.at("files").get<std::set<std::string>>();
        names.emplace(bundle_manifest);
        return names;
    } catch (const Json::exception&) {
        return {};
    } catch (const Error&) {
        return {};
    }
}

}  // namespace terrabake
