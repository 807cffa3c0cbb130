// The terrains that a headset can show, and which of them it does. They outlive a session.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/terrain_feed.h"

namespace terrabake::xr {

/// Takes one line for the console or the app's log.
using Log = std::function<void(std::string_view)>;

class Terrains {
public:
    /// As for TerrainWatch. Throws Error at once where there is no file at all.
    Terrains(const std::filesystem::path& source, const std::filesystem::path& sample, Log log,
             const viewer::ReadTerrain& read = {});

    /// Call once a frame. It never waits, and throws Error if the first look finds nothing that it can read.
    void advance();

    /// Null until the first has been read.
    const std::shared_ptr<const World>& current() const { return current_; }
    std::string current_name() const;
    bool is_loading() const { return !current_ || feed_.is_choosing(); }

    /// Asks for the next by name, or with -1 for the one before.
    void step(int direction);

    // These tell of the one that was asked for, as soon as it is.
    std::string name() const;
    std::size_t index() const;
    std::size_t count() const { return files_.size(); }

private:
    Log log_;
    viewer::TerrainFeed feed_;
    std::shared_ptr<const World> current_;
    std::filesystem::path current_file_;
    std::filesystem::path chosen_file_;
    std::vector<std::filesystem::path> files_;
};

}  // namespace terrabake::xr
