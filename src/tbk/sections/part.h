// What the files of this folder share: sections that are a texture, and long tables.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/image.h"
#include "tbk/decode/container.h"
#include "tbk/decode/meshopt_streams.h"
#include "tbk/encode/meshopt_streams.h"
#include "tbk/encode/plan.h"
#include "tbk/rules.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

/// Plans nothing for no texture. `relief` is the one whose picture it may have been derived from.
void store_texture(Plan& plan, SectionType type, std::size_t item, const Texture& texture,
                   const Texture* relief = nullptr);

/// A texture and, if it has a relief, the picture that it was made from.
struct LoadedTexture {
    Texture texture;
    Image picture;
};

/// Empty if the file has no such section.
LoadedTexture load_texture(Container& container, SectionType type, std::size_t item, const LoadedTexture& relief = {});

/// Calls `read(ByteReader&)`, which must read all of the section, if the file has it.
void read_if_present(Container& container, SectionType type, std::size_t item, auto read) {
    if (!container.has(type, item)) return;
    ByteReader in = container.open(type, item);
    read(in);
    in.finish();
}

/// Calls `visit(item, rows)` for each section's worth of a table.
template <class Row>
void for_each_slice(std::span<Row> rows, auto visit) {
    for (std::size_t first = 0; first < rows.size(); first += rows_per_section) {
        visit(first / rows_per_section, rows.subspan(first, std::min(rows_per_section, rows.size() - first)));
    }
}

template <class Row>
void store_table(Plan& plan, SectionType type, const std::vector<Row>& rows) {
    plan.claim({rows.size() * sizeof(Row)});
    for_each_slice(std::span(rows), [&](std::size_t item, std::span<const Row> slice) {
        plan.add(type, item, [slice](ByteWriter& out) { write_rows(out, std::as_bytes(slice), sizeof(Row)); });
    });
}

template <class Row>
std::vector<Row> load_table(Container& container, SectionType type, std::size_t count) {
    container.claim({std::uint64_t{count} * sizeof(Row)});
    std::vector<Row> rows(count);
    for_each_slice(std::span(rows), [&](std::size_t item, std::span<Row> slice) {
        ByteReader in = container.open(type, item);
        read_rows(in, std::as_writable_bytes(slice), sizeof(Row));
        in.finish();
    });
    return rows;
}

// The vertices and the triangle list of an overlay or a species.

inline constexpr std::size_t triangle_bytes = 3 * sizeof(std::uint32_t);

Memory triangle_list_memory(const auto& mesh) {
    return {sizeof(mesh) + std::span(mesh.vertices).size_bytes() + std::span(mesh.indices).size_bytes()};
}

void write_triangle_list(ByteWriter& out, const auto& mesh) {
    out(static_cast<std::uint32_t>(mesh.vertices.size()), static_cast<std::uint32_t>(mesh.indices.size() / 3));
    if (!mesh.vertices.empty()) write_rows(out, std::as_bytes(std::span(mesh.vertices)), sizeof(mesh.vertices[0]));
    if (!mesh.indices.empty()) write_rows(out, std::as_bytes(std::span(mesh.indices)), triangle_bytes);
}

void read_triangle_list(Container& container, ByteReader& in, auto& mesh) {
    const std::uint64_t vertices = in.next<std::uint32_t>();
    const std::uint64_t triangles = in.next<std::uint32_t>();
    container.claim({sizeof(mesh) + vertices * sizeof(mesh.vertices[0]) + triangles * triangle_bytes});
    mesh.vertices.resize(vertices);
    mesh.indices.resize(3 * triangles);
    if (vertices > 0) read_rows(in, std::as_writable_bytes(std::span(mesh.vertices)), sizeof(mesh.vertices[0]));
    if (triangles > 0) read_rows(in, std::as_writable_bytes(std::span(mesh.indices)), triangle_bytes);
}

}  // namespace terrabake::tbk
