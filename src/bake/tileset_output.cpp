#include "bake/tileset_output.h"

#include <set>
#include <string>

#include "bake/output_folder.h"
#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "world/export/tileset.h"

namespace terrabake {
namespace {

std::filesystem::path folder_of_tiles(const std::filesystem::path& path) {
    std::filesystem::path name = path.stem();
    return path.parent_path() / (name == "tileset" ? std::filesystem::path("tiles") : name += "-tiles");
}

std::set<std::string> earlier_tiles(const std::filesystem::path& folder) {
    std::set<std::string> names;
    std::error_code failure;
    if (!exists(folder / root_tile_name, failure)) return names;
    for (std::filesystem::recursive_directory_iterator at(folder, failure), end; !failure && at != end;
         at.increment(failure)) {
        std::string name = at->path().lexically_relative(folder).generic_string();
        if (is_tile_name(name)) names.insert(std::move(name));
    }
    return names;
}

}  // namespace

void add_tileset(const std::filesystem::path& path, OutputFiles& files) {
    files.add_folder(folder_of_tiles(path), {"tileset", earlier_tiles});
    make_folder(path.parent_path());
    files.add(path);
}

void write_tileset_output(const World& world, const std::filesystem::path& path, std::optional<std::uint32_t> level,
                          const WriteOptions& options, OutputFiles& files, BakeReport& report,
                          const Progress& progress) {
    if (options.glb_plain) {
        throw Error("--glb-plain is for a single GLB, and not for 3D Tiles; leave it out", Error::Kind::usage);
    }
    OutputFolder& folder = files.folder(folder_of_tiles(path));
    const TilesetOptions tileset{path_text(folder.path().filename()), level, options.glb_small, options.geoid_egm96,
                                 options.geoid_height};
    const std::string json = naming_file(report.input, [&] {
        return write_tileset(
            world, tileset, [&](const std::string& name, std::string_view content) { folder.write(name, content); },
            report.remarks,
            [&](double fraction) {
                if (progress) progress("Writing tiles", fraction);
            });
    });
    report.outputs.push_back({path_text(path), files.write(path, json)});
    report.outputs.push_back({path_text(folder.path()), folder.bytes()});
}

}  // namespace terrabake
