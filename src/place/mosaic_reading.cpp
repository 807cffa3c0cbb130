// A mosaic's heights, into memory or into a store.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <memory>
#include <utility>

#include "core/file_bytes.h"
#include "field/field_store.h"
#include "place/mosaic.h"
#include "place/spooler.h"
#include "place/warp_heights.h"
#include "read/raster.h"

namespace terrabake {
namespace {

// The first part tells what kind of source it all is. Returns what takes this part's heights to that one's unit.
float join_kinds(std::optional<Source>& whole, const Source& part) {
    if (!whole) whole = part;
    const auto factor = static_cast<float>(part.metres_per_value / whole->metres_per_value);
    if (part.level != whole->level || factor != 1) whole->level = 0;
    return factor;
}

// Lays `part` with its first sample at `at`.
void add_part(std::optional<Source>& whole, Source part, const Window& at, const Window& size) {
    // Spares a copy of what may be the only part.
    if (!whole && at.columns == size.columns && at.rows == size.rows) {
        whole = std::move(part);
        return;
    }
    const Heightfield heights = std::exchange(part.field, {});
    const float factor = join_kinds(whole, part);
    if (whole->field.heights.empty()) {
        check_window_size(size);
        whole->field = field_for(size, NAN);
    }
    for (int row = 0; row < heights.rows; ++row) {
        float* out = &whole->field.at(static_cast<int>(at.left), static_cast<int>(at.top) + row);
        for (int column = 0; column < heights.columns; ++column) {
            const float height = heights.at(column, row) * factor;
            out[column] = std::isnan(height) ? out[column] : height;
        }
    }
}

std::shared_ptr<FieldStore> store_for(const Window& window, const Workspace& workspace) {
    check_world_size(std::max<std::int64_t>(window.columns, 2), std::max<std::int64_t>(window.rows, 2));
    return std::make_shared<FieldStore>(static_cast<int>(window.columns), static_cast<int>(window.rows), workspace);
}

}  // namespace

std::vector<Mosaic::Part> Mosaic::parts_of(const Sheet& sheet, const Window& window) const {
    std::vector<Part> parts;
    for (const Sheet::Tile& tile : sheet.tiles) {
        const double nearest = turns_toward(rim_of(tile.window), rim_of(window).centre().x, sheet.turn);
        for (const int further : {-1, 1, 0}) {
            if (further != 0 && sheet.turn == 0) continue;
            const Window lying = tile.window.moved(std::llround(nearest + further * sheet.turn), 0);
            const Window shared = overlap_of(lying, window);
            if (shared.columns == 0) continue;
            parts.push_back({&tile, options_, shared.within(window)});
            parts.back().options.window = shared.within(lying);
        }
    }
    return parts;
}

// Only this part of the target is warped, so that many small sheets cost no more than one.
Window Mosaic::covered_by(const Sheet& sheet, const MapExtent& target) const {
    const MapBox needed = meeting(projections_.box_on(sheet.extent.grid, target.grid, rim_of(target)).grown(2),
                                  rim_of(sheet.extent).grown(0.5), sheet.turn);
    MapBox covered = projections_.box_on(target.grid, sheet.extent.grid, needed);
    covered = covered.moved({turns_toward(covered, rim_of(target).centre().x, projections_.turn_of(target.grid)), 0});
    return overlap_of(samples_in(covered.grown(2 + 0.01 * glm::length(covered.size()))),
                      {0, 0, target.columns, target.rows});
}

void Mosaic::add_remarks(const Sheet::Tile& tile, Remarks own, Remarks& remarks) const {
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
}

std::optional<Source> Mosaic::read_sheet(const Sheet& sheet, const Window& window, Remarks& remarks) const {
    std::optional<Source> whole;
    for (const Part& part : parts_of(sheet, window)) {
        Remarks own;
        add_part(whole, read_source(part.tile->path, part.options, own), part.at, window);
        add_remarks(*part.tile, std::move(own), remarks);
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
        const Window at = covered_by(sheet, target);
        if (at.columns == 0) continue;
        const HeightWarp warp(part_of(target.grid, at), sheet.extent, projections_);
        std::optional<Source> part = read_sheet(sheet, warp.needed(), remarks);
        if (!part) continue;
        part->field = warp.read(lazy_view(part->field), at.within(at));
        part->level = 0;
        add_part(whole, std::move(*part), at, all);
    }
    return whole;
}

void Mosaic::store_sheet(const Sheet& sheet, const Window& window, FieldStore& store, std::optional<Source>& whole,
                         Remarks& remarks) const {
    const std::vector<Part> parts = parts_of(sheet, window);
    std::int64_t samples = 0;
    for (const Part& part : parts) samples += part.at.samples();
    std::vector<Remarks> own(parts.size());
    Spooler spooler(store, samples);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const OpenRaster file = open_raster(parts[i].tile->path, parts[i].options, own[i]);
        spooler.add(file, parts[i].at, join_kinds(whole, file.source), own[i]);
    }
    spooler.finish();
    for (std::size_t i = 0; i < parts.size(); ++i) add_remarks(*parts[i].tile, std::move(own[i]), remarks);
}

std::optional<LazySource> Mosaic::store(const MapExtent& target, const Workspace& workspace, Remarks& remarks) const {
    const std::shared_ptr<FieldStore> all = store_for({0, 0, target.columns, target.rows}, workspace);
    std::optional<Source> whole;
    for (const Sheet& sheet : sheets_) {
        if (const std::optional<Window> window = aligned_window(target, sheet.extent.grid, projections_)) {
            store_sheet(sheet, *window, *all, whole, remarks);
            continue;
        }
        const Window at = covered_by(sheet, target);
        if (at.columns == 0) continue;
        const HeightWarp warp(part_of(target.grid, at), sheet.extent, projections_);
        const std::shared_ptr<FieldStore> own = store_for(warp.needed(), workspace);
        std::optional<Source> part;
        store_sheet(sheet, warp.needed(), *own, part, remarks);
        if (!part) continue;
        part->level = 0;
        const float factor = join_kinds(whole, *part);
        const LazyField heights = field_of(own);
        const LazyField warped{
            .columns = static_cast<int>(at.columns), .rows = static_cast<int>(at.rows), .workspace = workspace};
        for_each_piece(warped, "Reprojecting", [&](const Window& piece) {
            Heightfield field = warp.read(heights, piece);
            for (float& height : field.heights) height *= factor;
            all->lay(field, piece.moved(at.left, at.top));
        });
    }
    if (!whole) return std::nullopt;
    whole->field = {static_cast<int>(target.columns), static_cast<int>(target.rows)};
    return LazySource{std::move(*whole), field_of(all)};
}

}  // namespace terrabake
