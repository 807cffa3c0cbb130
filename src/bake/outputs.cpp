#include "bake/outputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/output_folder.h"
#include "bake/printing.h"
#include "bake/stopwatch.h"
#include "bake/tileset_output.h"
#include "bundle/bundle.h"
#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "core/units.h"
#include "tbk/writer.h"

namespace terrabake {
namespace {

bool has_format(const std::vector<Output>& outputs, Format format) {
    return std::ranges::count(outputs, format, &Output::format) != 0;
}

bool has_surface(const Output& output) {
    return output.format != Format::obj && output.format != Format::stl;
}

bool shows_surface(const std::vector<Output>& outputs) {
    return std::ranges::any_of(outputs, has_surface);
}

std::vector<std::byte> encode_for_report(const Terrain& terrain, const WriteOptions& options, BakeReport& report) {
    Stopwatch clock;
    std::vector<std::byte> encoded =
        naming_file(report.input, [&] { return encode_tbk(terrain, &report.figures.file, options.tbk_version); });
    report.seconds.encode += clock.lap();
    return encoded;
}

std::uint64_t write_bundle_folder(const Terrain& terrain, const Heightfield* samples, const WriteOptions& options,
                                  OutputFolder& folder, Remarks& remarks) {
    BundleOptions bundle{samples};
    if (options.collision_error) bundle.collision_error = options.collision_error->metres(terrain.size[1]);
    const auto take = [&](const std::string& name, std::string_view content) { folder.write(name, content); };
    write_bundle(terrain, bundle, take, remarks);
    return folder.bytes();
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

Stages stages_for(const std::vector<Output>& outputs, const WriteOptions& options) {
    if (shows_surface(outputs)) return Stages::all;
    return has_format(outputs, Format::stl) && (options.level_water || options.bed) ? Stages::water : Stages::mesh;
}

bool draws_maps(const std::vector<Output>& outputs, const WriteOptions& options) {
    return options.tbk_version == 1 || std::ranges::any_of(outputs, [](const Output& output) {
               return has_surface(output) && output.format != Format::tbk;
           });
}

const FolderKind* folder_kind(Format format) {
    static constexpr FolderKind bundle{"bundle", bundle_files};
    return format == Format::bundle ? &bundle : nullptr;
}

std::vector<std::filesystem::path> files_written(const std::vector<Output>& outputs,
                                                 const std::vector<std::string>& pieces) {
    std::vector<std::filesystem::path> paths;
    for (const Output& output : outputs) {
        if (output.format != Format::stl || pieces.empty()) {
            paths.push_back(output.format == Format::bundle ? output.path / bundle_manifest : output.path);
            continue;
        }
        for (const std::string& label : pieces) paths.push_back(piece_path(output.path, label));
    }
    return paths;
}

void check_split(const std::vector<Output>& outputs, const WriteOptions& options) {
    if (options.bed && !has_format(outputs, Format::stl)) {
        throw Error("--split writes pieces of an STL; add an output such as -o model.stl", Error::Kind::usage);
    }
}

void check_outputs(const std::vector<Output>& outputs, const Recipe& recipe) {
    if (recipe.dress.maps && recipe.mesh != MeshKind::keep) return;
    for (const Output& output : outputs) {
        if (output.format < Format::normal_map) continue;
        throw Error(fmt::format("{}: {} bakes no maps; leave out one or the other", path_text(output.path),
                                recipe.dress.maps ? "--mesh keep" : "--maps off"),
                    Error::Kind::usage);
    }
}

void warn_of_unseen_overlays(const std::vector<Output>& outputs, const Recipe& recipe, Remarks& remarks) {
    if (shows_surface(outputs)) return;
    if (recipe.drape)
        remarks.warnings.emplace_back("an STL or an OBJ has no colour for --drape; write a .glb or a .tbk");
    if ((recipe.has_markings() || recipe.contours) && !recipe.emboss) {
        remarks.warnings.emplace_back(
            "contours, overlays and the legend do not show in an STL or an OBJ; raise them with --emboss 0.6mm");
    }
}

void add_outputs(const std::vector<Output>& outputs, OutputFiles& files) {
    // Folders first, so that a file inside one that is not there yet is told why it cannot be.
    for (const Output& output : outputs) {
        if (const FolderKind* kind = folder_kind(output.format)) files.add_folder(output.path, *kind);
    }
    for (const Output& output : outputs) {
        if (output.format == Format::tileset) {
            add_tileset(output.path, files);
        } else if (folder_kind(output.format) == nullptr) {
            files.add(output.path);
        }
    }
}

void write_outputs(const Terrain& terrain, const std::vector<Output>& outputs, const WriteOptions& options,
                   OutputFiles& files, BakeReport& report, const Progress& progress, const Heightfield* samples) {
    std::vector<std::byte> encoded;
    if (has_format(outputs, Format::tbk)) {
        if (progress) progress("Compressing", 0);
        encoded = encode_for_report(terrain, options, report);
    }

    Stopwatch clock;
    if (has_format(outputs, Format::stl)) remark_on_stl(terrain, options, report.remarks);
    for (const Output& output : outputs) {
        if (progress) progress("Writing " + path_text(output.path.filename()), 0);
        if (output.format == Format::stl && options.bed) {
            write_pieces(terrain, output.path, *options.bed, files, report);
            continue;
        }
        if (output.format == Format::tileset) {
            write_tileset_output(World(terrain), output.path, std::nullopt, options, files, report, progress);
            continue;
        }
        if (output.format == Format::bundle) {
            OutputFolder& folder = files.folder(output.path);
            const std::uint64_t bytes = write_bundle_folder(terrain, samples, options, folder, report.remarks);
            report.outputs.push_back({path_text(output.path), bytes});
            continue;
        }
        const std::uint64_t bytes = files.write(output.path, [&](std::ostream& out) {
            if (output.format == Format::tbk) return write_bytes(out, encoded);
            naming_file(report.input, [&] { write_format(out, output.format, terrain, options, report.remarks); });
        });
        report.outputs.push_back({path_text(output.path), bytes});
    }
    report.seconds.write += clock.lap();
}

void add_figures(const Terrain& terrain, BakeReport& report) {
    Stopwatch clock;
    report.figures = measure_terrain(terrain, report.figures.file);
    report.seconds.encode += clock.lap();
}

void add_tbk_sizes(const Terrain& terrain, const WriteOptions& options, BakeReport& report) {
    if (report.figures.file.total_bytes == 0) encode_for_report(terrain, options, report);
}

}  // namespace terrabake
