#pragma once

#include "tbk/sections/part.h"

namespace terrabake::tbk {

void transfer_layers(auto& io, auto& layers) {
    io.records(layers, max_layers, [&](auto& layer) {
        io.list(layer.name);
        io(layer.kind, layer.tint, layer.tile_size, layer.sharpness);
    });
}

inline const char* layers_fault(const std::vector<Layer>& layers) {
    for (const Layer& layer : layers) {
        if (!is_utf8(layer.name)) return "a layer's name is not UTF-8";
        if (layer.kind > LayerKind::rain) return "the kind of a layer is unknown";
        if (!all(layer.tint, is_amount) || !is_amount(layer.sharpness) || !is_amount(layer.tile_size) ||
            layer.tile_size == 0) {
            return "a layer's tint, tile size or sharpness is out of range";
        }
    }
    return nullptr;
}

struct DescriptionPart {
    static void transfer(auto& io, auto& terrain) {
        io(terrain.mesh_kind, terrain.size, terrain.grid, terrain.height_step);
        io(terrain.max_error, terrain.rms_error, terrain.error_is_estimate, terrain.base_colour, terrain.turf_colour);
        transfer_layers(io, terrain.layers);
    }

    static const char* fault(const Terrain& terrain) {
        if (terrain.mesh_kind > MeshKind::keep) return "the kind of mesh is unknown";
        if (!all(terrain.size, is_amount) || !all(terrain.base_colour, is_amount) ||
            !all(terrain.turf_colour, is_amount) ||
            !all(std::array{terrain.height_step, terrain.max_error, terrain.rms_error}, is_amount)) {
            return "a size, error or colour is negative or not finite";
        }
        if (terrain.layers.empty() || terrain.layers.size() > max_layers) return "there must be one to four layers";
        return layers_fault(terrain.layers);
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        plan.add(type, 0, [&](ByteWriter& out) { transfer(out, terrain); });
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        ByteReader in = container.open(type);
        transfer(in, terrain);
        in.finish();
    }
};

}  // namespace terrabake::tbk
