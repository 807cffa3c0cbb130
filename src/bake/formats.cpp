#include "bake/formats.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/file_bytes.h"
#include "core/units.h"
#include "mesh/fill_water.h"
#include "tbk/writer.h"
#include "write/exports.h"
#include "write/preview/preview.h"

namespace terrabake {
namespace {

// In the order of Format.
constexpr std::string_view format_names[] = {
    "tbk", "glb", "obj", "stl", "csv", "png", "bundle", "json", "normal.png", "weights.png", "upper-weights.png"};

}  // namespace

Format format_of(const std::filesystem::path& path) {
    const std::string extension = lower_case(path_text(path.extension()));
    const std::string_view* name = std::ranges::find(format_names, extension.empty() ? "" : extension.substr(1));
    if (name == std::end(format_names) || *name == name_of(Format::bundle)) {
        throw Error(fmt::format("\"{}\" names no format; end it in .tbk, .glb, .obj, .stl, .csv, .png or .json",
                                path_text(path)),
                    Error::Kind::usage);
    }
    return static_cast<Format>(name - format_names);
}

std::string_view name_of(Format format) {
    return format_names[static_cast<std::size_t>(format)];
}

Format parse_format(std::string_view name) {
    if (name.starts_with('.')) name.remove_prefix(1);
    // A tileset is a file and a folder, and a batch records one path for each format.
    std::vector<std::string_view> names(std::begin(format_names), std::end(format_names));
    std::erase(names, name_of(Format::tileset));
    return static_cast<Format>(std::ranges::find(format_names, names[parse_choice(name, names)]) - format_names);
}

std::vector<std::filesystem::path> paths_of(const std::vector<Output>& outputs) {
    std::vector<std::filesystem::path> paths(outputs.size());
    std::ranges::transform(outputs, paths.begin(), &Output::path);
    return paths;
}

void write_format(std::ostream& out, Format format, const Terrain& terrain, const WriteOptions& options,
                  Remarks& remarks) {
    switch (format) {
        case Format::tbk:
            return write_bytes(out, encode_tbk(terrain, nullptr, options.tbk_version));
        case Format::glb:
            if (options.glb_small) return write_small_glb(out, terrain, remarks);
            return write_glb(out, terrain, options.glb_plain, remarks);
        case Format::obj:
            return write_obj(out, terrain);
        case Format::stl:
            if (!options.level_water || terrain.water.indices.empty()) return write_stl(out, terrain);
            return write_stl(out, Terrain{.geometry = fill_water(terrain)});
        case Format::csv:
            return write_csv(out, terrain);
        case Format::png:
            return write_png(out, render_preview(terrain, {}));
        case Format::bundle:
            throw Error("a bundle is a folder; ask for it with --bundle", Error::Kind::usage);
        case Format::tileset:
            throw Error("3D Tiles are many files; write them with terrabake export", Error::Kind::usage);
        case Format::normal_map:
            return write_png(out, normal_map_image(terrain));
        case Format::weight_map:
            if (!terrain.upper_layers.empty()) {
                remarks.inferences.push_back(
                    {"weight_map", "4", "the weight map has the first four layers, and --upper-weight-map the others"});
            }
            return write_png(out, weight_map_image(terrain));
        case Format::upper_weight_map:
            return write_png(out, upper_weight_map_image(terrain));
    }
}

void write_bytes(std::ostream& out, const std::vector<std::byte>& bytes) {
    out.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
}

}  // namespace terrabake
