// The stated limits on input, past which it is refused before memory is taken for it. docs/limits.md lists them.
#pragma once

#include <cstdint>

namespace terrabake::limits {

/// Of a source raster, and of the grid that it is resampled to.
inline constexpr std::int64_t grid_samples = std::int64_t{16385} * 16385;
inline constexpr std::int64_t grid_side = 65535;

/// The same for a world, which is never held whole.
inline constexpr std::int64_t world_samples = std::int64_t{262145} * 262145;
inline constexpr std::int64_t world_side = 1'048'577;

struct GridLimit {
    std::int64_t samples;
    std::int64_t side;

    constexpr bool admits(double columns, double rows) const {
        const auto longest = static_cast<double>(side);
        return columns <= longest && rows <= longest && columns * rows <= static_cast<double>(samples);
    }
};

inline constexpr GridLimit held_grid{grid_samples, grid_side};
inline constexpr GridLimit world_grid{world_samples, world_side};

/// Of an image or an ASCII grid that is decoded whole. stb_image counts bytes in an int.
inline constexpr std::uint64_t raster_file_bytes = 0x7FFFFFFF;
inline constexpr std::uint64_t prj_file_bytes = 1 << 20;
inline constexpr std::uint64_t aux_xml_file_bytes = 64 << 20;

/// Of all that is in an archive, unpacked: so much in any case, and so many times its packed size more, up to the most.
inline constexpr std::uint64_t unpacked_free_bytes = 256 << 20;
inline constexpr int unpacked_ratio = 100;
inline constexpr std::uint64_t unpacked_bytes = std::uint64_t{2} << 30;
inline constexpr std::uint64_t archive_entries = 10'000;

/// Of a TOML file: the parts of a dotted name, and brackets and braces within one another.
inline constexpr int settings_depth = 32;

/// Of a texture or a mask that is read.
inline constexpr std::int64_t picture_side = 8192;

inline constexpr std::uint64_t obj_file_bytes = std::uint64_t{4} << 30;
inline constexpr std::uint64_t obj_vertices = 25'000'000;
inline constexpr std::uint64_t obj_triangles = 50'000'000;
inline constexpr std::uint64_t obj_face_corners = 4096;
inline constexpr std::uint64_t tuft_file_bytes = 16 << 20;
inline constexpr std::uint64_t tuft_vertices = 65535;

/// Of a species' mesh. The files of a glTF's buffers may have as many bytes again.
inline constexpr std::uint64_t model_file_bytes = 256 << 20;
inline constexpr std::uint64_t mtl_file_bytes = 1 << 20;
inline constexpr std::uint64_t model_triangles = 1'000'000;
inline constexpr std::uint64_t model_materials = 256;
inline constexpr std::uint64_t model_pixels = 1 << 27;

inline constexpr std::uint64_t grass_instances = 10'000'000;

}  // namespace terrabake::limits
