// Instances as format 2 stores them. Each names the face that it stands on, which foretells its height and its lean.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/mesh.h"
#include "tbk/sections/part.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

/// The contexts of the symbols.
struct InstanceContext {
    enum : std::size_t { first_corner, second_corner, third_corner, height, lean, yaw, red, green, blue, scale, plan };
    static constexpr std::size_t count = plan + 17;
};

/// What a face says of an instance on it, in the instance's own units.
class Footing {
public:
    Footing(const Geometry& geometry, const Bounds& roots, const Triangle& face);

    /// Of the face's box: its middle, and the context for an offset from that. Axis 0 is X, and 2 is Z.
    std::uint16_t middle(std::size_t axis) const;
    std::size_t context(std::size_t axis) const;

    /// Sets the height and the up vector of an instance that has its X and Z.
    void stand(GrassInstance& instance) const;

private:
    std::array<std::array<double, 3>, 3> corners_;
    std::array<std::array<float, 3>, 3> normals_;
};

/// Codes one instance after another. `coder.number(context, value, expected)` and `coder.top(context, value, bits)`
/// write a value or set it.
class InstanceWalk {
public:
    void code(auto& coder, const Geometry& geometry, const Bounds& roots, Triangle& face, GrassInstance& instance) {
        using Context = InstanceContext;
        coder.number(Context::first_corner, face[0], last_corner_);
        coder.number(Context::second_corner, face[1], face[0]);
        coder.number(Context::third_corner, face[2], face[1]);
        last_corner_ = face[0];
        const Footing footing(geometry, roots, face);
        for (const std::size_t axis : {0, 2})
            coder.number(footing.context(axis), instance.position[axis], footing.middle(axis));
        GrassInstance standing = instance;
        footing.stand(standing);
        coder.number(Context::height, instance.position[1], standing.position[1]);
        if (last_was_upright_) standing.up = {};
        for (const std::size_t axis : {0, 1}) coder.number(Context::lean, instance.up[axis], standing.up[axis]);
        last_was_upright_ = instance.up[0] == 0 && instance.up[1] == 0;

        coder.top(Context::yaw, instance.yaw, 16);
        coder.top(Context::scale, instance.scale, 8);
        // Colours mostly lie on one line, so red all but gives the others.
        coder.top(Context::red, instance.colour[0], 8);
        std::array<std::uint8_t, 3>& like = last_with_red_[instance.colour[0]];
        coder.number(Context::green, instance.colour[1], like[1]);
        coder.number(Context::blue, instance.colour[2], like[2]);
        like = instance.colour;
    }

private:
    std::uint32_t last_corner_ = 0;
    bool last_was_upright_ = false;
    std::array<std::array<std::uint8_t, 3>, 256> last_with_red_{};
};

/// Bits of a value that `top` codes as a symbol. The rest are plain.
inline constexpr unsigned top_bits = 4;

// Each slice of a table is a section, from `first_item` on.

void store_instances(Plan& plan, SectionType type, std::size_t first_item, const Geometry& geometry,
                     const Bounds& roots, std::span<const GrassInstance> instances);
std::vector<GrassInstance> load_instances(Container& container, SectionType type, std::size_t first_item,
                                          const Geometry& geometry, const Bounds& roots, std::size_t count);

}  // namespace terrabake::tbk
