#include "tbk/rules.h"

#include <algorithm>
#include <bit>
#include <string_view>

#include "core/texture.h"
#include "tbk/format.h"

namespace terrabake::tbk {
bool is_box(const Bounds& box) {
    return all(box.low, is_moderate) && all(box.high, is_moderate) && box.low[0] <= box.high[0] &&
           box.low[1] <= box.high[1] && box.low[2] <= box.high[2];
}

bool is_utf8(std::string_view text) {
    constexpr std::array<char32_t, 5> least_of_length{0, 0, 0x80, 0x800, 0x10000};
    for (std::size_t at = 0; at < text.size();) {
        const auto lead = static_cast<std::uint8_t>(text[at++]);
        const int length = std::countl_one(lead);
        if (length == 0) continue;
        if (length == 1 || length > 4) return false;
        char32_t code = lead & (0x7F >> length);
        for (int i = 1; i < length; ++i, ++at) {
            if (at == text.size() || (text[at] & 0xC0) != 0x80) return false;
            code = code << 6 | (text[at] & 0x3F);
        }
        if (code < least_of_length[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return false;
    }
    return true;
}

const char* texture_fault(const Texture& texture, std::initializer_list<TextureFormat> formats) {
    if (!texture.levels.empty() && std::ranges::count(formats, texture.format) == 0) {
        return "a texture's format is unknown, or wrong for its use";
    }
    if (const char* fault = texture_shape_fault(texture, texture.levels.size())) return fault;
    for (std::size_t level = 0; level < texture.levels.size(); ++level) {
        if (texture.levels[level].size() != level_bytes(texture, level)) return "a texture level has the wrong size";
    }
    return nullptr;
}

const char* lattice_fault(const Lattice& lattice) {
    const auto is_step = [](double step) { return step > 0 && step <= largest_magnitude; };
    return all(lattice.origin, is_moderate) && all(lattice.step, is_step) ? nullptr : "the lattice is out of range";
}

const char* strips_fault(const Chunk& chunk, std::span<const std::uint16_t> strips) {
    // Neither loop branches, so both compile to vector code.
    std::uint16_t needed_vertices = 0;
    for (const std::uint16_t index : strips) {
        needed_vertices = std::max(needed_vertices, static_cast<std::uint16_t>(index + 1));
    }
    if (needed_vertices > chunk.vertex_count) return "an index is out of range";
    std::uint32_t triangles = 0;
    for (std::size_t i = 2; i < strips.size(); ++i) {
        const std::uint16_t a = strips[i - 2];
        const std::uint16_t b = strips[i - 1];
        const std::uint16_t c = strips[i];
        triangles += static_cast<std::uint32_t>(a != b) & (b != c) & (a != c) & (a != strip_restart) &
                     (b != strip_restart) & (c != strip_restart);
    }
    return triangles == chunk.triangle_count ? nullptr : "a chunk's triangle count is wrong";
}

const char* texture_shape_fault(const Texture& texture, std::size_t level_count) {
    if (texture.format > TextureFormat::rgba8) return "a texture's format is unknown";
    if (level_count == 0) return texture.width == 0 && texture.height == 0 ? nullptr : "a texture has no levels";
    for (const std::uint32_t side : {texture.width, texture.height}) {
        if (side == 0 || side % 4 != 0 || side > max_texture_side) {
            return "a texture's side is not a multiple of 4 from 4 to 16384";
        }
    }
    const auto full_chain = static_cast<std::size_t>(std::bit_width(std::max(texture.width, texture.height)));
    return level_count <= full_chain ? nullptr : "a texture has too many levels";
}

const char* triangle_list_fault(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
    const bool in_range = std::ranges::all_of(indices, [&](std::uint32_t index) { return index < vertex_count; });
    return in_range && indices.size() % 3 == 0 ? nullptr : "a list's indices are not whole triangles of its vertices";
}

}  // namespace terrabake::tbk
