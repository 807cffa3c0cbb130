#include "tbk/instances.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <type_traits>

#include "core/grass_pose.h"
#include "field/ground.h"
#include "tbk/encode/sections.h"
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

std::vector<StoredSection> store_instances(SectionType type, const Geometry& geometry, const Grass& grass) {
    const Ground ground(geometry);
    // A root's height is rounded, and of several floors it stands on the one just under this much more.
    const double rounding = (double{grass.roots.high[1]} - grass.roots.low[1]) / 30000 +
                            1e-6 * std::max(std::abs(grass.roots.low[1]), std::abs(grass.roots.high[1]));
    std::vector<StoredSection> sections((grass.instances.size() + rows_per_section - 1) / rows_per_section);
    tbb::parallel_for(std::size_t{0}, sections.size(), [&](std::size_t item) {
        const std::size_t first = item * rows_per_section;
        const std::size_t count = std::min(rows_per_section, grass.instances.size() - first);
        SymbolWriter symbols(InstanceContext::count, 16 * count);
        InstanceWriter writer{symbols};
        InstanceWalk walk;
        // Any face will do for an instance that stands on none. It only costs more.
        Triangle face{};
        for (GrassInstance instance : std::span(grass.instances).subspan(first, count)) {
            const glm::vec3 root = root_of(grass.roots, instance);
            if (const auto point = ground.at(root.x, root.z, root.y + rounding)) face = point->face;
            std::ranges::sort(face);
            walk.code(writer, geometry, grass.roots, face, instance);
        }
        ByteWriter out;
        symbols.finish(out);
        sections[item] = store_section(type, item, out.finish());
    });
    return sections;
}

}  // namespace terrabake::tbk
