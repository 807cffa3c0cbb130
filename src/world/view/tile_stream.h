// Keeps the tiles of a world that some eyes need, within budgets. An ordinary terrain is a world whose root is all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "world/view/load_queue.h"
#include "world/view/tile_choice.h"
#include "world/view/tile_loader.h"

namespace terrabake {

/// The ground's share of all that a picture may take. The rest of the triangles is for the plants and the labels.
TileBudget ground_budget(const LoadedTile& root, std::size_t triangles, std::size_t bytes);

/// For one thread, which never reads the file itself.
class TileStream {
public:
    /// Shows the root, and has read no other tile.
    TileStream(World world, Staging staging, int loading_threads);

    /// For each frame, `seconds` after the last. It never waits.
    void update(const Outlook& outlook, const TileBudget& budget, double seconds);

    /// For a still picture: waits for the tiles that it needs, and shows them with no fade. The result depends on
    /// neither the threads nor their timing.
    void settle(const Outlook& outlook, const TileBudget& budget);

    const std::vector<ShownTile>& tiles() const { return shown_; }
    /// Those in view, the nearest to a point first.
    std::vector<ShownTile> tiles_in_view(const glm::dvec3& eye) const;
    const LoadedTile& root() const { return *loader_.root(); }
    const World& world() const { return loader_.world(); }

    /// Whether the last call left nothing to load or to fade.
    bool is_settled() const { return is_settled_; }

    /// Of the tiles in memory, as `LoadedTile::bytes` counts.
    std::size_t bytes() const;

    /// A line for each damaged tile that was met since the last call. Its parent goes on showing.
    std::vector<std::string> take_problems();

    /// As `Ground::height_at`, in the world, on the ground that shows.
    std::optional<double> height_at(double x, double z, double ceiling) const;

    /// The first point of ground or water that shows along a ray, or nothing if it meets the base first. It needs
    /// `Staging::rays`.
    std::optional<glm::dvec3> point_along(const glm::dvec3& origin, const glm::dvec3& direction) const;

private:
    void take_in(TileNode& node, std::shared_ptr<const LoadedTile> loaded);
    void take_arrivals();
    std::vector<TileNode*> choose(const Outlook& outlook, TileBudget budget, bool looks_round);
    void evict_down_to(std::size_t most_bytes);
    /// False if there is nothing to load.
    bool request_children(const std::vector<TileNode*>& parents, std::size_t most_bytes);

    TileLoader loader_;
    TileNode root_;
    std::uint64_t round_ = 0;
    bool is_settled_ = false;
    std::vector<ShownTile> shown_;
    std::vector<std::string> problems_;
    LoadQueue queue_;
};

}  // namespace terrabake
