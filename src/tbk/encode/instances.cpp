#include "tbk/instances.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/grass_pose.h"
#include "core/ground.h"
#include "tbk/encode/symbol_writer.h"

namespace terrabake::tbk {
namespace {

struct InstanceWriter {
    SymbolWriter& symbols;

    template <class Value>
    void number(std::size_t context, Value value, Value expected) {
        const std::int32_t difference{static_cast<std::make_signed_t<Value>>(value - expected)};
        symbols.number(context, fold_sign(static_cast<std::uint32_t>(difference)));
    }

    void top(std::size_t context, unsigned value, unsigned bits) {
        const unsigned plain = bits - top_bits;
        symbols.symbol(context, value >> plain);
        symbols.bits(value & ((1U << plain) - 1), plain);
    }
};

}  // namespace

void store_instances(Plan& plan, SectionType type, std::size_t first_item, const Geometry& geometry,
                     const Bounds& roots, std::span<const GrassInstance> instances) {
    plan.claim({instances.size_bytes()});
    const auto ground = std::make_shared<const Ground>(geometry);
    // A root's height is rounded, and of several floors it stands on the one just under this much more.
    const double rounding = (double{roots.high[1]} - roots.low[1]) / 30000 +
                            1e-6 * std::max(std::abs(roots.low[1]), std::abs(roots.high[1]));
    for_each_slice(instances, [&](std::size_t item, std::span<const GrassInstance> slice) {
        plan.add(type, first_item + item, [&geometry, &roots, ground, rounding, slice](ByteWriter& out) {
            SymbolWriter symbols(InstanceContext::count, 16 * slice.size());
            InstanceWriter writer{symbols};
            InstanceWalk walk;
            std::vector<std::optional<Triangle>> faces(slice.size());
            tbb::parallel_for(std::size_t{0}, slice.size(), [&](std::size_t i) {
                const glm::vec3 root = root_of(roots, slice[i]);
                // A tree is sunk a little, and then there is no face under its root.
                auto point = ground->at(root.x, root.z, root.y + rounding);
                if (!point) point = ground->at(root.x, root.z);
                if (point) faces[i] = point->face;
            });
            // Any face will do for an instance that stands on none. It only costs more.
            Triangle face{};
            for (std::size_t i = 0; i < slice.size(); ++i) {
                GrassInstance instance = slice[i];
                face = faces[i].value_or(face);
                std::ranges::sort(face);
                walk.code(writer, geometry, roots, face, instance);
            }
            symbols.finish(out);
        });
    });
}

}  // namespace terrabake::tbk
