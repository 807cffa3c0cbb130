#include "bake/printing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/file_bytes.h"
#include "core/geometry.h"
#include "core/naming_file.h"
#include "mesh/split.h"
#include "write/exports.h"
#include "write/weld.h"

namespace terrabake {
namespace {

/// Whether as many faces run each edge one way as the other.
bool is_closed_solid(const Geometry& geometry) {
    const Weld weld = weld_vertices(geometry, WeldBy::position);
    std::vector<std::uint64_t> forward;
    std::vector<std::uint64_t> backward;
    for (const Triangle& face : list_triangles(geometry)) {
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint64_t from = weld.number_of[face[i]];
            const std::uint64_t to = weld.number_of[face[(i + 1) % 3]];
            if (from < to) forward.push_back(from << 32 | to);
            if (from > to) backward.push_back(to << 32 | from);
        }
    }
    std::ranges::sort(forward);
    std::ranges::sort(backward);
    return forward == backward;
}

/// Nothing of the user's is ever deleted, but a piece of another split would be printed with these.
void warn_of_stale_pieces(const std::filesystem::path& whole, const std::vector<std::filesystem::path>& pieces,
                          Remarks& remarks) {
    std::vector<std::filesystem::path> stale;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(whole.parent_path() / ".", ignored)) {
        const std::filesystem::path path = whole.parent_path() / entry.path().filename();
        if (is_piece_of(path, whole) && std::ranges::count(pieces, path) == 0) stale.push_back(path);
    }
    if (stale.empty()) return;
    remarks.warnings.push_back(
        fmt::format("{}{} is left from an earlier split, and fits none of these pieces; remove it",
                    path_text(std::ranges::min(stale).filename()),
                    stale.size() > 1 ? fmt::format(", like {} more,", stale.size() - 1) : ""));
}

}  // namespace

void remark_on_stl(const Terrain& terrain, const WriteOptions& options, Remarks& remarks) {
    if (options.bed) return;
    if (!options.level_water && !terrain.water.indices.empty()) {
        remarks.inferences.push_back(
            {"stl_water", "ground", "the STL has the ground under the water, not a level sea", "--water auto"});
    }
    if (std::ranges::any_of(terrain.geometry.chunks, &Chunk::is_base)) return;
    const bool is_kept = terrain.mesh_kind == MeshKind::keep;
    if (is_kept && is_closed_solid(terrain.geometry)) return;
    remarks.warnings.push_back(
        fmt::format("the STL is an open surface with no thickness, which cannot be printed; bake with {}--base 3mm "
                    "for a closed solid",
                    is_kept ? "--mesh adaptive " : ""));
}

std::filesystem::path piece_path(const std::filesystem::path& whole, const std::string& label) {
    return whole.parent_path() / ((whole.stem() += "-" + label) += whole.extension());
}

bool is_piece_of(const std::filesystem::path& path, const std::filesystem::path& whole) {
    const std::string stem = path_text(path.stem());
    const std::string label = stem.substr(stem.rfind('-') + 1);
    const std::size_t number = label.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    const bool is_label =
        number > 0 && number < label.size() && label.find_first_not_of("0123456789", number) == std::string::npos;
    return is_label && path == piece_path(whole, label);
}

void write_pieces(const Terrain& terrain, const std::filesystem::path& whole, std::pair<double, double> bed,
                  OutputFiles& files, BakeReport& report) {
    std::vector<Piece> pieces =
        naming_file(report.input, [&] { return split_terrain(terrain, bed.first, bed.second); });
    std::vector<std::filesystem::path> paths;
    report.pieces.clear();
    for (const Piece& piece : pieces) {
        paths.push_back(piece_path(whole, piece.label));
        report.pieces.push_back(piece.label);
    }
    files.replace(whole, paths);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const auto write = [&](std::ostream& out) {
            write_stl(out, Terrain{.geometry = std::move(pieces[i].geometry)});
        };
        report.outputs.push_back({path_text(paths[i]), files.write(paths[i], write)});
    }
    warn_of_stale_pieces(whole, paths, report.remarks);
}

}  // namespace terrabake
