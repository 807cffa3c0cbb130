#include "place/picture_bands.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <string_view>
#include <utility>

#include "core/file_bytes.h"
#include "core/limits.h"
#include "core/units.h"
#include "read/companions.h"
#include "read/sidecars.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// GDAL's numbers for red, green and blue follow each other.
constexpr int red_band = 3;

constexpr std::int64_t sampled_rows = 128;
constexpr std::int64_t sampled_columns = 1024;

struct BandFunctions {
    const char* (*GDALGetDescription)(GdalLibrary::Handle object);

    BandFunctions() { TERRABAKE_BIND_GDAL(*this, GDALGetDescription); }
};

// 0 for red, 1 for green and 2 for blue, by a name such as "Red" or, as Landsat 8 and Sentinel-2 count, "SR_B4".
std::optional<int> colour_of_band(GdalLibrary::Handle band) {
    static const BandFunctions functions;
    const std::string name = lower_case(functions.GDALGetDescription(band));
    for (int colour = 0; colour < 3; ++colour) {
        const std::string_view word = std::array{"red", "green", "blue"}[colour];
        const bool has_word = name == word || name.ends_with(fmt::format("_{}", word));
        if (has_word || name.ends_with(fmt::format("b{}", 4 - colour)) ||
            name.ends_with(fmt::format("b0{}", 4 - colour)))
            return colour;
    }
    return std::nullopt;
}

std::optional<float> no_data_beside(const Companions& companions) {
    if (!companions.aux_xml) return std::nullopt;
    const std::vector<std::byte> bytes = read_file_bytes(*companions.aux_xml, limits::raster_file_bytes);
    const std::optional<double> value =
        parse_aux_xml({reinterpret_cast<const char*>(bytes.data()), bytes.size()}).bands[0].nodata;
    return value ? std::optional(static_cast<float>(*value)) : std::nullopt;
}

}  // namespace

PictureBands::PictureBands(const std::filesystem::path& path, Remarks& remarks)
    : dataset_(path, GdalDataset::Kind::raster), name_(path_text(path)) {
    const GdalSession session;
    if (!dataset_.get() || gdal_.GDALGetRasterCount(dataset_.get()) == 0) {
        throw Error("it is no picture that is read; use GeoTIFF, PNG or JPEG");
    }
    choose_bands(remarks);
    palette_ = gdal_.GDALGetRasterColorTable(colours_[0]);
    int is_tagged = 0;
    const double tag = gdal_.GDALGetRasterNoDataValue(colours_[0], &is_tagged);
    if (is_tagged != 0 && std::abs(tag) < 1e30) no_data_ = static_cast<float>(tag);
    const Companions companions = find_companions(path);
    if (const std::optional<float> beside = no_data_beside(companions)) no_data_ = beside;
    if (companions.mask) mask_file_.emplace(*companions.mask, GdalDataset::Kind::raster);
}

void PictureBands::choose_bands(Remarks& remarks) {
    std::vector<GdalLibrary::Handle> bands;
    std::array<GdalLibrary::Handle, 3> named{};
    std::array<GdalLibrary::Handle, 3> marked{};
    for (int number = 1; number <= gdal_.GDALGetRasterCount(dataset_.get()); ++number) {
        GdalLibrary::Handle band = gdal_.GDALGetRasterBand(dataset_.get(), number);
        const int meaning = gdal_.GDALGetRasterColorInterpretation(band);
        if (meaning == GdalLibrary::alpha_band && number > 1) {
            alpha_ = band;
            continue;
        }
        bands.push_back(band);
        if (meaning >= red_band && meaning < red_band + 3) marked[meaning - red_band] = band;
        if (const std::optional<int> colour = colour_of_band(band)) named[*colour] = band;
    }
    const auto is_whole = [](const auto& choice) { return std::ranges::count(choice, nullptr) == 0; };
    // Three bands were put in their order by someone; a stack of more is marked red, green and blue by default.
    if (is_whole(named) && (bands.size() > 3 || !is_whole(marked))) {
        colours_ = named;
    } else if (is_whole(marked)) {
        colours_ = marked;
    } else if (bands.size() >= 3) {
        colours_ = {bands[0], bands[1], bands[2]};
        if (bands.size() == 3) return;
        remarks.warnings.push_back(fmt::format(
            "{} does not say which of its {} bands are red, green and blue, so the first three are taken; choose "
            "others as with gdal_translate -b 4 -b 3 -b 2",
            name_, bands.size()));
    } else {
        colours_.fill(bands[0]);
    }
}

void PictureBands::read_into(GdalLibrary::Handle band, const Window& window, int type, void* buffer, int pixel_bytes) {
    const GdalSession session;
    const auto columns = static_cast<int>(window.columns);
    const auto rows = static_cast<int>(window.rows);
    if (gdal_.GDALRasterIO(band, 0, static_cast<int>(window.left), static_cast<int>(window.top), columns, rows, buffer,
                           columns, rows, type, pixel_bytes, 0) != 0) {
        refuse_damaged(session.complaint);
    }
}

PictureBands::Values PictureBands::values_in(const Window& window) {
    Values values;
    for (int colour = 0; colour < 3; ++colour) {
        values[colour].resize(static_cast<std::size_t>(window.columns * window.rows));
        read_into(colours_[colour], window, GdalLibrary::float32, values[colour].data(), sizeof(float));
    }
    return values;
}

// A saturated colour may have the marker in one band, so all three must.
bool PictureBands::is_no_data(float red, float green, float blue) const {
    return (red == no_data_ && green == no_data_ && blue == no_data_) || !(std::abs(red + green + blue) < 1e30F);
}

// Aerial surveys have infrared as a fourth band, which TIFF writers mark as alpha unless they are told otherwise.
void PictureBands::doubt_alpha(const Window& window, Remarks& remarks) {
    std::array<std::int64_t, 256> counts{};
    std::vector<std::uint8_t> shares(static_cast<std::size_t>(window.columns));
    for (std::int64_t row = 0; row < window.rows; row += 1 + window.rows / sampled_rows) {
        read_into(alpha_, {window.left, window.top + row, window.columns, 1}, GdalLibrary::byte, shares.data(), 1);
        for (const std::uint8_t share : shares) ++counts[share];
    }
    const std::int64_t partial = std::accumulate(counts.begin() + 1, counts.end() - 1, std::int64_t{0});
    if (partial < 9 * counts[255] || std::ranges::count(counts, 0) > 256 - 32) return;
    alpha_ = nullptr;
    remarks.inferences.push_back(
        {"drape_alpha", "ignored", "the drape's alpha is hardly ever opaque, so it is taken for an infrared band"});
}

void PictureBands::expose_for(const Window& window, Remarks& remarks) {
    const GdalSession session;
    if (alpha_ && colours_[0] != colours_[1] && dataset_.driver() == "GTiff") doubt_alpha(window, remarks);
    const int type = gdal_.GDALGetRasterDataType(colours_[0]);
    if (palette_ || type == GdalLibrary::byte) return;
    Values samples;
    for (std::int64_t row = 0; row < window.rows; row += 1 + window.rows / sampled_rows) {
        const Window line{window.left, window.top + row, window.columns, 1};
        const Values values = values_in(line);
        Image mask{static_cast<int>(line.columns), 1, std::vector<Rgba8>(values[0].size(), {0, 0, 0, 255})};
        apply_masks(line, mask);
        for (std::size_t i = 0; i < values[0].size(); i += 1 + window.columns / sampled_columns) {
            const bool is_black = values[0][i] == 0 && values[1][i] == 0 && values[2][i] == 0;
            if (is_black || mask.pixels[i][3] == 0 || is_no_data(values[0][i], values[1][i], values[2][i])) continue;
            for (int colour = 0; colour < 3; ++colour) samples[colour].push_back(values[colour][i]);
        }
    }
    const Stretch& fitted = stretch_.emplace(std::move(samples));

    // A photograph, unlike a satellite's counts, is finished already: it uses most of sixteen bits, and not just for
    // clouds, or it uses only eight.
    const bool is_whole_numbers = gdal_.GDALDataTypeIsFloating(type) == 0;
    if (type == GdalLibrary::uint16 && fitted.high() > 49152 && fitted.low() < 16384 && fitted.gamma() > 0.5) {
        stretch_.emplace(0, 65535, 1);
    } else if (fitted.high() > 128 && fitted.high() < 270 && fitted.low() > -15 && colours_[0] != colours_[1]) {
        stretch_.emplace(0, 255, 1);
    } else {
        // Scenes are padded with zeros, often with no tag to say so.
        if (!no_data_ && is_whole_numbers && colours_[0] != colours_[1]) no_data_ = 0;
        remarks.inferences.push_back({"drape_stretch", fmt::format("{:.6g}:{:.6g}", fitted.low(), fitted.high()),
                                      fmt::format("the drape is stretched from {:.5g} as black to {:.5g} as white",
                                                  fitted.low(), fitted.high())});
    }
}

void PictureBands::read_palette(const Window& window, Image& image) {
    std::vector<std::uint16_t> indices(image.pixels.size());
    read_into(colours_[0], window, GdalLibrary::uint16, indices.data(), 2);
    std::vector<Rgba8> table(std::size_t{1} + *std::ranges::max_element(indices));
    for (std::size_t i = 0; i < table.size(); ++i) {
        const GdalLibrary::Colour* entry = gdal_.GDALGetColorEntry(palette_, static_cast<int>(i));
        if (!entry || static_cast<float>(i) == no_data_) continue;
        table[i] = {static_cast<std::uint8_t>(entry->red), static_cast<std::uint8_t>(entry->green),
                    static_cast<std::uint8_t>(entry->blue), static_cast<std::uint8_t>(entry->alpha)};
    }
    std::ranges::transform(indices, image.pixels.begin(), [&](std::uint16_t index) { return table[index]; });
}

void PictureBands::read_bytes(const Window& window, Image& image) {
    for (int colour = 0; colour < 3; ++colour) {
        read_into(colours_[colour], window, GdalLibrary::byte, &image.pixels[0][colour], sizeof(Rgba8));
    }
    if (!no_data_) return;
    for (Rgba8& pixel : image.pixels) pixel[3] = is_no_data(pixel[0], pixel[1], pixel[2]) ? 0 : 255;
}

void PictureBands::read_stretched(const Window& window, Image& image) {
    const Values values = values_in(window);
    const Stretch& stretch = *stretch_;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, image.pixels.size(), 1 << 14), [&](const auto& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) {
            const std::uint8_t alpha = is_no_data(values[0][i], values[1][i], values[2][i]) ? 0 : 255;
            image.pixels[i] = {stretch(values[0][i]), stretch(values[1][i]), stretch(values[2][i]), alpha};
        }
    });
}

void PictureBands::apply_masks(const Window& window, Image& image) {
    // `full` is the value that stands for opaque. GIS programs write 255 into sixteen bits too.
    const auto apply = [&](GdalLibrary::Handle band, int full) {
        std::vector<std::uint16_t> shares(image.pixels.size());
        read_into(band, window, GdalLibrary::uint16, shares.data(), 2);
        for (std::size_t i = 0; i < shares.size(); ++i) {
            const int share = shares[i] >= full ? 255 : shares[i];
            image.pixels[i][3] = std::min(image.pixels[i][3], static_cast<std::uint8_t>(share));
        }
    };
    if (alpha_) apply(alpha_, 255);
    if (gdal_.GDALGetMaskFlags(colours_[0]) == GdalLibrary::mask_of_dataset)
        apply(gdal_.GDALGetMaskBand(colours_[0]), 1);
    if (mask_file_ && mask_file_->get()) apply(gdal_.GDALGetRasterBand(mask_file_->get(), 1), 1);
}

Image PictureBands::read(const Window& window) {
    const GdalSession session;
    Image image{static_cast<int>(window.columns), static_cast<int>(window.rows),
                std::vector<Rgba8>(static_cast<std::size_t>(window.columns * window.rows), {0, 0, 0, 255})};
    if (palette_) {
        read_palette(window, image);
    } else if (stretch_) {
        read_stretched(window, image);
    } else {
        read_bytes(window, image);
    }
    apply_masks(window, image);
    return image;
}

}  // namespace terrabake
