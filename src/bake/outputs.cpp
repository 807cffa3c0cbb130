#include "bake/outputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/naming_file.h"
#include "bake/recipe.h"
#include "bake/stopwatch.h"
#include "core/file_bytes.h"
#include "core/geometry.h"
#include "core/units.h"
#include "tbk/writer.h"
#include "write/weld.h"

namespace terrabake {
namespace {

bool has_format(const std::vector<Output>& outputs, Format format) {
    return std::ranges::count(outputs, format, &Output::format) != 0;
}

/// Whether as many faces run each edge one way as the other.
bool is_closed_solid(const Geometry& geometry) {
    const Weld weld = weld_vertices(geometry, WeldBy::position);
    std::vector<std::uint64_t> forward;
    std::vector<std::uint64_t> backward;
    for (const Triangle& face : list_triangles(geometry)) {
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint64_t from = weld.number_of[face[i]];
            const std::uint64_t to = weld.number_of[face[(i + 1) % 3]];
            if (from < to) forward.push_back(from << 32 | to);
            if (from > to) backward.push_back(to << 32 | from);
        }
    }
    std::ranges::sort(forward);
    std::ranges::sort(backward);
    return forward == backward;
}

void warn_if_unprintable(const Terrain& terrain, Remarks& remarks) {
    if (std::ranges::any_of(terrain.geometry.chunks, &Chunk::is_base)) return;
    const bool is_kept = terrain.mesh_kind == MeshKind::keep;
    if (is_kept && is_closed_solid(terrain.geometry)) return;
    remarks.warnings.push_back(
        fmt::format("the STL is an open surface with no thickness, which cannot be printed; bake with {}--base 3mm "
                    "for a closed solid",
                    is_kept ? "--mesh adaptive " : ""));
}

std::vector<std::byte> encode_for_report(const Terrain& terrain, const WriteOptions& options, BakeReport& report) {
    Stopwatch clock;
    std::vector<std::byte> encoded = naming_file(report.input, [&] {
        return encode_tbk(terrain, &report.figures.file);
        (void)options;
    });
    report.seconds.encode += clock.lap();
    return encoded;
}

}  // namespace

std::filesystem::path default_name(const std::filesystem::path& input) {
    std::error_code ignored;
    if (is_directory(input, ignored)) return (absolute(input) / "").lexically_normal().parent_path().filename();
    // N57E011.hgt.zip holds N57E011.hgt.
    const std::string extension = lower_case(path_text(input.extension()));
    const std::filesystem::path name = input.stem();
    const std::string inner = path_text(name.extension());
    const bool is_packed = (extension == ".gz" || extension == ".zip") && inner.size() > 1 && inner.size() <= 5 &&
                           inner.find_first_of("0123456789") == std::string::npos;
    return is_packed ? name.stem() : name;
}

bool needs_dressing(const std::vector<Output>& outputs) {
    return std::ranges::any_of(
        outputs, [](const Output& output) { return output.format != Format::obj && output.format != Format::stl; });
}

void check_outputs(const std::vector<Output>& outputs, const Recipe& recipe) {
    if (recipe.dress.maps && recipe.mesh != MeshKind::keep) return;
    for (const Output& output : outputs) {
        if (output.format != Format::normal_map && output.format != Format::weight_map) continue;
        throw Error(fmt::format("{}: {} bakes no maps; leave out one or the other", path_text(output.path),
                                recipe.dress.maps ? "--mesh keep" : "--maps off"),
                    Error::Kind::usage);
    }
}

void write_outputs(const Terrain& terrain, const std::vector<Output>& outputs, const WriteOptions& options,
                   OutputFiles& files, BakeReport& report, const Progress& progress) {
    std::vector<std::byte> encoded;
    if (has_format(outputs, Format::tbk)) {
        if (progress) progress("Compressing", 0);
        encoded = encode_for_report(terrain, options, report);
    }

    Stopwatch clock;
    report.figures = measure_terrain(terrain, report.figures.file);
    if (has_format(outputs, Format::stl)) warn_if_unprintable(terrain, report.remarks);
    for (const Output& output : outputs) {
        if (progress) progress("Writing " + path_text(output.path.filename()), 0);
        const std::uint64_t bytes = files.write(output.path, [&](std::ostream& out) {
            if (output.format == Format::tbk) return write_bytes(out, encoded);
            naming_file(report.input, [&] { write_format(out, output.format, terrain, options, report.remarks); });
        });
        report.outputs.push_back({path_text(output.path), bytes});
    }
    report.seconds.write += clock.lap();
}

void measure_tbk(const Terrain& terrain, const WriteOptions& options, BakeReport& report) {
    if (report.figures.file.total_bytes == 0) encode_for_report(terrain, options, report);
}

}  // namespace terrabake
