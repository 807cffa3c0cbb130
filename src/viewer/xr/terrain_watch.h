// Chooses which terrain the headset shows, while files come and go.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake::xr {

struct TerrainNews {
    std::optional<Terrain> terrain;     ///< One to show from now on.
    std::vector<std::string> problems;  ///< Files that were passed over, each told once.
};

/// The terrain to show is the last to have arrived whole. Its checksums prove that, so an uploader need do nothing
/// special, and a file that is half written or damaged leaves the earlier terrain showing.
class TerrainWatch {
public:
    /// `source` is a folder of .tbk files, or one file. `sample`, unless empty, stands in while it has none.
    TerrainWatch(std::filesystem::path source, std::filesystem::path sample);

    /// Looks once, and reads a file if it has to. Call it about twice a second, away from the frame loop.
    TerrainNews poll();

private:
    struct Sighting {
        std::filesystem::file_time_type written;
        std::uintmax_t bytes = 0;
        /// The poll that first saw the file like this. It outranks the date, which a copied file brings with it.
        int arrived = 0;
        std::optional<int> failed;  ///< The last poll that could not read it.
    };

    void survey();
    std::vector<std::filesystem::path> newest_first() const;

    std::filesystem::path source_;
    std::filesystem::path sample_;
    std::map<std::filesystem::path, Sighting> sightings_;
    std::filesystem::path shown_;
    int shown_arrived_ = 0;
    int polls_ = 0;
};

}  // namespace terrabake::xr
