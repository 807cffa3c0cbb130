#pragma once

#include <cmath>

#include "core/geometry.h"
#include "tbk/decode/geometry.h"
#include "tbk/encode/geometry.h"
#include "tbk/fields.h"
#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct GeometryPart {
    static bool holds(const Bounds& stated, const Bounds& found) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            // Another writer may have rounded to the nearest float, and not outwards.
            const double slack = 1e-6 * std::max(std::abs(found.low[axis]), std::abs(found.high[axis]));
            if (!(stated.low[axis] <= found.low[axis] + slack && stated.high[axis] >= found.high[axis] - slack))
                return false;
        }
        return true;
    }

    static const char* fault(const Terrain& terrain) {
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
        if (const char* fault = lattice_fault(geometry.lattice)) return fault;
        for (const Chunk& chunk : geometry.chunks) {
            const auto own = std::span(geometry.vertices).subspan(chunk.first_vertex, chunk.vertex_count);
            if (!own.empty() && !holds(chunk.bounds, bounds_of(geometry.lattice, own))) {
                return "a chunk's bounds miss its vertices";
            }
        }
        return nullptr;
    }

    static void store(const Terrain& terrain, SectionType, Plan& plan) {
        const Geometry& geometry = terrain.geometry;
        // Before any job runs, since those of the instances follow the indices too.
        for (const Chunk& chunk : geometry.chunks) {
            refuse_to_store(
                strips_fault(chunk, std::span(geometry.strips).subspan(chunk.first_index, chunk.index_count)));
        }
        plan.claim({std::span(geometry.vertices).size_bytes() + std::span(geometry.strips).size_bytes()});
        plan.jobs.emplace_back([&] { return store_geometry(geometry); });
    }

    static void load(Container& container, SectionType, Terrain& terrain) {
        terrain.geometry = read_geometry(container);
    }
};

}  // namespace terrabake::tbk
