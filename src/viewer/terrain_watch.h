// Chooses which terrain the viewer shows, while files come and go.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "terrabake/world.h"
#include "viewer/file_watch.h"

namespace terrabake::viewer {

struct TerrainNews {
    std::optional<World> world;                ///< One to show from now on,
    std::filesystem::path file;                ///< and where it came from.
    std::vector<std::string> problems;         ///< Files that were passed over, told once for each change.
    std::vector<std::filesystem::path> files;  ///< All that are not known to be bad, in order of name.
};

using ReadTerrain = std::function<World(const std::filesystem::path&)>;

/// The terrain to show is the last to have arrived whole, or to have been chosen. Its checksums prove it whole, so a
/// writer need do nothing special, and a file that is half written or damaged leaves the earlier terrain showing.
class TerrainWatch {
public:
    /// `source` is a folder of .tbk files, or one file. `sample`, unless empty, comes after all of those.
    /// By default `read` opens the file, which of a world reads only the root.
    explicit TerrainWatch(std::filesystem::path source, std::filesystem::path sample = {}, ReadTerrain read = {});

    /// The files that it would try, whether or not they can be read.
    std::vector<std::filesystem::path> candidates() const;

    /// Puts one of them first, until another arrives.
    void choose(const std::filesystem::path& file);

    /// Looks once, and reads a file if it has to. Call it a few times a second.
    TerrainNews poll();

private:
    struct Sighting {
        FileWatch watch;
        /// When it came, changed or was chosen, in turns. It outranks the date, which a copied file brings with it.
        int turn = 0;
        bool is_unread = true;
        int polls_until_retry = 0;  ///< Zero unless it could not be read.
    };

    void survey();
    std::vector<std::filesystem::path> newest_first() const;
    void try_to_read(const std::filesystem::path& file, TerrainNews& news);

    std::filesystem::path source_;
    std::filesystem::path sample_;
    ReadTerrain read_;
    std::map<std::filesystem::path, Sighting> sightings_;
    std::filesystem::path shown_;
    int turn_ = 0;
};

}  // namespace terrabake::viewer
