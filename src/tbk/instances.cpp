#include "tbk/instances.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/geometry.h"
#include "tbk/decode/symbol_reader.h"

namespace terrabake::tbk {
namespace {

// Anything that is no number becomes `low`.
double within(double value, double low, double high) {
    return value > low ? std::min(value, high) : low;
}

std::uint16_t to_position(double value) {
    return static_cast<std::uint16_t>(within(value + 0.5, 0, 65535));
}

struct InstanceReader {
    SymbolReader& symbols;

    template <class Value>
    void number(std::size_t context, Value& value, Value expected) {
        value = static_cast<Value>(expected + unfold_sign(symbols.number(context)));
    }

    template <class Value>
    void top(std::size_t context, Value& value, unsigned bits) {
        const unsigned high = symbols.symbol(context);
        value = static_cast<Value>(high << (bits - top_bits) | symbols.bits(bits - top_bits));
    }
};

}  // namespace

Footing::Footing(const Geometry& geometry, const Bounds& roots, const Triangle& face) {
    for (std::size_t i = 0; i < 3; ++i) {
        require(face[i] < geometry.vertices.size(), "an instance stands on no face");
        const Vertex& vertex = geometry.vertices[face[i]];
        const glm::dvec3 metres = to_metres(geometry.lattice, vertex.position);
        const glm::vec3 normal = decode_normal(vertex.normal);
        for (int axis = 0; axis < 3; ++axis) {
            const double extent = double{roots.high[axis]} - roots.low[axis];
            corners_[i][axis] = extent > 0 ? (metres[axis] - roots.low[axis]) / extent * 65535 : 0;
            normals_[i][axis] = normal[axis];
        }
    }
}

std::uint16_t Footing::middle(std::size_t axis) const {
    const auto [low, high] = std::minmax({corners_[0][axis], corners_[1][axis], corners_[2][axis]});
    return to_position((low + high) / 2);
}

std::size_t Footing::context(std::size_t axis) const {
    const auto [low, high] = std::minmax({corners_[0][axis], corners_[1][axis], corners_[2][axis]});
    return InstanceContext::plan + std::bit_width(to_position(high - low));
}

void Footing::stand(GrassInstance& instance) const {
    const double x = instance.position[0];
    const double z = instance.position[2];
    std::array<double, 3> areas;
    for (std::size_t i = 0; i < 3; ++i) {
        const auto& from = corners_[(i + 1) % 3];
        const auto& to = corners_[(i + 2) % 3];
        areas[i] = (from[2] - z) * (to[0] - x) - (from[0] - x) * (to[2] - z);
    }
    const double whole = areas[0] + areas[1] + areas[2];
    double height = 0;
    std::array<double, 3> up{};
    for (std::size_t i = 0; i < 3 && whole != 0; ++i) {
        height += areas[i] / whole * corners_[i][1];
        for (std::size_t axis = 0; axis < 3; ++axis) up[axis] += areas[i] / whole * normals_[i][axis];
    }
    const double length = std::sqrt(up[0] * up[0] + up[1] * up[1] + up[2] * up[2]);
    const auto lean = [&](double part) {
        return static_cast<std::int16_t>(length > 0 ? within(part / length * 32767, -32767, 32767) : 0);
    };
    instance.position[1] = to_position(height);
    instance.up = {lean(up[0]), lean(up[2])};
}

std::vector<GrassInstance> load_instances(Container& container, SectionType type, std::size_t first_item,
                                          const Geometry& geometry, const Bounds& roots, std::size_t count) {
    container.claim({std::uint64_t{count} * sizeof(GrassInstance)});
    std::vector<GrassInstance> instances(count);
    for_each_slice(std::span(instances), [&](std::size_t item, std::span<GrassInstance> slice) {
        ByteReader in = container.open(type, first_item + item);
        SymbolReader symbols(in, InstanceContext::count);
        InstanceReader reader{symbols};
        InstanceWalk walk;
        Triangle face{};
        for (GrassInstance& instance : slice) walk.code(reader, geometry, roots, face, instance);
        symbols.finish();
    });
    return instances;
}

}  // namespace terrabake::tbk
