// The .tbk reader. Link terrabake::tbk for this alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

#include "terrabake/error.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// A file's version, and where its bytes go.
struct TbkSummary {
    std::uint32_t format_version = 0;
    std::uint64_t total_bytes = 0;
    std::uint64_t geometry_bytes = 0;  ///< Positions, normals and indices.
    std::uint64_t map_bytes = 0;       ///< Maps, and layer weights in either form.
    std::uint64_t texture_bytes = 0;
    std::uint64_t grass_bytes = 0;
    std::uint64_t overlay_bytes = 0;  ///< Water, the drape, contours and markings.
};

/// Verifies and decodes a whole file. Every index of the result is in range. Throws Error for any damage.
/// Of a world (see world.h) it reads only the root, and checks the length of the rest.
Terrain decode_tbk(std::span<const std::byte> file, TbkSummary* summary = nullptr);

/// The same from disk. The Error names the file.
Terrain read_tbk(const std::filesystem::path& path, TbkSummary* summary = nullptr);

}  // namespace terrabake
