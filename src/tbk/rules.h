// What makes a Terrain fit to draw. The reader holds every file to these rules, and the writer every Terrain.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "terrabake/terrain.h"

namespace terrabake::tbk {

/// Far beyond any terrain, yet products of a few such numbers stay finite.
inline constexpr double largest_magnitude = 1e30;

inline bool is_moderate(double value) {
    return std::abs(value) <= largest_magnitude;
}

inline bool is_amount(double value) {
    return value >= 0 && value <= largest_magnitude;
}

template <class Values>
bool all(const Values& values, bool (*holds)(double)) {
    return std::all_of(values.begin(), values.end(), holds);
}

bool is_box(const Bounds& box);
bool is_utf8(std::string_view text);

// Each of these returns what is wrong, or null.

const char* lattice_fault(const Lattice& lattice);
const char* strips_fault(const Chunk& chunk, std::span<const std::uint16_t> strips);
const char* texture_shape_fault(const Texture& texture, std::size_t level_count);
const char* texture_fault(const Texture& texture, std::initializer_list<TextureFormat> formats);
const char* triangle_list_fault(std::span<const std::uint32_t> indices, std::size_t vertex_count);

/// The rule of each row of the section table. That leaves out `strips_fault`, which takes long enough to be worth
/// running chunk by chunk.
const char* terrain_fault(const Terrain& terrain);

}  // namespace terrabake::tbk
