#include "place/drape.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <string>
#include <utility>
#include <vector>

#include "core/file_bytes.h"
#include "core/maths.h"
#include "core/naming_file.h"
#include "material/mips.h"
#include "place/picture_file.h"
#include "place/picture_filters.h"
#include "place/projections.h"
#include "place/warp.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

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
glm::dvec2 pixels_across(const MapGrid& picture, const ModelFrame& frame, Projections& projections) {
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

Image draped(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks) {
    Projections projections;
    PictureFile file(path, remarks);
    const bool is_placed = file.georeference && frame.kind == Source::Kind::survey;
    const MapExtent picture{is_placed ? *file.georeference : lying_as_source(file, path_text(path), frame, remarks),
                            file.columns, file.rows};
    const auto refuse_miss = [&](const char* fault) {
        throw Error(fmt::format("{}: it lies at {}, and the terrain at {}; give a picture of that place", fault,
                                projections.whereabouts(picture.grid, rim_of(picture).grown(0.5)),
                                projections.whereabouts(frame.source.grid, rim_of(frame.source))));
    };

    const glm::dvec2 own = pixels_across(picture.grid, frame, projections);
    const double turn = is_placed ? projections.turn_of(picture.grid) : 0;
    const MapBox near = projections.box_on(picture.grid, frame.source.grid, rim_of(frame.source));
    if (!is_finite(own) || meeting(near.grown(0.5), rim_of(picture), turn).is_empty())
        refuse_miss("it misses the terrain");
    const double shrinking = std::max(std::max(own.x, own.y) / max_drape_side, 1.0);
    const glm::ivec2 size(glm::clamp(4.0 * glm::ceil(own / shrinking / 4.0 - 1e-3), 4.0, 1.0 * max_drape_side));
    if (shrinking > 1.01) {
        remarks.warnings.push_back(
            fmt::format("{} has {:.0f} x {:.0f} pixels over the model, and is shrunk to the limit of {} a side; a "
                        "smaller part keeps its detail",
                        path_text(path), own.x, own.y, max_drape_side));
    }

    const glm::dvec2 middle = glm::dvec2(size) / 2.0;
    const Warp warp(projections.between(grid_over(frame, size.x, size.y), picture.grid, middle), size.x, size.y);
    const auto block = static_cast<int>(std::min(std::round(shrinking), 4096.0));
    const MapBox reach = warp.reach().grown(2.5 * block);
    const Window window = samples_in(meeting(reach, rim_of(picture), turn));
    if (window.columns == 0) refuse_miss("it misses the terrain");
    if (rim_of(window).size().x * rim_of(window).size().y > 8.0 * block * block * max_drape_side * max_drape_side) {
        throw Error("its projection spreads the model over too many pixels; reproject it first, as with gdalwarp");
    }
    Image pixels = std::move(file).take(window, block, turn, remarks);
    bleed_colours(pixels);

    const glm::dvec2 corner(static_cast<double>(window.left) - turns_toward(reach, rim_of(picture).centre().x, turn),
                            window.top);
    const glm::dvec2 end(window.columns, window.rows);
    const glm::ivec2 border(glm::round(middle * (1.0 - frame.inner_size / frame.size)));
    const double per_block = 1.0 / block;
    Image drape{size.x, size.y, std::vector<Rgba8>(static_cast<std::size_t>(size.x) * size.y)};
    warp.for_each([&](int x, int y, const glm::dvec2& position) {
        const glm::dvec2 within = position - corner;
        if (within.x < 0 || within.y < 0 || within.x > end.x || within.y > end.y) return;
        if (x < border.x || y < border.y || x >= size.x - border.x || y >= size.y - border.y) return;
        drape.at(x, y) = colour_between(pixels, within * per_block);
    });
    if (std::ranges::all_of(drape.pixels, [](const Rgba8& pixel) { return pixel[3] == 0; })) {
        refuse_miss("it has no data over the terrain");
    }
    bleed_colours(drape);
    return drape;
}

}  // namespace

Image drape_picture(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks) {
    return naming_file(path_text(path), [&] { return draped(path, frame, remarks); });
}

Texture read_drape(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks) {
    Image picture = drape_picture(path, frame, remarks);
    const bool is_opaque = std::ranges::all_of(picture.pixels, [](const Rgba8& pixel) { return pixel[3] == 255; });
    return mipmapped_texture(std::move(picture), is_opaque ? TextureFormat::bc1_srgb : TextureFormat::bc3_srgb);
}

}  // namespace terrabake
