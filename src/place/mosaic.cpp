#include "place/mosaic.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "core/file_bytes.h"
#include "place/warp_heights.h"
#include "read/raster.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// In samples. Text formats round their corners and cells.
constexpr double alignment_slack = 0.02;

// Where an extent lies on a grid, if their samples coincide.
std::optional<Window> aligned_window(const MapExtent& extent, const MapGrid& grid, Projections& projections) {
    if (!projections.are_same(extent.grid.crs, grid.crs)) return std::nullopt;
    const auto moved = [&](const glm::dvec2& point) { return on_grid(grid, on_map(extent.grid, point)) - point; };
    const glm::dvec2 offset = glm::round(moved({0, 0}));
    for (const glm::dvec2& corner : MapPoints{{0, 0}, {extent.columns, 0}, {0, extent.rows}}) {
        if (!(glm::distance(moved(corner), offset) <= alignment_slack) || glm::length(offset) > 1e12)
            return std::nullopt;
    }
    return Window{std::llround(offset.x), std::llround(offset.y), extent.columns, extent.rows};
}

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

// Lays `part` with its first sample at `at`. The first part also tells what kind of source it all is.
void lay_on(std::optional<Source>& whole, Source part, const Window& at, const Window& size) {
    const Heightfield heights = std::exchange(part.field, {});
    if (!whole) {
        whole = part;
        whole->field = blank_window(size);
        std::ranges::fill(whole->field.heights, NAN);
    }
    const auto factor = static_cast<float>(part.metres_per_value / whole->metres_per_value);
    if (part.level != whole->level || factor != 1) whole->level = 0;
    for (int row = 0; row < heights.rows; ++row) {
        float* out = &whole->field.at(static_cast<int>(at.left), static_cast<int>(at.top) + row);
        for (int column = 0; column < heights.columns; ++column) {
            const float height = heights.at(column, row) * factor;
            out[column] = std::isnan(height) ? out[column] : height;
        }
    }
}

// Spares a copy of what may be the only part.
void add_part(std::optional<Source>& whole, Source part, const Window& at, const Window& size) {
    if (!whole && at.columns == size.columns && at.rows == size.rows) {
        whole = std::move(part);
    } else {
        lay_on(whole, std::move(part), at, size);
    }
}

}  // namespace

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

Source Mosaic::read_tile(const Sheet::Tile& tile, const Window& window, Remarks& remarks) const {
    ReadOptions options = options_;
    options.window = window;
    Remarks own;
    Source source = read_source(tile.path, options, own);
    for (std::string& warning : own.warnings) {
        // One that every tile has is said once, of the first.
        if (std::ranges::any_of(remarks.warnings, [&](const std::string& said) { return said.ends_with(warning); }))
            continue;
        remarks.warnings.push_back(is_one_file_ ? warning : fmt::format("in {}, {}", path_text(tile.path), warning));
    }
    for (Inference& inference : own.inferences) {
        // The ground is measured again for the whole.
        if (inference.key == "latitude" || inference.key == "projection_scale") continue;
        if (std::ranges::count(remarks.inferences, inference.key, &Inference::key) == 0) {
            remarks.inferences.push_back(std::move(inference));
        }
    }
    return source;
}

std::optional<Source> Mosaic::read_sheet(const Sheet& sheet, const Window& window, Remarks& remarks) const {
    std::optional<Source> whole;
    for (const Sheet::Tile& tile : sheet.tiles) {
        const double nearest = turns_toward(rim_of(tile.window), rim_of(window).centre().x, sheet.turn);
        for (const int further : {-1, 1, 0}) {
            if (further != 0 && sheet.turn == 0) continue;
            Window lying = tile.window;
            lying.left += std::llround(nearest + further * sheet.turn);
            const Window part = overlap_of(lying, window);
            if (part.columns == 0) continue;
            add_part(whole,
                     read_tile(tile, {part.left - lying.left, part.top - lying.top, part.columns, part.rows}, remarks),
                     {part.left - window.left, part.top - window.top, part.columns, part.rows}, window);
        }
    }
    return whole;
}

std::optional<Source> Mosaic::read(const MapExtent& target, Remarks& remarks) const {
    const Window all{0, 0, target.columns, target.rows};
    std::optional<Source> whole;
    for (const Sheet& sheet : sheets_) {
        if (const std::optional<Window> window = aligned_window(target, sheet.extent.grid, projections_)) {
            if (std::optional<Source> part = read_sheet(sheet, *window, remarks))
                add_part(whole, std::move(*part), all, all);
            continue;
        }
        // Only the part of the target that the sheet covers is warped, so that many small sheets cost no more than one.
        const MapBox needed = meeting(projections_.box_on(sheet.extent.grid, target.grid, rim_of(target)).grown(2),
                                      rim_of(sheet.extent).grown(0.5), sheet.turn);
        MapBox covered = projections_.box_on(target.grid, sheet.extent.grid, needed);
        covered =
            covered.moved({turns_toward(covered, rim_of(target).centre().x, projections_.turn_of(target.grid)), 0});
        const Window at = overlap_of(samples_in(covered.grown(2 + 0.01 * glm::length(covered.size()))), all);
        if (at.columns == 0) continue;
        std::optional<Source> part =
            warp_heights(part_of(target.grid, at), sheet.extent, projections_,
                         [&](const Window& window) { return read_sheet(sheet, window, remarks); });
        if (part) add_part(whole, std::move(*part), at, all);
    }
    return whole;
}

}  // namespace terrabake
