#include "read/raster_reader.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "read/gdal.h"

namespace terrabake {
namespace {

constexpr float void_sample = std::numeric_limits<float>::quiet_NaN();

// What surveys write for "unknown", often with no tag to say so.
constexpr float srtm_void = -32768;
constexpr float esri_void = -9999;

bool has_value(const Heightfield& field, float marker) {
    return std::ranges::count(field.heights, marker) > 0;
}

// As where the marker is merely the lowest ground.
bool has_value_near(const Heightfield& field, float marker) {
    return std::ranges::count_if(
               field.heights, [&](float height) { return height != marker && std::abs(height - marker) < 1000; }) > 0;
}

// Values that mean "unknown". NaN, which equals nothing, fills the unused places.
template <class StandsApart>
std::array<float, 2> void_markers(const Raster& raster, std::optional<double> nodata, StandsApart stands_apart,
                                  Remarks& remarks) {
    const float tag = raster.nodata_tag ? to_sample(*raster.nodata_tag) : void_sample;
    std::array markers{tag, void_sample};
    if (!raster.has_markers && !nodata) return markers;
    if (nodata) {
        // The option replaces a tag that could be a height, such as 0, and not one that never is.
        markers = {to_sample(*nodata), tag <= esri_void ? tag : void_sample};
    } else if (tag != srtm_void && stands_apart(srtm_void)) {
        markers[1] = srtm_void;
        remarks.inferences.push_back({"nodata", "-32768", "-32768 marks voids, although no tag says so", "--nodata"});
    }
    for (const float suspect : {srtm_void, -32767.0F, esri_void, -99999.0F}) {
        if (suspect != markers[0] && suspect != markers[1] && stands_apart(suspect)) {
            remarks.warnings.push_back(fmt::format(
                "{0} is read as a height, far from all others; if it marks voids, give --nodata {0}", suspect));
        }
    }
    return markers;
}

void hide_masked(const Raster& raster, const Window& whole, const Window& stored, Heightfield& values) {
    if (raster.mask) apply_mask_file(*raster.mask, raster.band, whole, stored, values);
}

}  // namespace

PieceSize piece_size_of(const Raster& raster) {
    const auto rounded_up = [](std::int64_t samples) { return (samples + 127) / 128 * 128; };
    constexpr std::int64_t usual_columns = 2048;
    constexpr std::int64_t usual_samples = 1 << 21;
    const std::int64_t columns = rounded_up(std::max<std::int64_t>(raster.block_columns, usual_columns));
    const std::int64_t rows = rounded_up(std::max<std::int64_t>(raster.block_rows, usual_samples / columns));
    // Whole rows are not cut wherever they are laid.
    return {raster.block_columns >= raster.source.field.columns ? std::int64_t{1} << 40 : columns, rows};
}

Heightfield stored_values(const Raster& raster, const Window& stored, Remarks& remarks) {
    Heightfield values =
        raster.read_part ? raster.read_part(stored, remarks) : copy_window(raster.source.field, stored);
    hide_masked(raster, window_of(raster.source.field), stored, values);
    return values;
}

bool any_piece(const Raster& raster, const Window& stored, const std::function<bool(const Heightfield&)>& test) {
    Remarks unheard;
    const PieceSize size = piece_size_of(raster);
    return std::ranges::any_of(pieces_of(stored, size.columns, size.rows),
                               [&](const Window& piece) { return test(stored_values(raster, piece, unheard)); });
}

RasterReader::RasterReader(Raster raster, std::optional<double> nodata, const Window& scope)
    : raster_(std::move(raster)),
      nodata_(nodata),
      flips_(raster_),
      whole_(window_of(raster_.source.field)),
      scope_(scope) {}

Heightfield RasterReader::read(const Window& window, Remarks& remarks) const {
    return heights_from(stored_values(raster_, flips_.stored(window, whole_), remarks), window == scope_, remarks);
}

Heightfield RasterReader::take(Remarks& remarks) && {
    if (raster_.read_part || scope_ != whole_) return read(scope_, remarks);
    hide_masked(raster_, whole_, whole_, raster_.source.field);
    return heights_from(std::move(raster_.source.field), true, remarks);
}

bool RasterReader::is_crowded(float marker) const {
    const std::scoped_lock lock(mutex_);
    if (const auto known = crowded_.find(marker); known != crowded_.end()) return known->second;
    // Isolated, or this thread could take up another read while it holds the lock.
    return crowded_[marker] = tbb::this_task_arena::isolate([&] {
               return any_piece(raster_, flips_.stored(scope_, whole_),
                                [marker](const Heightfield& values) { return has_value_near(values, marker); });
           });
}

Heightfield RasterReader::heights_from(Heightfield values, bool is_all, Remarks& remarks) const {
    // Plain pixels hold no marker of their own, which spares the largest inputs a search for one.
    if (raster_.has_markers || nodata_ || raster_.nodata_tag || raster_.scale != 1 || raster_.offset != 0) {
        const auto stands_apart = [&](float marker) {
            return has_value(values, marker) && !has_value_near(values, marker) && (is_all || !is_crowded(marker));
        };
        const std::array<float, 2> markers = void_markers(raster_, nodata_, stands_apart, remarks);
        tbb::parallel_for(0, values.rows, [&](int row) {
            for (int column = 0; column < values.columns; ++column) {
                float& height = values.at(column, row);
                const bool is_void = height == markers[0] || height == markers[1] || std::isnan(to_sample(height));
                height = is_void ? void_sample : to_sample(height * raster_.scale + raster_.offset);
            }
        });
    }
    flips_.apply(values);
    return values;
}

}  // namespace terrabake
