// Bakes a world's tiles into a journal. A unit of work is a block with all the tiles in it, or one tile above them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "world/bake/journal.h"
#include "world/bake/measure.h"
#include "world/bake/plan.h"

namespace terrabake::world {

/// Summed over threads.
struct TileSeconds {
    double read = 0;
    double mesh = 0;
    double pack = 0;
    double dress = 0;
    double encode = 0;
};

class Baker {
public:
    /// Told of the tiles done and of all that there are, those of an earlier run included, by one thread at a time.
    using Progress = std::function<void(std::size_t done, std::size_t total)>;

    /// Meshes the levels above the blocks, which every block measures, and dresses the root.
    Baker(Plan& plan, Remarks& remarks);

    std::uint32_t unit_count() const { return static_cast<std::uint32_t>(upper_.size() + blocks_.size()); }

    /// Those of the journal's own units that it lacks.
    TileSeconds bake(Journal& journal, std::size_t blocks_at_once, const Progress& progress);

private:
    struct UpperTile {
        TileKey key;
        Terrain terrain;
        std::optional<Gauge> gauge;
    };

    std::vector<TileKey> tiles_of(std::uint32_t unit) const;
    void bake_block(std::uint32_t unit, Journal& journal);
    Errors bake_tile(const TileKey& key, const Pyramid& samples, std::uint32_t unit, Journal& journal);
    void finish_tile(const TileKey& key, Terrain tile, const Pyramid& samples, std::uint32_t unit, Journal& journal);

    template <class Work>
    auto timed(double TileSeconds::*stage, Work work);

    Plan& plan_;
    std::uint32_t first_block_level_;  ///< The root is never a block's, since the dresser needs it first.
    std::vector<UpperTile> upper_;     ///< In `KeyOrder`.
    std::vector<TileKey> blocks_;

    std::mutex mutex_;
    TileSeconds seconds_;
    std::function<void()> count_tile_;
};

}  // namespace terrabake::world
