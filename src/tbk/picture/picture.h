// Pictures as format 2 stores them: colours in WebP, and other channels as wavelet planes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/image.h"
#include "tbk/bytes.h"
#include "tbk/format.h"
#include "tbk/picture/for_each.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

enum class TextureCoding : std::uint8_t { blocks, picture, slopes_of_relief };

enum class ChannelCoding : std::uint8_t {
    planes,          ///< One for each channel of BC4 or BC5.
    webp,            ///< Alpha included.
    webp_and_plane,  ///< The plane is alpha.
    rimmed_planes,   ///< As `planes`, each with an exact rim.
};

struct PictureHeader {
    TextureFormat format{};
    ChannelCoding channels{};
    std::uint8_t levels = 1;  ///< The rest are averaged from the last of them.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

void transfer_picture_header(auto& io, auto& header) {
    io(header.format, header.channels, header.levels, header.width, header.height);
}

/// A picture is cut into WebP files of this many rows, which are coded on separate threads.
inline constexpr int webp_band_rows = 512;
/// And this many columns, since WebP's own limit is one short of a texture's.
inline constexpr int webp_band_columns = 8192;

/// A plane holds a byte in 256ths.
inline constexpr int byte_fraction_bits = 8;

/// Reads and checks it.
PictureHeader read_picture_header(ByteReader& in);

Memory memory_for(const PictureHeader& header);

/// What follows the header.
std::vector<Image> read_picture_levels(ByteReader& in, const PictureHeader& header, ForEach for_each);

/// A layer's normal texture, from the relief in its colour's alpha, which repeats.
struct ReliefSlopes {
    std::array<float, 2> gains{};  ///< How far a normal leans right, and up, for each unit of `rises_at`.

    /// From the pixel on the left to that on the right, and from the one above to the one below.
    static std::array<float, 2> rises_at(const Image& colour, int x, int y);
    std::array<float, 2> normal_at(const Image& colour, int x, int y) const;
    static Memory memory_for(const Image& colour);
    Texture texture(const Image& colour, ForEach for_each) const;
};

/// The windows into which a picture is cut, as left, top, width and height.
std::vector<std::array<int, 4>> webp_bands(const Image& image);

}  // namespace terrabake::tbk
