// STL files for a printer.
#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "bake/formats.h"
#include "bake/output_files.h"
#include "bake/report.h"

namespace terrabake {

/// Warns unless the mesh is a closed solid, and says if its water is left out.
void remark_on_stl(const Terrain& terrain, const WriteOptions& options, Remarks& remarks);

/// NAME-A1.stl for NAME.stl and "A1".
std::filesystem::path piece_path(const std::filesystem::path& whole, const std::string& label);

/// Whether `piece_path` could give `path`.
bool is_piece_of(const std::filesystem::path& path, const std::filesystem::path& whole);

/// Writes pieces that fit the bed in place of `whole`, and adds them to `report`.
void write_pieces(const Terrain& terrain, const std::filesystem::path& whole, std::pair<double, double> bed,
                  OutputFiles& files, BakeReport& report);

}  // namespace terrabake
