// What `bake`, `info` and `batch` say of a terrain.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/remarks.h"
#include "terrabake/tbk.h"
#include "terrabake/world.h"

namespace terrabake {

struct SpeciesCount {
    std::string name;
    std::uint64_t instances = 0;
};

struct Figures {
    TbkSummary file;  ///< Zero where no .tbk was encoded.
    MeshKind mesh = MeshKind::adaptive;
    std::array<double, 3> size{};
    std::array<std::uint32_t, 2> grid{};
    std::uint64_t vertices = 0;         ///< Distinct points.
    std::uint64_t stored_vertices = 0;  ///< A point counts once for each chunk that has it.
    std::uint64_t triangles = 0;
    std::uint64_t strip_indices = 0;
    std::uint64_t chunks = 0;
    double height_step = 0;
    double max_error = 0;
    double rms_error = 0;
    bool error_is_estimate = false;
    std::vector<std::string> layers;
    std::array<std::uint32_t, 2> maps{};
    std::uint64_t grass_instances = 0;
    std::uint64_t grass_triangles = 0;
    std::optional<Placement> place;  ///< Without its grid of coordinates.
    double water_share = 0;
    std::uint64_t water_triangles = 0;
    std::array<std::uint32_t, 2> drape{};
    double contour_spacing = 0;  ///< In y.
    std::uint64_t marking_triangles = 0;
    Look look = Look::model;
    std::vector<SpeciesCount> scatter;  ///< Other than grass.
    std::vector<WorldLevel> levels;     ///< The coarsest first. Any other terrain is a world of one.

    std::uint64_t tiles() const;

    /// Species are left out, since a viewer chooses their detail and thins them to fit.
    std::uint64_t drawn_triangles() const { return triangles + grass_triangles + water_triangles + marking_triangles; }
};

Figures measure_terrain(const Terrain& terrain, const TbkSummary& file);

/// The errors are the finest level's, the bytes in all are the file's, and the rest is the root's.
Figures measure_world(const World& world);

/// The same from its parts, of which `tiles` needs only those of the finest level.
Figures measure_world_parts(const Terrain& root, const TbkSummary& file, const std::vector<WorldLevel>& levels,
                            std::span<const Tile> tiles);

std::string_view name_of(MeshKind kind);

/// "1:25,000".
std::string format_scale(double scale);

/// "true to scale", or "raised 1.5 times".
std::string format_exaggeration(double exaggeration);

/// Wall seconds in each stage.
struct StageSeconds {
    double read = 0;
    double resample = 0;
    double mesh = 0;  ///< Triangulation alone.
    double pack = 0;
    double materials = 0;
    double grass = 0;
    double encode = 0;
    double write = 0;

    double total() const { return read + resample + mesh + pack + materials + grass + encode + write; }
};

struct WrittenFile {
    std::string path;
    std::uint64_t bytes = 0;
};

struct BakeReport {
    std::string input;  ///< The first, as it was given.
    std::vector<WrittenFile> outputs;
    Figures figures;
    Remarks remarks;
    StageSeconds seconds;
    std::vector<std::string> inputs;  ///< Every file of a mosaic, or else the one input.
    std::vector<std::string> pieces;  ///< The labels of a split STL's.
};

/// Each is a whole JSON document with its final newline.
std::string to_json_text(const Figures& figures);
std::string to_json_text(const BakeReport& report);

}  // namespace terrabake
