// Hands each format to its reader, and puts the file's name on what that throws.
#include "read/read.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "core/file_bytes.h"
#include "read/archive.h"
#include "read/companions.h"
#include "read/formats.h"
#include "read/gdal.h"
#include "read/grids.h"
#include "read/images.h"
#include "read/naming_errors.h"
#include "read/obj.h"
#include "read/open_raster.h"
#include "read/png_rows.h"
#include "read/sidecars.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

// Calls `read(file, format)` for the file itself, or for the one in an archive, which lasts while it is `kept`.
template <class Read>
auto with_content(const fs::path& path, const ReadOptions& options, Remarks& remarks, Read read,
                  std::shared_ptr<const UnpackedArchive>* kept = nullptr) {
    const Format format = identify(path, options);
    if (format != Format::archive) return read(path, format);
    const auto archive = std::make_shared<const UnpackedArchive>(path, promise_of, remarks);
    if (kept) *kept = archive;
    const fs::path& file = archive->file();
    try {
        const Format inner = identify(file, options);
        if (inner == Format::archive) throw Error("it is an archive within an archive; unpack the outer one");
        return read(file, inner);
    } catch (const Error& error) {
        std::string_view cause = error.what();
        if (const std::string own = path_text(file) + ": "; cause.starts_with(own)) cause.remove_prefix(own.size());
        throw Error(fmt::format("{}: {}", path_text(file.filename()), cause), error.kind());
    }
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

Raster decode_grid(const fs::path& path, Format format, const ReadOptions& options, const SizeCheck& check_size,
                   Remarks& remarks) {
    const auto bytes = [&] { return read_file_bytes(path, limits::raster_file_bytes); };
    Raster raster = format == Format::asc   ? decode_asc(bytes(), check_size, remarks)
                    : format == Format::xyz ? decode_xyz(bytes(), check_size, remarks)
                    : format == Format::exr ? decode_exr(bytes(), options.channel, check_size, remarks)
                                            : open_raw(path, options.raw, check_size, remarks);
    if (options.encoding != Encoding::grey) refuse_encoding(raster.source.sample_type);
    if (options.channel == Channel::a && format != Format::exr) refuse_missing_alpha();
    return raster;
}

// With `check_parts`, a PNG or a raw file is left to be read in part, and is held to that in place of `check_size`.
// Neither is for the formats that GDAL reads, which always are.
Raster decode_raster(const fs::path& path, Format format, const ReadOptions& options, bool is_placed,
                     const SizeCheck& check_size, const SizeCheck& check_parts, Remarks& remarks) {
    if (check_parts && format == Format::raw) return decode_grid(path, format, options, check_parts, remarks);
    if (check_parts && format == Format::png) {
        if (std::optional<Raster> raster = open_png_rows(path, options, is_placed, check_parts))
            return std::move(*raster);
    }
    Heightfield blank;
    if (const std::optional<Pixels> pixels = decode_image(path, format, check_size, &blank))
        return raster_from_pixels(*pixels, options, is_placed, remarks, std::move(blank));
    if (format == Format::unknown) refuse_format(path);
    if (format != Format::gdal && format != Format::bmp) return decode_grid(path, format, options, check_size, remarks);
    if (std::optional<Raster> raster = open_gdal_raster(path, options, is_placed, remarks)) return std::move(*raster);
    // Last, since several of GDAL's formats are lines of numbers too.
    if (!looks_like_points(head_of(path))) refuse_format(path);
    return decode_grid(path, Format::xyz, options, check_size, remarks);
}

// Every decoder checks a size as soon as it knows it, and before it allocates. Throwing this ends it there.
struct SizeFound {
    std::int64_t columns;
    std::int64_t rows;
};

Raster decode_size(const fs::path& path, Format format, const ReadOptions& options, bool is_placed) {
    Remarks unheard;
    const SizeCheck stop = [](std::int64_t columns, std::int64_t rows) { throw SizeFound{columns, rows}; };
    try {
        return decode_raster(path, format, options, is_placed, stop, stop, unheard);
    } catch (const SizeFound& size) {
        if (std::min(size.columns, size.rows) < 1 || std::max(size.columns, size.rows) > 0x7FFFFFFF) {
            check_grid(size.columns, size.rows);
        }
        return {.source = {.field = {static_cast<int>(size.columns), static_cast<int>(size.rows)}}};
    }
}

// One set of options may serve many files of different kinds, so an option that does not apply is no error.
void warn_of_unused(bool is_given, const char* flag, const char* subject, Remarks& remarks) {
    if (is_given) remarks.warnings.push_back(fmt::format("{} is for {}, and has no effect here", flag, subject));
}

// A survey that is exported as a picture keeps its sidecars, but its heights are mostly stretched over all the levels.
void doubt_picture_heights(Raster& raster, const std::optional<Window>& window, Remarks& remarks) {
    if (!raster.transform || raster.metres_per_value || raster.scale != 1 || raster.offset != 0) return;
    const auto white = static_cast<float>((1 << raster.source.bits) - 1);
    float highest = 0;
    const Window stored = Flips(raster).stored(window_to_read(raster, window), window_of(raster.source.field));
    any_piece(raster, stored, [&](const Heightfield& values) {
        for (const float value : values.heights) {
            if (value != raster.nodata_tag) highest = std::max(highest, value);
        }
        return highest == white;
    });
    constexpr float highest_land = 9000;
    if (highest >= 0.99F * white && !window) {
        raster.transform.reset();
        remarks.inferences.push_back(
            {"height_unit", "none",
             "its values reach white, so it is taken as an image, though a sidecar says where it lies",
             "a Scale or UnitType in its .aux.xml"});
    } else if (highest >= 0.99F * white || highest > highest_land) {
        remarks.warnings.push_back(
            fmt::format("a sidecar makes it a survey, and its values up to {} are taken as heights; if they are "
                        "stretched, give --height",
                        highest));
    }
}

Raster placed_raster(const fs::path& path, Format format, const ReadOptions& options, bool in_parts, Remarks& remarks) {
    warn_of_unused(options.up.has_value(), "--up", "an OBJ", remarks);
    const Sidecars sidecars(path, remarks);
    Raster raster = decode_raster(path, format, options, sidecars.give_coordinates(), check_grid,
                                  in_parts ? check_world_size : SizeCheck(), remarks);
    sidecars.apply(raster, remarks);
    if (!raster.has_markers) doubt_picture_heights(raster, options.window, remarks);
    return raster;
}

OpenRaster open_content(const fs::path& path, Format format, const ReadOptions& options, Remarks& remarks) {
    if (format == Format::obj) throw Error("it is a mesh, where a raster is needed; unpack it, and give the OBJ");
    Raster raster = placed_raster(path, format, options, true, remarks);
    OpenRaster open{.window = window_to_read(raster, options.window),
                    .piece = piece_size_of(raster),
                    .reads_in_order = raster.reads_in_order || !raster.read_part,
                    .flips_rows = Flips(raster).rows};
    if (!options.window) check_world_size(open.window.columns, open.window.rows);
    open.source = describe_raster(raster, open.window, open.of_place);
    open.read = [reader = std::make_shared<const RasterReader>(std::move(raster), options.nodata, open.window)](
                    const Window& window, Remarks& later) { return reader->read(window, later); };
    return open;
}

void check_read_options(const ReadOptions& options) {
    if (!options.channel || options.encoding == Encoding::grey) return;
    throw Error(
        "--encoding takes heights from all three colours, so it leaves no --channel to choose; give one or the other",
        Error::Kind::usage);
}

Source read_content(const fs::path& path, Format format, const ReadOptions& options, Remarks& remarks) {
    if (format == Format::obj) {
        if (options.window) throw Error("a mesh has no samples to take a window of; bake it whole");
        warn_of_unused(options.channel.has_value(), "--channel", "images", remarks);
        warn_of_unused(options.encoding != Encoding::grey, "--encoding", "images", remarks);
        warn_of_unused(options.nodata.has_value(), "--nodata", "grids", remarks);
        ObjContent obj = parse_obj(read_file_bytes(path, limits::obj_file_bytes), ObjParts::positions);
        return terrain_from_obj(std::move(obj), options.up, remarks);
    }
    Raster raster = placed_raster(path, format, options, options.window.has_value(), remarks);
    return interpret_raster(std::move(raster), options.nodata, remarks, options.window);
}

RasterHeader read_content_header(const fs::path& path, Format format, const ReadOptions& options) {
    if (format == Format::obj) throw Error("it is a mesh, where a raster is needed");
    Remarks unheard;
    const Sidecars sidecars(path, unheard);
    const bool is_placed = sidecars.give_coordinates();
    // Only its points can say where a list of points lies, and GDAL reads no sample unasked.
    const bool is_decoded = format == Format::xyz || format == Format::gdal;
    Raster raster = format == Format::asc ? decode_asc_header(head_of(path, limits::prj_file_bytes))
                    : is_decoded          ? decode_raster(path, format, options, is_placed, check_grid, {}, unheard)
                                          : decode_size(path, format, options, is_placed);
    sidecars.apply(raster, unheard);
    return header_of(raster);
}

std::uint64_t content_samples(const fs::path& path, Format format, const ReadOptions& options) {
    if (format == Format::obj) return fs::file_size(path) / 2;
    const Raster raster = decode_size(path, format, options, false);
    const Heightfield& field = raster.source.field;
    const Window read = raster.read_part && options.window ? *options.window : Window{0, 0, field.columns, field.rows};
    return std::min<std::uint64_t>(read.columns, field.columns) * std::min<std::uint64_t>(read.rows, field.rows);
}

}  // namespace

Source read_source(const fs::path& path, const ReadOptions& options, Remarks& remarks) {
    check_read_options(options);
    const auto read = [&](const fs::path& file, Format format) { return read_content(file, format, options, remarks); };
    Source source = naming_errors(path, [&] { return with_content(path, options, remarks, read); });
    source.name = path_text(path);
    if (!options.window) warn_of_towering_heights(source, remarks);
    return source;
}

OpenRaster open_raster(const fs::path& path, const ReadOptions& options, Remarks& remarks) {
    check_read_options(options);
    const auto read = [&](const fs::path& file, Format format) { return open_content(file, format, options, remarks); };
    // The members go in reverse, so the file is closed before it is removed.
    struct {
        std::shared_ptr<const UnpackedArchive> archive;
        decltype(OpenRaster::read) read;
    } content;
    OpenRaster open = naming_errors(path, [&] { return with_content(path, options, remarks, read, &content.archive); });
    open.source.name = path_text(path);
    content.read = std::move(open.read);
    open.read = [path, content](const Window& window, Remarks& later) {
        return naming_errors(path, [&] { return content.read(window, later); });
    };
    return open;
}

RasterHeader read_header(const fs::path& path, const ReadOptions& options) {
    Remarks unheard;
    const auto read = [&](const fs::path& file, Format format) { return read_content_header(file, format, options); };
    return naming_errors(path, [&] { return with_content(path, options, unheard, read); });
}

std::uint64_t estimate_samples(const fs::path& path, const ReadOptions& options) {
    Remarks unheard;
    const auto count = [&](const fs::path& file, Format format) { return content_samples(file, format, options); };
    try {
        const std::uint64_t samples = naming_errors(path, [&] { return with_content(path, options, unheard, count); });
        return std::min<std::uint64_t>(samples, limits::grid_samples);
    } catch (const Error&) {
        return 0;
    }
}

Image read_picture(const fs::path& path, std::int64_t longest_side) {
    const SizeCheck check_picture = picture_size_check(longest_side);
    const auto read = [&](const fs::path& file, Format format) {
        std::optional<Pixels> pixels = decode_image(file, format, check_picture);
        if (!pixels && (format == Format::gdal || format == Format::bmp))
            pixels = read_gdal_pixels(file, check_picture);
        if (!pixels) throw Error("it is no picture of 8 or 16 bits; use PNG, JPEG, BMP, TGA, PGM or TIFF");
        return picture_from_pixels(*pixels);
    };
    Remarks unheard;
    return naming_errors(path, [&] { return with_content(path, {}, unheard, read); });
}

Grass read_tuft(const fs::path& path) {
    return naming_errors(
        path, [&] { return tuft_from_obj(parse_obj(read_file_bytes(path, limits::tuft_file_bytes), ObjParts::all)); });
}

}  // namespace terrabake
