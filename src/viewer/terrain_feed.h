// Runs a TerrainWatch on another thread. Reading a file takes many frames, and a late frame makes a hologram shake.
#pragma once

#include <chrono>
#include <filesystem>
#include <future>
#include <optional>

#include "viewer/terrain_watch.h"

namespace terrabake::viewer {

class TerrainFeed {
public:
    /// Starts the first look at once.
    explicit TerrainFeed(TerrainWatch watch);

    /// What the last look found, once. It never waits.
    std::optional<TerrainNews> advance();

    /// Waits for the first look. Throws its problem as an Error if it found no terrain.
    World wait_for_first();

    void choose(const std::filesystem::path& file) { choice_ = file; }

    /// Whether the news that answers the last choice is still to come.
    bool is_choosing() const { return choice_ || look_has_choice_; }

private:
    void look();
    TerrainNews take();

    TerrainWatch watch_;
    std::optional<std::filesystem::path> choice_;
    bool look_has_choice_ = false;
    bool is_first_look_ = true;
    std::chrono::steady_clock::time_point next_look_;
    std::future<TerrainNews> news_;
};

}  // namespace terrabake::viewer
