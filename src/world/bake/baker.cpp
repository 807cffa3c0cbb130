#include "world/bake/baker.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "world/bake/jobs.h"

namespace terrabake::world {

template <class Work>
auto Baker::timed(double TileSeconds::*stage, Work work) {
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    const std::lock_guard lock(mutex_);
    seconds_.*stage += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

Baker::Baker(Plan& plan, Remarks& remarks)
    : plan_(plan),
      first_block_level_(std::max(plan.block_level(), 1U)),
      blocks_(plan.footprint().tiles_within({}, plan.block_level())) {
    for (std::uint32_t level = 0; level < first_block_level_; ++level) {
        for (const TileKey& key : plan.footprint().tiles_within({}, level)) upper_.push_back({key});
    }
    run_jobs(upper_.size(), [&](std::size_t i) {
        UpperTile& tile = upper_[i];
        MeshResult mesh = plan.mesh(tile.key, plan.field_of(tile.key));
        tile.gauge.emplace(mesh.mesh, plan.tree().box_of(tile.key));
        tile.terrain = plan.pack(tile.key, std::move(mesh));
    });
    plan.dresser().dress_root(upper_.front().terrain, remarks);
}

std::vector<TileKey> Baker::tiles_of(std::uint32_t unit) const {
    if (unit < upper_.size()) return {upper_[unit].key};
    std::vector<TileKey> keys;
    for (std::uint32_t level = first_block_level_; level <= plan_.tree().finest(); ++level) {
        std::ranges::copy(plan_.footprint().tiles_within(blocks_[unit - upper_.size()], level),
                          std::back_inserter(keys));
    }
    return keys;
}

TileSeconds Baker::bake(Journal& journal, std::size_t blocks_at_once, const Progress& progress) {
    std::vector<std::uint32_t> due_tiles;
    std::vector<std::uint32_t> due_blocks;
    std::size_t done = 0;
    std::size_t total = 0;
    for (std::uint32_t unit = 0; unit < unit_count(); ++unit) {
        if (!journal.head().owns(unit)) continue;
        const std::size_t tiles = tiles_of(unit).size();
        total += tiles;
        if (journal.finished().contains(unit)) {
            done += tiles;
        } else {
            (unit < upper_.size() ? due_tiles : due_blocks).push_back(unit);
        }
    }
    progress(done, total);
    count_tile_ = [&] { progress(++done, total); };
    run_jobs(due_tiles.size(), [&](std::size_t i) {
        UpperTile& tile = upper_[due_tiles[i]];
        finish_tile(tile.key, std::move(tile.terrain), plan_.upper_levels(), due_tiles[i], journal);
        journal.finish_unit(due_tiles[i], {});
    });
    for (UpperTile& tile : upper_) tile.terrain = {};
    run_jobs(
        due_blocks.size(), [&](std::size_t i) { bake_block(due_blocks[i], journal); }, blocks_at_once);
    return seconds_;
}

void Baker::bake_block(std::uint32_t unit, Journal& journal) {
    const TileKey block = blocks_[unit - upper_.size()];
    const Pyramid samples = timed(&TileSeconds::read, [&] { return plan_.read(block); });
    std::vector<Finding> findings;
    for (std::uint32_t level = 0; level < first_block_level_; ++level) findings.push_back({ancestor_of(block, level)});
    for (const TileKey& key : tiles_of(unit)) findings.push_back({key});
    run_jobs(findings.size(), [&](std::size_t i) {
        auto& [key, errors] = findings[i];
        if (key.level >= first_block_level_) {
            errors = bake_tile(key, samples, unit, journal);
        } else {
            const Gauge& gauge = *std::ranges::lower_bound(upper_, key, KeyOrder(), &UpperTile::key)->gauge;
            errors =
                timed(&TileSeconds::pack, [&] { return gauge.measure(samples.at(1), plan_.tree().box_of(block)); });
        }
    });
    journal.finish_unit(unit, std::move(findings));
}

Errors Baker::bake_tile(const TileKey& key, const Pyramid& samples, std::uint32_t unit, Journal& journal) {
    const Quadtree& tree = plan_.tree();
    MeshResult mesh = timed(&TileSeconds::mesh, [&] {
        return plan_.mesh(key, tile_field(tree, key, samples.at(tree.stride(key.level)), plan_.cell_size()));
    });
    const SampleBox box = tree.box_of(key);
    const Errors errors = timed(&TileSeconds::pack, [&] { return Gauge(mesh.mesh, box).measure(samples.at(1), box); });
    finish_tile(key, timed(&TileSeconds::pack, [&] { return plan_.pack(key, std::move(mesh)); }), samples, unit,
                journal);
    return errors;
}

void Baker::finish_tile(const TileKey& key, Terrain tile, const Pyramid& samples, std::uint32_t unit,
                        Journal& journal) {
    Terrain dressed = timed(&TileSeconds::dress, [&] {
        if (key.level > 0) plan_.dresser().dress(tile, key, samples.at(plan_.tree().stride(key.level)));
        return std::move(tile);
    });
    journal.add_tile(unit, timed(&TileSeconds::encode, [&] { return encode_tile(key, std::move(dressed)); }));
    const std::lock_guard lock(mutex_);
    count_tile_();
}

}  // namespace terrabake::world
