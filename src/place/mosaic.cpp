#include "place/mosaic.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "core/file_bytes.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// The whole turns that bring boxes closest together, as at the antimeridian.
std::vector<double> gathering_turns(const std::vector<MapBox>& boxes, double turn) {
    std::vector<double> best(boxes.size());
    if (turn == 0) return best;
    MapBox all;
    for (const MapBox& box : boxes) all = union_of(all, box);
    double shortest = all.size().x;
    for (const MapBox& westmost : boxes) {
        if (shortest <= turn / 2) break;
        std::vector<double> turns;
        double span = 0;
        for (const MapBox& box : boxes) {
            turns.push_back(box.is_empty() ? 0 : -turn * std::floor((box.low.x - westmost.low.x + 0.25) / turn));
            span = std::max(span, box.high.x + turns.back() - westmost.low.x);
        }
        if (span > shortest - 2) continue;
        shortest = span;
        best = std::move(turns);
    }
    return best;
}

// Moves the sheet's corner to that of its tiles. It is copied from the tiles that have it, since they were given the
// whole's to the last bit when it was cut.
void close_sheet(Sheet& sheet, const std::vector<MapGrid>& grids) {
    std::vector<MapBox> rims;
    rims.reserve(sheet.tiles.size());
    for (const Sheet::Tile& tile : sheet.tiles) rims.push_back(rim_of(tile.window));
    const std::vector<double> turns = gathering_turns(rims, sheet.turn);
    MapBox all;
    for (std::size_t i = 0; i < rims.size(); ++i) {
        sheet.tiles[i].window.left += std::llround(turns[i]);
        all = union_of(all, rim_of(sheet.tiles[i].window));
    }
    const Window whole = samples_in(all);
    sheet.extent = part_of(sheet.extent.grid, whole);
    std::array<double, 6>& t = sheet.extent.grid.transform;
    const bool is_upright = t[2] == 0 && t[4] == 0;
    bool has_corner = false;
    for (std::size_t i = 0; i < rims.size(); ++i) {
        Window& window = sheet.tiles[i].window;
        window.left -= whole.left;
        window.top -= whole.top;
        const std::array<double, 6>& own = grids[i].transform;
        if (turns[i] != 0 || has_corner) continue;
        has_corner = window.left == 0 && window.top == 0;
        if (window.left == 0 && (is_upright || window.top == 0)) std::copy_n(own.begin(), 3, t.begin());
        if (window.top == 0 && (is_upright || window.left == 0)) std::copy_n(own.begin() + 3, 3, t.begin() + 3);
    }
}

}  // namespace

std::optional<Window> aligned_window(const MapExtent& extent, const MapGrid& grid, Projections& projections) {
    // In samples. Text formats round their corners and cells.
    constexpr double alignment_slack = 0.02;
    if (!projections.are_same(extent.grid.crs, grid.crs)) return std::nullopt;
    const auto moved = [&](const glm::dvec2& point) { return on_grid(grid, on_map(extent.grid, point)) - point; };
    const glm::dvec2 offset = glm::round(moved({0, 0}));
    for (const glm::dvec2& corner : MapPoints{{0, 0}, {extent.columns, 0}, {0, extent.rows}}) {
        if (!(glm::distance(moved(corner), offset) <= alignment_slack) || glm::length(offset) > 1e12)
            return std::nullopt;
    }
    return Window{std::llround(offset.x), std::llround(offset.y), extent.columns, extent.rows};
}

Mosaic::Mosaic(const std::vector<std::filesystem::path>& files, const ReadOptions& options, Projections& projections)
    : options_(options), projections_(projections), name_(path_text(files.front())), is_one_file_(files.size() == 1) {
    if (!is_one_file_) name_ += fmt::format(" and {} more", files.size() - 1);
    std::vector<std::vector<MapGrid>> grids;
    // All are read before any is judged, so that a mistyped name is the first to be reported.
    std::vector<RasterHeader> headers;
    headers.reserve(files.size());
    for (const std::filesystem::path& file : files) {
        headers.push_back(read_header(file, options));
        if (is_one_file_ || headers.back().georeference) continue;
        // After a first file that is no survey, the others are stray words of the command.
        const bool is_first = headers.size() == 1;
        throw Error(
            fmt::format("{}: it does not say where it lies, so it cannot be part of a mosaic with {}; give it a world "
                        "file, or bake the files one by one with terrabake batch",
                        path_text(file), path_text(files[is_first ? 1 : 0])),
            is_first ? Error::Kind::usage : Error::Kind::failure);
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
        const std::filesystem::path& file = files[i];
        const RasterHeader& header = headers[i];
        is_survey_ = header.georeference.has_value();
        const MapExtent extent{header.georeference.value_or(pixel_grid()), header.columns, header.rows};
        if (!sheets_.empty() && !projections.are_same(extent.grid.crs, sheets_[0].extent.grid.crs)) {
            const MapExtent& first = sheets_[0].extent;
            if (!projections.is_on_earth(extent.grid.crs) || !projections.is_on_earth(first.grid.crs)) {
                throw Error(fmt::format(
                    "{}: it lies at {}, and {} at {}, which are on no one map; give each its coordinate system in a "
                    ".prj",
                    path_text(file), projections.whereabouts(extent.grid, rim_of(extent).grown(0.5)),
                    path_text(files.front()), projections.whereabouts(first.grid, rim_of(first).grown(0.5))));
            }
        }
        const std::optional<Window> window =
            sheets_.empty() ? std::nullopt : aligned_window(extent, sheets_.back().extent.grid, projections);
        if (!window) {
            sheets_.push_back({extent, projections.turn_of(extent.grid)});
            grids.emplace_back();
        }
        sheets_.back().tiles.push_back({file, window.value_or(Window{0, 0, extent.columns, extent.rows})});
        grids.back().push_back(extent.grid);
    }
    for (std::size_t i = 0; i < sheets_.size(); ++i) close_sheet(sheets_[i], grids[i]);
}

MapBox Mosaic::box_on(const MapGrid& grid) const {
    std::vector<MapBox> boxes;
    boxes.reserve(sheets_.size());
    for (const Sheet& sheet : sheets_)
        boxes.push_back(projections_.box_on(grid, sheet.extent.grid, rim_of(sheet.extent)));
    const std::vector<double> turns = gathering_turns(boxes, projections_.turn_of(grid));
    MapBox all;
    for (std::size_t i = 0; i < boxes.size(); ++i) all = union_of(all, boxes[i].moved({turns[i], 0}));
    return all;
}

void Mosaic::check_closeness(const MapGrid& grid) const {
    struct Lying {
        const Sheet* sheet;
        const Sheet::Tile* tile;
        MapBox box;
    };
    if (is_one_file_) return;
    const MapBox all = box_on(grid);
    std::vector<Lying> tiles;
    double end_to_end = 0;
    for (const Sheet& sheet : sheets_) {
        for (const Sheet::Tile& tile : sheet.tiles) {
            const MapBox box = projections_.box_on(grid, sheet.extent.grid, rim_of(tile.window).grown(0.5));
            tiles.push_back(
                {&sheet, &tile, box.moved({turns_toward(box, all.centre().x, projections_.turn_of(grid)), 0})});
            end_to_end += box.is_empty() ? NAN : glm::length(box.size());
        }
    }
    // Tiles that touch never span more than their diagonals laid end to end. The factor leaves room for gaps of sea.
    if (glm::length(all.size()) <= 2 * end_to_end) return;
    const Lying& farthest = *std::ranges::max_element(tiles, {}, [&](const Lying& lying) {
        return lying.box.is_empty() ? HUGE_VAL : glm::distance(lying.box.centre(), tiles[0].box.centre());
    });
    const auto place_of = [&](const Lying& lying) {
        return projections_.whereabouts(lying.sheet->extent.grid, rim_of(lying.tile->window).grown(0.5));
    };
    throw Error(fmt::format(
        "{}: it lies at {}, too far for one model from {} at {}; bake them apart, or choose with --crop",
        path_text(farthest.tile->path), place_of(farthest), path_text(tiles[0].tile->path), place_of(tiles[0])));
}

}  // namespace terrabake
