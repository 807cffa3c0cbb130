#include "tbk/rules.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string_view>

#include "core/geometry.h"
#include "core/texture.h"
#include "tbk/format.h"

namespace terrabake::tbk {
namespace {

// Far beyond any terrain, yet products of a few such numbers stay finite.
constexpr double largest_magnitude = 1e30;

bool is_moderate(double value) {
    return std::abs(value) <= largest_magnitude;
}

bool is_amount(double value) {
    return value >= 0 && value <= largest_magnitude;
}

template <class Values>
bool all(const Values& values, bool (*holds)(double)) {
    return std::all_of(values.begin(), values.end(), holds);
}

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

const char* texture_fault(const Texture& texture) {
    if (const char* fault = texture_shape_fault(texture, texture.levels.size())) return fault;
    for (std::size_t level = 0; level < texture.levels.size(); ++level) {
        if (texture.levels[level].size() != level_bytes(texture, level)) return "a texture level has the wrong size";
    }
    return nullptr;
}

const char* description_fault(const Terrain& terrain) {
    if (terrain.mesh_kind > MeshKind::keep) return "the kind of mesh is unknown";
    if (!all(terrain.size, is_amount) || !all(terrain.base_colour, is_amount) || !all(terrain.turf_colour, is_amount) ||
        !all(std::array{terrain.height_step, terrain.max_error, terrain.rms_error}, is_amount)) {
        return "a size, error or colour is negative or not finite";
    }
    return nullptr;
}

const char* geometry_fault(const Terrain& terrain) {
    const Geometry& geometry = terrain.geometry;
    std::uint64_t vertices = 0;
    std::uint64_t indices = 0;
    for (const Chunk& chunk : geometry.chunks) {
        if (chunk.first_vertex != vertices || chunk.first_index != indices) return "the chunks are out of order";
        if (chunk.vertex_count > max_chunk_vertices) return "a chunk has too many vertices";
        if (!is_box(chunk.bounds)) return "a chunk's bounds are no box";
        vertices += chunk.vertex_count;
        indices += chunk.index_count;
    }
    if (vertices != geometry.vertices.size() || indices != geometry.strips.size()) {
        return "the chunks do not cover the vertices and indices";
    }
    if (triangle_count(geometry) == 0) return "there are no triangles";
    return lattice_fault(geometry.lattice);
}

const char* layers_fault(const Terrain& terrain) {
    if (terrain.layers.empty() || terrain.layers.size() > max_layers) return "there must be one to four layers";
    for (const Layer& layer : terrain.layers) {
        if (!is_utf8(layer.name)) return "a layer's name is not UTF-8";
        if (layer.kind > LayerKind::rain) return "the kind of a layer is unknown";
        if (!all(layer.tint, is_amount) || !is_amount(layer.sharpness) || !is_amount(layer.tile_size) ||
            layer.tile_size == 0) {
            return "a layer's tint, tile size or sharpness is out of range";
        }
        if (const char* fault = texture_fault(layer.colour)) return fault;
        if (const char* fault = texture_fault(layer.normal)) return fault;
    }
    return nullptr;
}

const char* weights_fault(const Terrain& terrain) {
    const bool has_maps = !terrain.maps.weights.levels.empty();
    for (const Texture* map : {&terrain.maps.normal, &terrain.maps.occlusion, &terrain.maps.weights}) {
        if (map->levels.empty() == has_maps) return "some of the maps are missing";
        if (map->width != terrain.maps.weights.width || map->height != terrain.maps.weights.height)
            return "the maps differ in size";
        if (const char* fault = texture_fault(*map)) return fault;
    }
    if (terrain.vertex_weights.size() != (has_maps ? 0 : terrain.geometry.vertices.size())) {
        return "there must be either maps or a weight for each vertex";
    }
    return nullptr;
}

const char* grass_fault(const Terrain& terrain) {
    const Grass& grass = terrain.grass;
    for (const GrassVertex& vertex : grass.vertices) {
        if (!all(vertex.position, is_moderate) || !all(vertex.normal, is_moderate) || !all(vertex.uv, is_moderate)) {
            return "a vertex of the tuft is not finite";
        }
    }
    for (const std::uint16_t index : grass.indices) {
        if (index >= grass.vertices.size()) return "an index of the tuft is out of range";
    }
    if (grass.indices.size() % 3 != 0) return "the tuft's indices are not whole triangles";
    if (grass.indices.empty() && !grass.instances.empty()) return "the grass has no tuft";
    if (!is_box(grass.roots) || !all(grass.scale_range, is_amount))
        return "the grass's bounds or scales are not finite";
    return texture_fault(grass.texture);
}

}  // namespace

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
    if (texture.format > TextureFormat::bc5) return "a texture's format is unknown";
    if (level_count == 0) return texture.width == 0 && texture.height == 0 ? nullptr : "a texture has no levels";
    for (const std::uint32_t side : {texture.width, texture.height}) {
        if (side == 0 || side % 4 != 0 || side > max_texture_side) {
            return "a texture's side is not a multiple of 4 from 4 to 16384";
        }
    }
    const auto full_chain = static_cast<std::size_t>(std::bit_width(std::max(texture.width, texture.height)));
    return level_count <= full_chain ? nullptr : "a texture has too many levels";
}

const char* terrain_fault(const Terrain& terrain) {
    for (const auto part_fault : {description_fault, geometry_fault, layers_fault, weights_fault, grass_fault}) {
        if (const char* fault = part_fault(terrain)) return fault;
    }
    return nullptr;
}

}  // namespace terrabake::tbk
