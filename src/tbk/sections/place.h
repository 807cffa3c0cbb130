#pragma once

#include <cmath>

#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct PlacePart {
    static void transfer(auto& io, auto& place) {
        io(place.scale, place.exaggeration, place.floor_elevation);
        io.list(place.crs);
        io(place.bounds, place.nodes);
        io.list(place.coordinates);
    }

    static const char* fault(const Terrain& terrain) {
        if (!terrain.place) return nullptr;
        const Placement& place = *terrain.place;
        if (!is_amount(place.scale) || place.scale == 0 || !is_moderate(place.exaggeration) ||
            place.exaggeration == 0 || !is_moderate(place.floor_elevation) || !all(place.bounds, is_moderate)) {
            return "the place's scale, exaggeration, floor or bounds are out of range";
        }
        if (!is_utf8(place.crs)) return "the name of the coordinate system is not UTF-8";
        if (std::uint64_t{place.nodes[0]} * place.nodes[1] != place.coordinates.size() ||
            (!place.coordinates.empty() && std::min(place.nodes[0], place.nodes[1]) < 2)) {
            return "the place's coordinates are no grid";
        }
        const auto is_finite = [](const auto& pair) { return all(pair, is_moderate); };
        return std::ranges::all_of(place.coordinates, is_finite) ? nullptr : "a coordinate is not finite";
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        if (terrain.place) plan.add(type, 0, [&](ByteWriter& out) { transfer(out, *terrain.place); });
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        read_if_present(container, type, 0, [&](ByteReader& in) { transfer(in, terrain.place.emplace()); });
    }
};

}  // namespace terrabake::tbk
