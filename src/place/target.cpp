#include "place/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "core/file_bytes.h"
#include "core/limits.h"
#include "core/maths.h"
#include "core/units.h"
#include "place/vectors.h"
#include "read/coordinate_system.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

const char* flag_of_part(const RegionOptions& options) {
    return options.crop ? "--crop" : options.around ? "--around" : options.window ? "--window" : "--outline";
}

MapBox degrees_of_crop(const std::array<double, 4>& crop) {
    const auto [west, south, east, north] = crop;
    return {{west, south}, {east > west ? east : east + 360, north}};
}

class TargetChoice {
public:
    TargetChoice(const Mosaic& mosaic, const RegionOptions& options, Projections& projections)
        : mosaic_(mosaic), options_(options), projections_(projections) {}

    Target choose(const limits::GridLimit& limit, Remarks& remarks) {
        const std::vector<const Sheet*> sheets = sheets_by_fineness();
        if (sheets.empty()) refuse_empty_part(mosaic_, options_, projections_);
        if (!options_.crop && !options_.around && !options_.outline) mosaic_.check_closeness(sheets[0]->extent.grid);
        MapExtent finest;
        for (const Sheet* sheet : sheets) {
            Remarks own;
            Target target = on_grid_of(*sheet, own);
            if (sheet == sheets[0]) finest = target.wanted;
            if (!limit.admits(static_cast<double>(target.wanted.columns), static_cast<double>(target.wanted.rows)))
                continue;
            remarks.warnings.insert(remarks.warnings.end(), own.warnings.begin(), own.warnings.end());
            if (sheet == sheets[0]) return target;
            remarks.warnings.push_back(
                fmt::format("at the spacing of {} it would be past the limit on samples, so it has that of {}; --crop "
                            "keeps a part fine",
                            path_text(sheets[0]->tiles[0].path), path_text(sheet->tiles[0].path)));
            return target;
        }
        throw Error(fmt::format(
            "{}: {} x {} samples are past the limit of {} in all and {} on a side; take a smaller part with --crop, "
            "--around or --window{}",
            mosaic_.name(), finest.columns, finest.rows, limit.samples, limit.side,
            limit.samples < limits::world_samples ? ", or bake a world with --lod" : ""));
    }

private:
    // Of --crop or --around. Nothing if neither is given.
    std::optional<MapBox> asked_on(const MapGrid& grid) {
        if (options_.crop) return projections_.box_on(grid, degrees_grid(), degrees_of_crop(*options_.crop));
        if (!options_.around) return std::nullopt;
        const glm::dvec2 centre((*options_.around)[1], (*options_.around)[0]);
        const glm::dvec2 middle = transformed(projections_.between(degrees_grid(), grid, centre), {centre})[0];
        if (!is_finite(middle)) return MapBox{};
        // The square is upright on the grid, and measured as the model will be. Half a cell more gives the nearest
        // samples.
        Remarks unheard;
        MapGrid there = grid;
        there.transform[0] = on_map(grid, middle - 1.0).x;
        there.transform[3] = on_map(grid, middle - 1.0).y;
        const glm::dvec2 reach = *options_.radius / ground_size(there, 2, 2, unheard) + 0.49;
        return MapBox{middle - reach, middle + reach};
    }

    // The first of each spacing among those that the part touches. Spacings that differ by a hair count as one.
    std::vector<const Sheet*> sheets_by_fineness() {
        std::vector<const Sheet*> sheets;
        for (const Sheet& sheet : mosaic_.sheets()) {
            const std::optional<MapBox> asked = asked_on(sheet.extent.grid);
            if (!asked || !meeting(*asked, rim_of(sheet.extent), sheet.turn).is_empty()) sheets.push_back(&sheet);
        }
        if (sheets.size() < 2) return sheets;
        const MapExtent& first = sheets[0]->extent;
        std::vector<std::pair<double, const Sheet*>> ranked;
        for (const Sheet* sheet : sheets) {
            const double area = cell_area(first.grid, sheet->extent.grid, middle_of(*sheet));
            ranked.emplace_back(area > 0 ? std::round(10 * maths::log2(area)) : HUGE_VAL, sheet);
        }
        std::ranges::sort(ranked);
        sheets.clear();
        for (std::size_t i = 0; i < ranked.size(); ++i) {
            if (i == 0 || ranked[i].first != ranked[i - 1].first) sheets.push_back(ranked[i].second);
        }
        return sheets;
    }

    glm::dvec2 middle_of(const Sheet& sheet) {
        const std::optional<MapBox> asked = asked_on(sheet.extent.grid);
        return (asked ? meeting(*asked, rim_of(sheet.extent), sheet.turn) : rim_of(sheet.extent)).centre();
    }

    // Of a cell of `from` at `point`, on `to`.
    double cell_area(const MapGrid& to, const MapGrid& from, const glm::dvec2& point) {
        const MapPoints corners = transformed(projections_.between(from, to, point),
                                              {point, point + glm::dvec2(1, 0), point + glm::dvec2(0, 1)});
        const glm::dvec2 along = corners[1] - corners[0];
        const glm::dvec2 down = corners[2] - corners[0];
        return std::abs(along.x * down.y - along.y * down.x);
    }

    // What the crop and the outline leave of the data, on a grid.
    MapBox part_on(const MapGrid& grid, MapBox box, Remarks& remarks) {
        const double turn = projections_.turn_of(grid);
        const auto cut_to = [&](const MapBox& asked, const std::string& what) {
            box = meeting(asked, box, turn);
            if (box.is_empty()) refuse_empty_part(mosaic_, options_, projections_);
            const glm::dvec2 lost = asked.size() - box.size();
            if (std::max(lost.x, lost.y) <= 3 || what.empty()) return;
            remarks.warnings.push_back(fmt::format("{} reaches beyond the data, so the model has only {}", what,
                                                   projections_.whereabouts(grid, box)));
        };
        const std::optional<MapBox> asked = asked_on(grid);
        if (asked) cut_to(*asked, flag_of_part(options_));
        if (options_.outline) {
            // Nearly a cell more, so that the samples hold all of it.
            const Window window = samples_in(box.grown(0.99));
            const Source::Kind kind = mosaic_.is_survey() ? Source::Kind::survey : Source::Kind::image;
            const MapBox outline = outline_box(*options_.outline, part_of(grid, window), kind);
            cut_to(outline.moved({window.left, window.top}).grown(0.99), asked || options_.window ? "" : "the outline");
        }
        return box;
    }

    Target on_grid_of(const Sheet& sheet, Remarks& remarks) {
        const MapGrid& grid = sheet.extent.grid;
        const Window whole = samples_in(mosaic_.box_on(grid).grown(0.49));
        Window given = whole;
        if (options_.window) {
            given = checked_window(*options_.window, part_of(grid, whole), mosaic_.name());
            given.left += whole.left;
            given.top += whole.top;
        }

        const bool is_reprojected =
            !options_.crs.empty() && (is_local() || !projections_.are_same(options_.crs, grid.crs));
        Remarks unheard;
        const MapBox part = part_on(grid, rim_of(given), is_reprojected ? unheard : remarks);
        const MapExtent wanted = is_reprojected ? reprojected(grid, part, remarks) : part_of(grid, samples_in(part));
        if (wanted.columns < 2 || wanted.rows < 2) {
            throw Error(fmt::format(
                "{}: {} holds {} x {} of its samples, and a terrain needs 2 on each side; take a larger part",
                mosaic_.name(), flag_of_part(options_), wanted.columns, wanted.rows));
        }
        return {wanted, part_of(grid, whole)};
    }

    bool is_local() const { return options_.crs == "local"; }

    MapExtent reprojected(const MapGrid& from, const MapBox& part, Remarks& remarks) {
        glm::dvec2 centre = transformed(projections_.between(from, degrees_grid(), part.centre()), {part.centre()})[0];
        if (options_.around) centre = {(*options_.around)[1], (*options_.around)[0]};
        const std::string crs = is_local() ? local_crs(centre) : options_.crs;
        const double cell = std::sqrt(cell_area(plain_grid(crs), from, part.centre()));
        if (!std::isnormal(cell)) {
            throw Error(fmt::format("{}: it lies at {}, where {} is not defined; give another, or --crs local",
                                    mosaic_.name(), projections_.whereabouts(from, part), options_.crs));
        }
        // A round spacing, with samples on its multiples, is the same on every machine.
        const double rounded = parse_number(fmt::format("{:.3g}", cell));
        const double step =
            options_.around && is_local() ? *options_.radius / std::ceil(*options_.radius / rounded) : rounded;
        const MapGrid grid{{-step / 2, step, 0, step / 2, 0, -step}, crs};

        // A part that is upright on the new grid reaches further than it did on the old.
        const MapBox wider = part.grown(glm::length(part.size()) / 4);
        const MapBox data = options_.window ? part : meeting(wider, mosaic_.box_on(from), projections_.turn_of(from));
        const MapBox box = part_on(grid, projections_.box_on(grid, from, data), remarks);
        if (box.size().x * box.size().y > 4 * (part.size().x + 2) * (part.size().y + 2)) {
            remarks.warnings.push_back(fmt::format(
                "--crs {} stretches parts of it far out of shape; take a smaller part with --crop", options_.crs));
        }
        return part_of(grid, samples_in(box));
    }

    const Mosaic& mosaic_;
    const RegionOptions& options_;
    Projections& projections_;
};

}  // namespace

Target choose_target(const Mosaic& mosaic, const RegionOptions& options, const limits::GridLimit& limit,
                     Projections& projections, Remarks& remarks) {
    const MapExtent& first = mosaic.sheets()[0].extent;
    if ((options.crop || options.around || !options.crs.empty()) && !projections.is_on_earth(first.grid.crs)) {
        throw Error(fmt::format("{}: it has no place on Earth for {}; {}give it a coordinate system in a .prj{}",
                                mosaic.name(), options.crop || options.around ? flag_of_part(options) : "--crs",
                                options.crop || options.around ? "take a part in samples with --window, or " : "",
                                mosaic.is_survey() ? "" : ", with a world file"));
    }
    return TargetChoice(mosaic, options, projections).choose(limit, remarks);
}

Window checked_window(const std::array<std::int64_t, 4>& window, const MapExtent& extent, const std::string& name) {
    const auto [left, top, columns, rows] = window;
    if (columns <= extent.columns - left && rows <= extent.rows - top) return {left, top, columns, rows};
    throw Error(fmt::format("{}: --window {},{},{},{} does not lie within its {} x {} samples; give one that does",
                            name, left, top, columns, rows, extent.columns, extent.rows));
}

void refuse_empty_part(const Mosaic& mosaic, const RegionOptions& options, Projections& projections) {
    const MapGrid& own = mosaic.sheets()[0].extent.grid;
    const MapGrid grid = mosaic.sheets().size() > 1 && projections.is_on_earth(own.crs)
                             ? MapGrid{{0, 1e-4, 0, 0, 0, -1e-4}, degrees_grid().crs}
                             : own;
    const char* order = options.crop ? " as west,south,east,north" : options.around ? " as latitude,longitude" : "";
    throw Error(fmt::format("{}: {} misses the data, which lies at {}; give a part of that{}", mosaic.name(),
                            flag_of_part(options), projections.whereabouts(grid, mosaic.box_on(grid)), order));
}

}  // namespace terrabake
