#pragma once

#include <utility>

#include "core/weights.h"
#include "tbk/sections/part.h"

namespace terrabake::tbk {

inline constexpr SectionType layer_normal_section = section_type("LNRM");

struct LayerTexturesPart {
    static const char* fault(const Terrain& terrain) {
        using enum TextureFormat;
        for (std::size_t item = 0; item < layer_count(terrain); ++item) {
            const Layer& layer = layer_at(terrain, item);
            if (const char* fault = texture_fault(layer.colour, {bc1, bc1_srgb, bc3, bc3_srgb, bc4, bc5})) return fault;
            if (const char* fault = texture_fault(layer.normal, {bc1, bc3, bc5})) return fault;
        }
        return nullptr;
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        for (std::size_t item = 0; item < layer_count(terrain); ++item) {
            const Layer& layer = layer_at(terrain, item);
            store_texture(plan, type, item, layer.colour);
            store_texture(plan, layer_normal_section, item, layer.normal, &layer.colour);
        }
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        for (std::size_t item = 0; item < layer_count(terrain); ++item) {
            LoadedTexture colour = load_texture(container, type, item);
            layer_at(terrain, item).normal = load_texture(container, layer_normal_section, item, colour).texture;
            layer_at(terrain, item).colour = std::move(colour.texture);
        }
    }
};

}  // namespace terrabake::tbk
