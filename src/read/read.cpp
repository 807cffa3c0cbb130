// Tells the formats apart, and puts the file's name on what their readers throw.
#include "read/read.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <new>

#include "core/file_bytes.h"
#include "core/limits.h"
#include "core/units.h"
#include "read/companions.h"
#include "read/gdal.h"
#include "read/grids.h"
#include "read/images.h"
#include "read/obj.h"
#include "read/sidecars.h"
#include "read/text.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

enum class Format { png, jpeg, bmp, tga, pnm, exr, raw, asc, obj, gdal, unknown };

// Empty for anything but a readable regular file, so that a pipe is never waited on.
std::string head_of(const fs::path& path) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return {};
    std::string head(32, '\0');
    std::ifstream stream(path, std::ios::binary);
    head.resize(stream.read(head.data(), static_cast<std::streamsize>(head.size())).gcount());
    return head;
}

// Formats with a signature go by it, since a JPEG saved as .png is common. Those with none go by extension.
Format identify(const fs::path& path, const ReadOptions& options) {
    const std::string head = head_of(path);
    // For its error, which says whether the file is missing, unreadable, a folder or empty.
    if (head.empty()) read_file_bytes(path, 0);
    const std::string extension = extension_of(path);
    if (options.raw) return Format::raw;
    if (extension == ".obj") return Format::obj;
    if (head.starts_with("\x89PNG\r\n\x1A\n")) return Format::png;
    if (is_one_of(extension, {".raw", ".r8", ".r16", ".r32"})) return Format::raw;
    if (is_one_of(extension, {".hgt", ".bil", ".flt"})) return Format::gdal;
    if (head.starts_with("\xFF\xD8\xFF")) return Format::jpeg;
    if (head.starts_with("v/1\x01")) return Format::exr;
    if (head.starts_with("BM")) return Format::bmp;
    if (std::string_view text = head; is_one_of(take_word(text), {"P2", "P3", "P5", "P6"})) return Format::pnm;
    if (extension == ".asc" || lower_case(head).find("ncols") != std::string::npos) return Format::asc;
    if (extension == ".tga") return Format::tga;
    if (head.starts_with("II") || head.starts_with("MM") || head.starts_with("RIFF")) return Format::gdal;
    const bool is_not_gdals = is_one_of(extension, {".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".exr", ".tbk",
                                                    ".stl", ".glb", ".gltf", ".fbx", ".ply", ".zip", ".toml"});
    return is_not_gdals ? Format::unknown : Format::gdal;
}

[[noreturn]] void refuse_format(const fs::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".tbk") throw Error("it is baked already; give its source, or use export, preview or info");
    if (extension == ".hgt") {
        throw Error(
            "an HGT tile needs its whole length and its own name, such as N46E007.hgt; restore those, or give "
            "--raw 1201x1201:i16be");
    }
    throw Error(
        "its content is in no format that is read; use PNG, JPEG, BMP, TGA, PGM, EXR, GeoTIFF, HGT, ASC or OBJ, "
        "or give --raw for a file with no header");
}

// Nothing where the format is no whole-number image, or is left to GDAL.
std::optional<Pixels> decode_image(const fs::path& path, Format format, const SizeCheck& check_size,
                                   Heightfield* blank = nullptr) {
    const auto bytes = [&] { return read_file_bytes(path, limits::raster_file_bytes); };
    switch (format) {
        case Format::png:
            return decode_png(bytes(), check_size, blank);
        case Format::jpeg:
            return decode_jpeg(bytes(), check_size);
        case Format::bmp:
            return decode_bmp(bytes(), check_size);
        case Format::tga:
            return decode_tga(bytes(), check_size);
        case Format::pnm:
            return decode_pnm(bytes(), check_size);
        default:
            return std::nullopt;
    }
}

Raster decode_raster(const fs::path& path, Format format, const ReadOptions& options, bool is_placed,
                     Remarks& remarks) {
    Heightfield blank;
    if (const std::optional<Pixels> pixels = decode_image(path, format, check_grid, &blank)) {
        Raster raster{.source = heights_from_pixels(*pixels, options, remarks, std::move(blank)),
                      .is_packed = options.encoding != Encoding::grey,
                      .has_markers = options.encoding != Encoding::grey};
        if (is_placed && !raster.is_packed && options.channel != Channel::a) {
            void_transparent_pixels(*pixels, raster.source.field);
        }
        return raster;
    }
    if (format == Format::unknown) refuse_format(path);
    if (format == Format::gdal || format == Format::bmp) {
        std::optional<Raster> raster = open_gdal_raster(path, options, is_placed, remarks);
        if (!raster) refuse_format(path);
        return std::move(*raster);
    }
    const auto bytes = [&] { return read_file_bytes(path, limits::raster_file_bytes); };
    Raster raster = format == Format::asc   ? decode_asc(bytes())
                    : format == Format::exr ? decode_exr(bytes(), options.channel, remarks)
                                            : decode_raw(bytes(), extension_of(path), options.raw, remarks);
    if (options.encoding != Encoding::grey) refuse_encoding(raster.source.sample_type);
    if (options.channel == Channel::a && format != Format::exr) refuse_missing_alpha();
    return raster;
}

// One set of options may serve many files of different kinds, so an option that does not apply is no error.
void warn_of_unused(bool is_given, const char* flag, const char* subject, Remarks& remarks) {
    if (is_given) remarks.warnings.push_back(fmt::format("{} is for {}, and has no effect here", flag, subject));
}

Source read_any_source(const fs::path& path, const ReadOptions& options, Remarks& remarks) {
    const Format format = identify(path, options);
    if (format == Format::obj) {
        if (options.window) throw Error("a mesh has no samples to take a window of; bake it whole");
        warn_of_unused(options.channel.has_value(), "--channel", "images", remarks);
        warn_of_unused(options.encoding != Encoding::grey, "--encoding", "images", remarks);
        warn_of_unused(options.nodata.has_value(), "--nodata", "grids", remarks);
        ObjContent obj = parse_obj(read_file_bytes(path, limits::obj_file_bytes), ObjParts::positions);
        return terrain_from_obj(std::move(obj), options.up, remarks);
    }
    warn_of_unused(options.up.has_value(), "--up", "an OBJ", remarks);
    const Sidecars sidecars(path, remarks);
    Raster raster = decode_raster(path, format, options, sidecars.give_coordinates(), remarks);
    sidecars.apply(raster, remarks);
    return interpret_raster(std::move(raster), options.nodata, remarks, options.window);
}

template <class Read>
auto naming_errors(const fs::path& path, Read read) {
    const std::string prefix = path_text(path) + ": ";
    try {
        return read();
    } catch (const Error& error) {
        if (std::string_view(error.what()).starts_with(prefix)) throw;
        throw Error(prefix + error.what(), error.kind());
    } catch (const std::bad_alloc&) {
        throw Error(prefix + "there is not enough memory to read it; free some, or cut it into tiles");
    }
}

}  // namespace

Source read_source(const fs::path& path, const ReadOptions& options, Remarks& remarks) {
    if (options.channel && options.encoding != Encoding::grey) {
        throw Error(
            "--encoding takes heights from all three colours, so it leaves no --channel to choose; give one or the "
            "other",
            Error::Kind::usage);
    }
    Source source = naming_errors(path, [&] { return read_any_source(path, options, remarks); });
    source.name = path_text(path);
    if (!options.window) warn_of_towering_heights(source, remarks);
    return source;
}

RasterHeader read_header(const fs::path& path, const ReadOptions& options) {
    return naming_errors(path, [&] {
        const Format format = identify(path, options);
        if (format == Format::obj) throw Error("it is a mesh, where a raster is needed");
        Remarks unheard;
        const Sidecars sidecars(path, unheard);
        Raster raster = decode_raster(path, format, options, sidecars.give_coordinates(), unheard);
        sidecars.apply(raster, unheard);
        return header_of(raster);
    });
}

std::uint64_t estimate_samples(const fs::path& path, const ReadOptions& options) {
    const std::string head = head_of(path);
    std::error_code failure;
    const std::uint64_t bytes = fs::file_size(path, failure);
    if (failure || head.size() < 24) return 0;
    const Bytes header = std::as_bytes(std::span(head));
    const Format format = identify(path, options);
    std::uint64_t samples = bytes;
    if (format == Format::png) samples = std::uint64_t{big_endian_at(header, 16, 4)} * big_endian_at(header, 20, 4);
    if (format == Format::jpeg) samples = bytes * 20;
    if (format == Format::raw || format == Format::obj || format == Format::asc) samples = bytes / 2;
    return std::min<std::uint64_t>(samples, limits::grid_samples);
}

Image read_picture(const fs::path& path, std::int64_t longest_side) {
    const SizeCheck check_picture = [&](std::int64_t width, std::int64_t height) {
        if (std::min(width, height) >= 1 && std::max(width, height) <= longest_side) return;
        throw Error(fmt::format("it is {} x {} pixels, and a picture may have from 1 to {} on a side; resize it", width,
                                height, longest_side));
    };
    return naming_errors(path, [&] {
        const Format format = identify(path, {});
        std::optional<Pixels> pixels = decode_image(path, format, check_picture);
        if (!pixels && (format == Format::gdal || format == Format::bmp))
            pixels = read_gdal_pixels(path, check_picture);
        if (!pixels) throw Error("it is no picture of 8 or 16 bits; use PNG, JPEG, BMP, TGA, PGM or TIFF");
        return picture_from_pixels(*pixels);
    });
}

Grass read_tuft(const fs::path& path) {
    return naming_errors(
        path, [&] { return tuft_from_obj(parse_obj(read_file_bytes(path, limits::tuft_file_bytes), ObjParts::all)); });
}

}  // namespace terrabake
