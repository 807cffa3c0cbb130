#include "world/dress/world_drape.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <optional>
#include <utility>

#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "place/drape.h"
#include "place/picture_filters.h"

namespace terrabake {
namespace {

constexpr int most_pixels_in_texel = 4;
constexpr int whole_drape_side = 2048;
constexpr int least_drape_side = 32;

/// Gives the pixels outside those from `first` up to `end` the colour and alpha of the nearest within.
void carry_edges_on(Image& picture, const glm::ivec2& first, const glm::ivec2& end) {
    if (first == glm::ivec2(0) && end == glm::ivec2(picture.width, picture.height)) return;
    for (int y = 0; y < picture.height && first.x < end.x && first.y < end.y; ++y) {
        for (int x = 0; x < picture.width; ++x)
            picture.at(x, y) = picture.at(std::clamp(x, first.x, end.x - 1), std::clamp(y, first.y, end.y - 1));
    }
}

}  // namespace

WorldDrape::WorldDrape(const std::filesystem::path& path, const WorldGrid& grid, const ModelFrame& frame,
                       Remarks& remarks)
    : name_(path_text(path)), frame_(frame), source_(path, frame, remarks) {
    const glm::dvec2 own = source_.pixels_across();
    const double fineness = std::max(own.x / grid.cells.x, own.y / grid.cells.y);
    while (pixels_in_texel_ < most_pixels_in_texel && fineness > 1.1 * pixels_in_texel_) pixels_in_texel_ *= 2;
    if (fineness > 1.1 * pixels_in_texel_) {
        remarks.warnings.push_back(fmt::format(
            "{} has {:.1f} pixels across each cell of the world, and is shrunk to the limit of {}; a higher "
            "--resolution keeps its detail",
            name_, fineness, most_pixels_in_texel));
    }
    int block = 1;
    while (std::max(own.x, own.y) > 1.1 * block * whole_drape_side) block *= 2;
    const glm::ivec2 size(glm::max(glm::ceil(own / static_cast<double>(block)), 1.0));
    const Warp warp = source_.warp_onto(grid_over(frame, size.x, size.y), size);
    copies_.push_back(source_.read_all(warp, block, whole_drape_side, remarks));
    source_.check_has_data(copies_.front().pixels);
    while (std::max(copies_.back().pixels.width, copies_.back().pixels.height) > least_drape_side) {
        const DrapeSource::Part& last = copies_.back();
        DrapeSource::Part half{shrink_picture(last.pixels, 2), last.corner, last.extent, 2 * last.block};
        bleed_colours(half.pixels);
        copies_.push_back(std::move(half));
    }
}

Image WorldDrape::picture(const TileSite& site) const {
    // A finer level takes over before a coarse one would show all of a fine picture.
    const int in_texel = site.is_far() ? std::max(pixels_in_texel_ / 2, 1) : pixels_in_texel_;
    const glm::ivec2 size = site.sides() * in_texel;
    const glm::dvec2 pixel = site.texel / static_cast<double>(in_texel);
    const glm::dvec2 across = site.grid.size / pixel;
    const glm::ivec2 before = (site.first - site.margin) * in_texel;
    const MapGrid grid = part_of(grid_over(frame_, across.x, across.y), {before.x, before.y}).grid;
    const glm::dvec2 shrinking = source_.pixels_across() / across;
    const auto block = static_cast<int>(std::clamp(std::round(std::min(shrinking.x, shrinking.y)), 1.0, 65536.0));
    const DrapeSource::Part* pixels = nullptr;
    for (const DrapeSource::Part& copy : copies_) pixels = 3 * copy.block <= 4 * block ? &copy : pixels;

    std::optional<Warp> warp;
    DrapeSource::Part part;
    {
        const std::lock_guard lock(mutex_);
        warp.emplace(source_.warp_onto(grid, size));
        // Isolated, or this thread might take up another tile while it waits, and come back to the lock.
        if (pixels == nullptr) tbb::this_task_arena::isolate([&] { part = source_.read_tile(*warp, block); });
    }

    const auto pixels_within = [&](const glm::dvec2& extent) {
        const glm::dvec2 rim = (site.grid.size - extent) / 2.0 / pixel;
        const glm::ivec2 first = glm::clamp(glm::ivec2(glm::round(rim)) - before, glm::ivec2(0), size);
        return std::pair(first, glm::clamp(glm::ivec2(glm::round(across - rim)) - before, first, size));
    };
    const auto [first, end] = pixels_within(frame_.inner_size);
    Image drape = (pixels != nullptr ? *pixels : part).warped(*warp, size, first, end);
    const auto [world_first, world_end] = pixels_within(site.grid.size);
    carry_edges_on(drape, world_first, world_end);
    return drape;
}

Texture WorldDrape::texture(const TileSite& site) const {
    Image drape = naming_file(name_, [&] { return picture(site); });
    if (std::ranges::all_of(drape.pixels, [](const Rgba8& pixel) { return pixel[3] == 0; })) return {};
    return drape_texture(std::move(drape));
}

}  // namespace terrabake
