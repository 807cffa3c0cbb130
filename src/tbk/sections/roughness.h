// Item 2n is layer n's number, and item 2n + 1 its texture.
#pragma once

#include "core/weights.h"
#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct RoughnessPart {
    static const char* fault(const Terrain& terrain) {
        for (std::size_t number = 0; number < layer_count(terrain); ++number) {
            const Layer& layer = layer_at(terrain, number);
            if (!(layer.roughness >= 0 && layer.roughness <= 1)) return "a layer's roughness is out of range";
            if (const char* fault = texture_fault(layer.roughness_texture, {TextureFormat::bc4})) return fault;
        }
        return nullptr;
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        for (std::size_t number = 0; number < layer_count(terrain); ++number) {
            const Layer& layer = layer_at(terrain, number);
            if (layer.roughness != 1) plan.add(type, 2 * number, [&](ByteWriter& out) { out(layer.roughness); });
            store_texture(plan, type, 2 * number + 1, layer.roughness_texture);
        }
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        for (std::size_t number = 0; number < layer_count(terrain); ++number) {
            Layer& layer = layer_at(terrain, number);
            read_if_present(container, type, 2 * number, [&](ByteReader& in) { in(layer.roughness); });
            layer.roughness_texture = load_texture(container, type, 2 * number + 1).texture;
        }
    }
};

}  // namespace terrabake::tbk
