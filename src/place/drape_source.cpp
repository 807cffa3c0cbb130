#include "place/drape_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <glm/geometric.hpp>
#include <string>
#include <utility>
#include <vector>

#include "core/file_bytes.h"
#include "core/maths.h"
#include "place/picture_filters.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

/// In blocks: how far past its middle a pixel is filtered from.
constexpr double drape_filter_reach = 2.5;

// The picture's edges go on the rim of all the source, so a crop of the one takes the same crop of the other.
MapGrid lying_as_source(const PictureFile& file, const std::string& name, const ModelFrame& frame, Remarks& remarks) {
    const MapExtent whole = frame.whole.value_or(frame.source);
    MapGrid grid = grid_over({.source = whole}, static_cast<double>(file.columns), static_cast<double>(file.rows));
    if (frame.kind == Source::Kind::survey || file.georeference) {
        remarks.inferences.push_back(
            {"drape", "stretched",
             fmt::format("the {} does not say where it lies, so the drape covers all of the source",
                         file.georeference ? "source" : "picture")});
    }
    const double aspect = static_cast<double>(file.columns) / static_cast<double>(file.rows);
    const auto differs = [&](const glm::dvec2& size) { return std::abs(maths::log(aspect * size.y / size.x)) > 0.1; };
    const glm::dvec2 samples(whole.columns, whole.rows);
    const glm::dvec2 ground = frame.inner_size / rim_of(frame.source).size() * rim_of(whole).size();
    if (differs(samples) && differs(ground)) {
        remarks.warnings.push_back(
            fmt::format("{} is {} x {} pixels, another shape than the source, and is stretched to fit; crop it, or "
                        "give it a world file",
                        name, file.columns, file.rows));
    }
    return grid;
}

// The model's width and depth in the picture's pixels. It goes by their median size, since at a pole they have none.
glm::dvec2 median_pixels_across(const MapGrid& picture, const ModelFrame& frame, Projections& projections) {
    constexpr double nudge = 1e-3;
    const PointTransform to_picture = projections.between(grid_over(frame, 1, 1), picture, glm::dvec2(0.5));
    const MapPoints uvs = points_over({glm::dvec2(0.05), glm::dvec2(0.95)});
    const MapPoints here = transformed(to_picture, uvs);
    glm::dvec2 pixels(NAN);
    for (int axis = 0; axis < 2; ++axis) {
        MapPoints there = uvs;
        for (glm::dvec2& uv : there) uv[axis] += nudge;
        to_picture(there);
        std::vector<double> lengths;
        for (std::size_t i = 0; i < uvs.size(); ++i) {
            if (is_finite(there[i] - here[i])) lengths.push_back(glm::distance(here[i], there[i]) / nudge);
        }
        std::ranges::sort(lengths);
        if (!lengths.empty()) pixels[axis] = lengths[lengths.size() / 2];
    }
    return pixels;
}

}  // namespace

DrapeSource::DrapeSource(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks)
    : frame_(frame), file_(path, remarks) {
    const bool is_placed = file_.georeference && frame.kind == Source::Kind::survey;
    picture_ = {is_placed ? *file_.georeference : lying_as_source(file_, path_text(path), frame, remarks),
                file_.columns, file_.rows};
    pixels_across_ = median_pixels_across(picture_.grid, frame, projections_);
    turn_ = is_placed ? projections_.turn_of(picture_.grid) : 0;
    const MapBox model = projections_.box_on(picture_.grid, frame.source.grid, rim_of(frame.source));
    if (!is_finite(pixels_across_) || meeting(model.grown(0.5), rim_of(picture_), turn_).is_empty())
        refuse_miss("it misses the terrain");
}

void DrapeSource::refuse_miss(const char* fault) {
    throw Error(fmt::format("{}: it lies at {}, and the terrain at {}; give a picture of that place", fault,
                            projections_.whereabouts(picture_.grid, rim_of(picture_).grown(0.5)),
                            projections_.whereabouts(frame_.source.grid, rim_of(frame_.source))));
}

Warp DrapeSource::warp_onto(const MapGrid& grid, const glm::ivec2& size) {
    // Longitudes must not jump in the middle of the model, whichever part of it the grid covers.
    const glm::dvec2 middle = on_grid(grid, on_map(frame_.source.grid, rim_of(frame_.source).centre()));
    return {projections_.between(grid, picture_.grid, middle), size.x, size.y};
}

Window DrapeSource::window_for_all(const MapBox& reach, int block, int side, Remarks& remarks) {
    const Window window = samples_in(meeting(reach, rim_of(picture_), turn_));
    if (window.columns == 0) refuse_miss("it misses the terrain");
    if (rim_of(window).size().x * rim_of(window).size().y > 8.0 * block * block * side * side) {
        throw Error("its projection spreads the model over too many pixels; reproject it first, as with gdalwarp");
    }
    file_.expose_for(window, remarks);
    return window;
}

DrapeSource::Part DrapeSource::part_of_pixels(Image pixels, const MapBox& reach, const Window& window,
                                              int block) const {
    bleed_colours(pixels);
    return {std::move(pixels),
            {static_cast<double>(window.left) - turns_toward(reach, rim_of(picture_).centre().x, turn_), window.top},
            {window.columns, window.rows},
            block};
}

DrapeSource::Part DrapeSource::read_all(const Warp& warp, int block, int side, Remarks& remarks) {
    const MapBox reach = warp.reach().grown(drape_filter_reach * block);
    const Window window = window_for_all(reach, block, side, remarks);
    return part_of_pixels(file_.read(window, block, turn_), reach, window, block);
}

DrapeSource::Part DrapeSource::take_all(const Warp& warp, int block, int side, Remarks& remarks) {
    const MapBox reach = warp.reach().grown(drape_filter_reach * block);
    const Window window = window_for_all(reach, block, side, remarks);
    return part_of_pixels(std::move(file_).take(window, block, turn_), reach, window, block);
}

DrapeSource::Part DrapeSource::read_tile(const Warp& warp, int block) {
    if (warp.reach().is_empty()) return {};
    const MapBox reach = warp.reach().grown((drape_filter_reach + 1) * block);
    Window window = samples_in(meeting(reach, rim_of(picture_), turn_));
    if (window.columns == 0) return {};
    // Beside a pole a tile may span the whole picture's width.
    constexpr std::int64_t most_pixels = 1 << 24;
    while (window.columns / block * (window.rows / block) > most_pixels) block *= 2;
    const auto past_block = [block](std::int64_t pixel) { return (pixel % block + block) % block; };
    window.columns += past_block(window.left);
    window.rows += past_block(window.top);
    window.left -= past_block(window.left);
    window.top -= past_block(window.top);
    return part_of_pixels(file_.read(window, block, turn_), reach, window, block);
}

void DrapeSource::check_has_data(const Image& drape) {
    if (std::ranges::all_of(drape.pixels, [](const Rgba8& pixel) { return pixel[3] == 0; }))
        refuse_miss("it has no data over the terrain");
}

Image DrapeSource::Part::warped(const Warp& warp, const glm::ivec2& size, const glm::ivec2& first,
                                const glm::ivec2& end) const {
    const double per_block = 1.0 / block;
    Image drape{size.x, size.y, std::vector<Rgba8>(static_cast<std::size_t>(size.x) * size.y)};
    if (pixels.pixels.empty()) return drape;
    warp.for_each([&](int x, int y, const glm::dvec2& position) {
        const glm::dvec2 within = position - corner;
        if (within.x < 0 || within.y < 0 || within.x > extent.x || within.y > extent.y) return;
        if (x < first.x || y < first.y || x >= end.x || y >= end.y) return;
        drape.at(x, y) = colour_between(pixels, within * per_block);
    });
    bleed_colours(drape);
    return drape;
}

}  // namespace terrabake
