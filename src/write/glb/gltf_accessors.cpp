#include "write/glb/gltf_accessors.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/common.hpp>

#include "core/colour.h"
#include "core/image.h"

namespace terrabake {
namespace {

using Filter = GltfBuffer::Filter;

constexpr int normal_bits = 8;
/// A tangent steers only the normal texture's small departures from the normal.
constexpr int tangent_bits = 5;
constexpr int rotation_bits = 10;

/// For each axis, that of the least step that keeps all the values within so many bits and a sign.
template <class Vector>
glm::ivec3 exponents_within(std::span<const Vector> values, int bits) {
    Vector most(0);
    for (const Vector& value : values) most = glm::max(most, glm::abs(value));
    glm::ivec3 exponents;
    for (int axis = 0; axis < 3; ++axis) std::frexp(most[axis], &exponents[axis]);
    return exponents - bits;
}

/// As the exponential filter takes them: 24 bits of mantissa under 8 of exponent. An axis has one exponent throughout,
/// so that it costs nothing, and the greatest that loses nothing more. Empty if the values do not fit.
template <glm::length_t Components>
std::vector<glm::vec<Components, std::uint32_t>> exponential_rows(std::vector<glm::vec<Components, float>>& rows,
                                                                  const glm::vec<Components, int>& exponents) {
    constexpr int exponent_limit = 76;
    constexpr std::uint32_t mantissa_mask = 0xFFFFFF;
    std::vector<glm::vec<Components, std::uint32_t>> coded(rows.size());
    for (int axis = 0; axis < Components; ++axis) {
        if (std::abs(exponents[axis]) > exponent_limit) return {};
        const double step = std::ldexp(1.0, exponents[axis]);
        std::uint32_t used_bits = 1U << 23;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const double steps = std::nearbyint(rows[i][axis] / step);
            if (!(std::abs(steps) < 0x1p23)) return {};
            rows[i][axis] = static_cast<float>(steps * step + 0.0);
            coded[i][axis] = static_cast<std::uint32_t>(static_cast<std::int32_t>(steps));
            used_bits |= coded[i][axis];
        }
        const int spare = std::countr_zero(used_bits);
        const auto exponent = static_cast<std::uint32_t>(exponents[axis] + spare) << 24;
        for (auto& row : coded) {
            row[axis] =
                exponent | (static_cast<std::uint32_t>(static_cast<std::int32_t>(row[axis]) >> spare) & mantissa_mask);
        }
    }
    return coded;
}

}  // namespace

int GltfAccessors::add(int view, int component_type, int type, std::size_t count) {
    tinygltf::Accessor& accessor = accessors_.emplace_back();
    accessor.bufferView = view;
    accessor.componentType = component_type;
    accessor.type = type;
    accessor.count = count;
    accessor.normalized = component_type != TINYGLTF_COMPONENT_TYPE_FLOAT && type != TINYGLTF_TYPE_SCALAR;
    return static_cast<int>(accessors_.size()) - 1;
}

template <glm::length_t Components>
int GltfAccessors::add_floats(std::vector<glm::vec<Components, float>>& rows, glm::vec<Components, int> exponents,
                              Use use) {
    static_assert(TINYGLTF_TYPE_VEC2 == 2 && TINYGLTF_TYPE_VEC3 == 3);
    std::vector<glm::vec<Components, std::uint32_t>> coded;
    if (is_compact_) coded = exponential_rows(rows, exponents);
    const int view = coded.empty() ? buffer_.add_rows(rows, use) : buffer_.add_rows(coded, use, Filter::exponential);
    return add(view, TINYGLTF_COMPONENT_TYPE_FLOAT, Components, rows.size());
}

void GltfAccessors::set_bounds(std::span<const float> values, std::size_t components) {
    std::vector<double>& low = accessors_.back().minValues;
    std::vector<double>& high = accessors_.back().maxValues;
    low.assign(values.data(), values.data() + components);
    high = low;
    for (std::size_t row = 0; row < values.size(); row += components) {
        for (std::size_t i = 0; i < components; ++i) {
            low[i] = std::min<double>(low[i], values[row + i]);
            high[i] = std::max<double>(high[i], values[row + i]);
        }
    }
}

int GltfAccessors::add_plain(std::span<const float> values, int components, bool with_bounds) {
    const auto count = static_cast<std::size_t>(components);
    const int view = buffer_.add_bytes(std::as_bytes(values), count * sizeof(float), Use::vertices, Filter::none);
    const int accessor = add(view, TINYGLTF_COMPONENT_TYPE_FLOAT, components == 1 ? TINYGLTF_TYPE_SCALAR : components,
                             values.size() / count);
    if (with_bounds) set_bounds(values, count);
    return accessor;
}

int GltfAccessors::add_positions(std::span<const glm::dvec3> positions, const std::optional<glm::ivec3>& exponents,
                                 Use use) {
    std::vector<glm::vec3> rows(positions.begin(), positions.end());
    const int accessor = add_floats(rows, exponents ? *exponents : exponents_within(positions, 15), use);
    set_bounds({&rows[0].x, 3 * rows.size()}, 3);
    return accessor;
}

int GltfAccessors::add_directions(std::span<const glm::vec3> directions, int type, int bits) {
    if (!is_compact_ && type == TINYGLTF_TYPE_VEC3) {
        return add(buffer_.add_rows(directions, Use::vertices), TINYGLTF_COMPONENT_TYPE_FLOAT, type, directions.size());
    }
    std::vector<glm::vec4> rows;
    for (const glm::vec3& direction : directions) rows.emplace_back(direction, 1);
    if (!is_compact_)
        return add(buffer_.add_rows(rows, Use::vertices), TINYGLTF_COMPONENT_TYPE_FLOAT, type, rows.size());

    std::vector<std::array<std::int8_t, 4>> coded(rows.size());
    meshopt_encodeFilterOct(coded.data(), coded.size(), sizeof coded[0], bits, &rows[0].x);
    return add(buffer_.add_rows(coded, Use::vertices, Filter::octahedral), TINYGLTF_COMPONENT_TYPE_BYTE, type,
               coded.size());
}

int GltfAccessors::add_normals(std::span<const glm::vec3> normals) {
    return add_directions(normals, TINYGLTF_TYPE_VEC3, normal_bits);
}

int GltfAccessors::add_tangents(std::span<const glm::vec3> tangents) {
    return add_directions(tangents, TINYGLTF_TYPE_VEC4, tangent_bits);
}

int GltfAccessors::add_coordinates(std::span<const glm::vec2> coordinates, int bits) {
    std::vector<glm::vec2> rows(coordinates.begin(), coordinates.end());
    return add_floats(rows, glm::ivec2(-bits), Use::vertices);
}

int GltfAccessors::add_colours(std::span<const glm::vec3> colours) {
    if (!is_compact_) {
        return add(buffer_.add_rows(colours, Use::vertices), TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC3,
                   colours.size());
    }
    std::vector<Rgba8> rows;
    for (const glm::vec3& colour : colours)
        rows.push_back({to_byte(colour.r), to_byte(colour.g), to_byte(colour.b), 0});
    return add(buffer_.add_rows(rows, Use::vertices), TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, TINYGLTF_TYPE_VEC3,
               rows.size());
}

int GltfAccessors::add_triangles(std::span<const std::uint32_t> indices) {
    // The greatest number of a type would restart a strip.
    const bool is_wide = std::ranges::max(indices) >= 0xFFFF;
    return add(buffer_.add_triangles(indices, is_wide ? 4 : 2),
               is_wide ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT,
               TINYGLTF_TYPE_SCALAR, indices.size());
}

int GltfAccessors::add_rotations(std::span<const glm::quat> rotations) {
    std::vector<glm::vec4> rows;
    for (const glm::quat& turn : rotations) rows.emplace_back(turn.x, turn.y, turn.z, turn.w);
    if (!is_compact_) {
        return add(buffer_.add_rows(rows, Use::instances), TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC4,
                   rows.size());
    }
    std::vector<std::array<std::int16_t, 4>> coded(rows.size());
    meshopt_encodeFilterQuat(coded.data(), coded.size(), sizeof coded[0], rotation_bits, &rows[0].x);
    return add(buffer_.add_rows(coded, Use::instances, Filter::quaternion), TINYGLTF_COMPONENT_TYPE_SHORT,
               TINYGLTF_TYPE_VEC4, coded.size());
}

int GltfAccessors::add_factors(std::span<const glm::vec3> factors) {
    std::vector<glm::vec3> rows(factors.begin(), factors.end());
    return add_floats(rows, exponents_within(factors, 8), Use::instances);
}

}  // namespace terrabake
